import * as z from 'zod';
import { LIMITS } from '../../../core/limits';
import { type Forgotten, type Memory, type MemoryHistory, shortId } from '../../../core/memory';
import { targetOfTie } from '../../../core/ties';
import { tiesOf } from '../../../memory/ties/tie';
import type { Page } from '../layout';
import { Card, type View, When } from '../parts';
import { Markdown } from '../prose';
import { checked, orMissing, type Visit } from '../visit';
import { PAGE_SIZE } from './memories';
import { targetHref } from './places';
import { beginReading, Memories, mayChange, mayForget, Origin, Review } from './records';

const UNKNOWN = 'This project has no such memory that you can read. It may have been forgotten.';

function readMemory({ ask, query }: Visit): Promise<MemoryHistory> {
  return orMissing(ask(`/memories/${/^\w+$/.exec(query.id ?? '')?.[0] ?? 0}`), UNKNOWN);
}

function Correction({ memory, visit }: { memory: Memory; visit: Visit }): View {
  const { id, kind, text, pinned, endUser } = memory;
  return (
    <Card title="Correct it">
      <form id="correct" method="post" action={visit.href('correct', { id })} class="stack">
        <textarea name="text" rows={4} required aria-label="The corrected text">
          {text}
        </textarea>
        <label>
          <input type="checkbox" name="pin" checked={pinned} /> Pin it, so that every session starts with it
        </label>
        {!endUser && (kind === 'passage' || kind === 'commit') && (
          <p>The correction is saved as a note, which the team and its end users read.</p>
        )}
        {!endUser && kind === 'summary' && (
          <p>
            With a few words changed it stays as private as it is. Pinned, or written anew, it becomes a note
            that the team and its end users read.
          </p>
        )}
        <button type="submit" class="primary">
          Replace with this note
        </button>
      </form>
    </Card>
  );
}

function Forgetting({ memory, visit }: { memory: Memory; visit: Visit }): View {
  return (
    <Card title="Forget it">
      <form id="forget" method="post" action={visit.href('forget', { id: memory.id })} class="stack">
        <p>
          {memory.document
            ? `The whole document ${memory.document} goes for good, and not only this chunk.`
            : 'It goes for good, with its earlier wordings and whatever was drawn from it. Sending the transcript again does not bring it back.'}
        </p>
        <label>
          <input type="checkbox" required /> I understand
        </label>
        <button type="submit" class="danger">
          Forget
        </button>
      </form>
    </Card>
  );
}

function CodeLinks({
  label,
  targets,
  visit,
}: {
  label: string;
  targets: string[];
  visit: Visit;
}): View | null {
  if (targets.length === 0) return null;
  return (
    <div class="meta">
      {label}
      {targets.map((target) => (
        <a href={targetHref(visit, target)}>{target}</a>
      ))}
    </div>
  );
}

export async function memoryPage(visit: Visit): Promise<Page> {
  const reading = await beginReading(visit);
  const history = await readMemory(visit);
  const { memory } = history;
  const tied = tiesOf(memory).map(targetOfTie);
  const related = {
    'Replaced by': history.replacedBy,
    'It replaced': history.replaced,
    'Drawn from': history.sources,
    'Said around it': history.around,
  };
  const body = (
    <>
      <section class="card stack">
        {memory.details.role === 'assistant' ? (
          <Markdown text={memory.text} />
        ) : (
          <p class="text">{memory.text}</p>
        )}
        <Origin memory={memory} visit={reading} />
        <CodeLinks label="About" targets={tied} visit={visit} />
        <CodeLinks label="Changed" targets={memory.files} visit={visit} />
        {memory.changes?.map(({ action, by, at }) => (
          <p class="quiet">
            {action} by {by}, <When at={at} />
          </p>
        ))}
        <Review memory={memory} visit={visit} />
        {memory.supersededBy && mayChange(memory, visit) && (
          <form method="post" action={visit.href('restore', { id: memory.id })}>
            <button type="submit">Restore it</button>
          </form>
        )}
      </section>
      <div class="columns">
        {!memory.supersededBy && mayChange(memory, visit) && <Correction memory={memory} visit={visit} />}
        {mayForget(memory, visit) && <Forgetting memory={memory} visit={visit} />}
      </div>
      {Object.entries(related)
        .filter(([, memories]) => memories.length > 0)
        .map(([title, memories]) => (
          <Card title={title}>
            <Memories memories={memories} visit={reading} />
            {memories === history.sources && memory.session && memories.length < memory.sources.length && (
              <a href={visit.href('memory', { session: memory.session })}>Show all of its session</a>
            )}
          </Card>
        ))}
    </>
  );
  return {
    title: `Memory ${shortId(memory.id)}`,
    section: 'memory',
    notices: tied.length > 0 ? reading.notices : undefined,
    body,
  };
}

export async function correctMemory(visit: Visit, form: URLSearchParams): Promise<string> {
  const text = checked(
    z.string().trim().min(1).max(LIMITS.noteCharacters),
    form.get('text')?.replaceAll('\r\n', '\n'),
    `A correction needs some text, of at most ${LIMITS.noteCharacters.toLocaleString('en')} characters. The memory is as it was.`,
  );
  const note = { text, replaces: [(await readMemory(visit)).memory.id], pin: form.has('pin') };
  const { data } = await visit.ask<{ data: { id: string } }>('/tools/save_context', {}, note);
  return visit.href('record', { id: data.id });
}

/** Saving a note again ties it to the code as it is now. */
export async function confirmMemory(visit: Visit): Promise<string> {
  const { id, text, kind, supersededBy } = (await readMemory(visit)).memory;
  checked(
    z.literal(true),
    kind === 'note' && !supersededBy,
    'Only a note that has not been replaced can be confirmed.',
  );
  await visit.ask('/tools/save_context', {}, { text, replaces: [id] });
  return visit.href('memory', { kind: 'changed', confirmed: 'yes' });
}

export async function forgetMemory({ ask, href, query }: Visit): Promise<string> {
  const { remaining } = await orMissing(ask<Forgotten>('/memories/forget', {}, { ids: [query.id] }), UNKNOWN);
  const left = remaining.memories.slice(0, PAGE_SIZE).map(({ id }) => shortId(id));
  return href('memory', { forgotten: 'yes', left: left.join() });
}

export async function restoreMemory(visit: Visit): Promise<string> {
  const { id } = (await readMemory(visit)).memory;
  await visit.ask(`/memories/${id}/restore`, {}, {});
  return visit.href('record', { id });
}
