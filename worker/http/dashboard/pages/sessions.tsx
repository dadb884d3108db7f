import { counted } from '../../../core/counts';
import { dayOf } from '../../../core/days';
import type { ListedSession } from '../../../core/sessions';
import type { Page } from '../layout';
import { Empty, Tabs, Tag, type View, When } from '../parts';
import type { Visit } from '../visit';

const PAGE_SIZE = 30;

export function titleOf({ title, startedAt }: ListedSession): string {
  return title ?? `A session of ${dayOf(startedAt)}`;
}

export function Facts({ session }: { session: ListedSession }): View {
  const { id, activeAt, endedAt, turns, branch, cwd } = session;
  return (
    <div class="meta">
      <When at={activeAt} />
      <span>{counted(turns, 'turn')}</span>
      {branch && <span>on {branch}</span>}
      {cwd && <code>{cwd}</code>}
      <code>{id}</code>
      {!endedAt && <Tag tone="good">open</Tag>}
    </div>
  );
}

export function WhoseSessions({ visit: { href, user }, page }: { visit: Visit; page: string }): View {
  const tabs = [
    { name: 'Yours', href: href('sessions', { user: undefined }), isCurrent: page === 'sessions' && !user },
    { name: "Your apps' end users", href: href('users'), isCurrent: page === 'users' || Boolean(user) },
  ];
  return <Tabs label="Whose" tabs={tabs} />;
}

export async function sessionsPage(visit: Visit): Promise<Page> {
  const { ask, href, query, user } = visit;
  const { sessions } = await ask<{ sessions: ListedSession[] }>('/sessions', {
    before: Number(query.before),
    limit: PAGE_SIZE + 1,
  });
  const shown = sessions.slice(0, PAGE_SIZE);
  const list = (
    <ul class="records">
      {shown.map((session) => (
        <li>
          <a href={href('session', { id: session.id })}>{titleOf(session)}</a>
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
      <WhoseSessions visit={visit} page="sessions" />
      <section class="card">{shown.length > 0 ? list : nothing}</section>
      {sessions.length > PAGE_SIZE && (
        <a href={href('sessions', { before: shown.at(-1)?.activeAt })}>Older</a>
      )}
    </>
  );
  const lead = `${user ? `${user}'s` : 'Your'} runs of an agent or a chat, the latest first.`;
  return { title: 'Sessions', section: 'sessions', lead, body };
}
