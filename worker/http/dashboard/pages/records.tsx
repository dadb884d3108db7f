import { type Memory, type ShownMemory, shortId, sourceOf } from '../../../core/memory';
import { type ProjectSettings, sharedKinds } from '../../../core/project-settings';
import { commandIn } from '../../../memory/search/traits';
import { CLOSING_NOTES } from '../../../memory/summaries/layout';
import { unlessNoCode } from '../../../memory/ties/tie';
import { Tag, type View, When } from '../parts';
import { marked } from '../prose';
import type { Visit } from '../visit';

type Listed = Memory & Partial<ShownMemory>;

/** A visit to a page that shows memories. The settings say who reads them. */
type Reading = Visit & { settings: ProjectSettings; notices: string[] };

/** Memories are checked against the code as last synced, so this comes first and lets the link catch up. */
export async function beginReading(visit: Visit): Promise<Reading> {
  const [settings, { notices }] = await Promise.all([
    visit.ask<ProjectSettings>('/settings'),
    unlessNoCode(visit.ask<{ notices: string[] }>('/freshness'), { notices: [] }),
  ]);
  return { ...visit, settings, notices };
}

/** Who can read a memory. It says in words what the policy `visible` enforces in Postgres. */
function readersOf({ kind, speaker, endUser }: Memory, { settings }: Reading): string {
  if (endUser) return `only the end user ${endUser}`;
  if (kind === 'note' || kind === 'document') return 'the team and its end users';
  const isShared = kind === 'commit' || speaker === CLOSING_NOTES || sharedKinds(settings).includes(kind);
  return isShared ? 'the team' : 'only you';
}

export function mayChange({ pinned, author, endUser }: Memory, { may, me, user }: Visit): boolean {
  if (user) return may('write') && Boolean(endUser);
  return may('write') && (!pinned || author === me.person || may('admin'));
}

export function mayForget({ kind, author, endUser }: Memory, { may, me, user }: Visit): boolean {
  if (user) return may('write') && Boolean(endUser);
  return may('write') && (author === me.person || (may('admin') && kind !== 'passage' && kind !== 'summary'));
}

/** A command that was run, with how it went. Null for any other memory. */
export function commandOf(memory: Memory): View | null {
  const command = commandIn(memory);
  if (!command) return null;
  return (
    <p>
      <code>$ {command.line}</code>{' '}
      <Tag tone={{ worked: 'good', failed: 'bad' }[command.outcome as string]}>{command.outcome}</Tag>
      {command.commit && <span class="quiet"> made commit {command.commit}</span>}
    </p>
  );
}

export function Origin({ memory, visit }: { memory: Listed; visit: Reading }): View {
  const { id, kind, author, details, saidAt, session, branch, pinned, supersededBy, remark, ties } = memory;
  const { href, me, user } = visit;
  const isOwn = author === me.person && (memory.endUser ?? undefined) === user;
  return (
    <div class="meta">
      <a href={href('record', { id })}>
        {details.act === 'command' ? 'command' : kind} {shortId(id)}
      </a>
      <span>{sourceOf(memory, me.person).replace(`${kind} `, '')}</span>
      <When at={saidAt} />
      {branch && <span>on {branch}</span>}
      {session && (
        <a href={isOwn ? href('session', { id: session }) : href('memory', { session })}>session</a>
      )}
      <span>read by {readersOf(memory, visit)}</span>
      {pinned && <Tag>pinned</Tag>}
      {supersededBy && <Tag>replaced</Tag>}
      {remark && <Tag tone="warn">{remark}</Tag>}
      {'shortId' in memory && visit.checkouts.length > 0 && !remark && ties.length > 0 && (
        <Tag tone="good">code unchanged</Tag>
      )}
    </div>
  );
}

/** What can be done about a note whose code has changed. */
export function Review({ memory, visit }: { memory: Listed; visit: Visit }): View | null {
  const { id, kind, remark, supersededBy } = memory;
  if (kind !== 'note' || !remark || supersededBy || !mayChange(memory, visit)) return null;
  return (
    <form method="post" action={visit.href('confirm', { id })} class="row">
      <button type="submit">Still true</button>
      <a href={`${visit.href('record', { id })}#correct`}>Correct</a>
      {mayForget(memory, visit) && <a href={`${visit.href('record', { id })}#forget`}>Forget</a>}
    </form>
  );
}

/** With `query`, its words are marked. */
export function Memories({
  memories,
  visit,
  query,
}: {
  memories: Listed[];
  visit: Reading;
  query?: string;
}): View {
  return (
    <ul class="records">
      {memories.map((memory) => {
        const { words, isMatched } = marked(memory.text, query ?? '');
        const isNamed = [memory.id, shortId(memory.id), memory.session].includes(query ?? '');
        return (
          <li>
            {(!query && commandOf(memory)) || <p class="text clamped">{words}</p>}
            {query && !isMatched && !isNamed && <p class="quiet">Its text has none of your words.</p>}
            <Origin memory={memory} visit={visit} />
            <Review memory={memory} visit={visit} />
          </li>
        );
      })}
    </ul>
  );
}
