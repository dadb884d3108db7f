import { counted } from '../../../core/counts';
import { UserId } from '../../../core/names';
import type { EndUserEntry } from '../../../core/sessions';
import type { Page } from '../layout';
import { Confirm, Empty, Pager, Table, When } from '../parts';
import { checked, type Visit } from '../visit';
import { WhoseSessions } from './sessions';

const PAGE_SIZE = 50;

export async function endUsersPage(visit: Visit): Promise<Page> {
  const { ask, href, offset } = visit;
  const { users } = await ask<{ users: EndUserEntry[] }>('/end-users', { offset, limit: PAGE_SIZE + 1 });
  const rows = users.slice(0, PAGE_SIZE).map(({ id, sessions, activeAt }) => [
    id,
    <a href={href('sessions', { user: id })}>{counted(sessions, 'session')}</a>,
    <a href={href('memory', { user: id })}>their memory</a>,
    <When at={activeAt} />,
    visit.may('write') && (
      <Confirm name="Forget" action={href('forget-user', { id })}>
        All that {id} said goes for good.
      </Confirm>
    ),
  ]);
  const body = (
    <>
      {visit.query.forgotten && <p role="status">That end user is forgotten.</p>}
      <WhoseSessions visit={visit} page="users" />
      <section class="card">
        {users.length > 0 ? (
          <Table head={['End user', 'Sessions', 'Memory', 'Last active', '']} rows={rows} />
        ) : (
          <Empty title="No end users yet">
            An app names each of its users in the header <code>X-Sheaf-User</code>.
          </Empty>
        )}
        <Pager visit={visit} size={PAGE_SIZE} hasMore={users.length > PAGE_SIZE} />
      </section>
    </>
  );
  const lead =
    'People who use an app that holds your token. What one of them says is recalled for nobody else.';
  return { title: 'End users', section: 'sessions', lead, body };
}

export async function forgetEndUser({ ask, href, query, me }: Visit): Promise<string> {
  const user = checked(UserId, query.id, 'The address names no end user.');
  // Without the author, an admin would reach the users of other people's apps who have the same id.
  await ask('/memories/forget', {}, { user, author: me.person });
  return href('users', { forgotten: 'yes' });
}
