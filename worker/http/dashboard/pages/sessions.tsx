import type { ShownMemory } from '../../../core/memory';
import type { Inserted } from '../../../core/proxy';
import type { SessionEntry } from '../../../core/sessions';
import type { Page } from '../layout';
import { Card, counted, Empty, Tag, type View, When } from '../parts';
import type { Visit } from '../visit';
import { Memories } from './memory';

const PAGE_SIZE = 30;

type Session = SessionEntry & { summary: { id: string; text: string } | null };

function Facts({ session: { activeAt, endedAt, turns, branch, cwd } }: { session: Session }): View {
  return (
    <div class="meta">
      <When at={activeAt} />
      <span>{counted(turns, 'turn')}</span>
      {branch && <span>on {branch}</span>}
      {cwd && <code>{cwd}</code>}
      {!endedAt && <Tag tone="good">open</Tag>}
    </div>
  );
}

export async function sessionsPage({ ask, href, context }: Visit): Promise<Page> {
  const { sessions } = await ask<{ sessions: Session[] }>('/sessions', {
    before: context.req.query('before'),
    limit: String(PAGE_SIZE),
  });
  const list = (
    <ul class="records">
      {sessions.map((session) => (
        <li>
          <a href={href('session', { id: session.id })}>{session.id}</a>
          {session.summary && <p class="text clamped">{session.summary.text}</p>}
          <Facts session={session} />
        </li>
      ))}
    </ul>
  );
  const nothing = (
    <Empty title="No sessions yet">
      Run <code>sheaf install</code> to capture new ones, or <code>sheaf ingest-transcript FOLDER</code> to
      bring in past ones.
    </Empty>
  );
  const body = (
    <>
      <section class="card">{sessions.length > 0 ? list : nothing}</section>
      {sessions.length === PAGE_SIZE && (
        <a href={href('sessions', { before: String(sessions.at(-1)?.activeAt) })}>Older</a>
      )}
    </>
  );
  return {
    title: 'Sessions',
    section: 'sessions',
    lead: 'Your runs of an agent or a chat, the latest first.',
    body,
  };
}

function Insertions({ insertions }: { insertions: Inserted[] }): View {
  if (insertions.length === 0) return <p class="quiet">Sheaf added nothing to this session unasked.</p>;
  return (
    <ul class="records">
      {insertions.map(({ at, turn, kind, tokens, text }) => (
        <li>
          <p class="text">{kind === 'summary' ? 'The earlier turns, folded.' : text}</p>
          <div class="meta">
            <Tag>{kind}</Tag>
            <span>{turn > 0 ? `turn ${turn}, by the proxy` : 'by a hook'}</span>
            <span>{counted(tokens, 'token')}</span>
            <When at={at} />
          </div>
        </li>
      ))}
    </ul>
  );
}

export async function sessionPage(visit: Visit): Promise<Page> {
  const id = visit.context.req.query('id') ?? '';
  const [{ sessions }, { insertions }, { memories }] = await Promise.all([
    visit.ask<{ sessions: Session[] }>('/sessions', { id }),
    visit.ask<{ insertions: Inserted[] }>(`/sessions/${encodeURIComponent(id)}/insertions`),
    visit.ask<{ memories: ShownMemory[] }>('/memories', { session: id, limit: '100' }),
  ]);
  const [session] = sessions;
  const body = (
    <>
      {session && (
        <section class="card stack">
          <p class="text">{session.summary?.text ?? 'It is summarised when it ends, or goes idle.'}</p>
          <Facts session={session} />
        </section>
      )}
      <Card title="Injected">
        <Insertions insertions={insertions} />
      </Card>
      <Card title="Remembered, the latest first">
        {memories.length > 0 ? (
          <Memories memories={memories} visit={visit} />
        ) : (
          <p class="quiet">Nothing of it is stored for you.</p>
        )}
      </Card>
    </>
  );
  return { title: 'Session', section: 'sessions', lead: id, body };
}
