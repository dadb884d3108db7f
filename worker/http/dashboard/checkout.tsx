import { isPartialNotice } from '../../codebase/ask';
import { BRANCH_HINT } from '../../core/stored-source';
import type { CheckoutStatus } from '../../core/sync';
import { Tag, type View, When } from './parts';
import { Message } from './prose';
import type { Visit } from './visit';

export function branchOf({ branch, commit }: CheckoutStatus): string {
  return branch ?? (commit ? `commit ${commit.slice(0, 7)}` : 'no branch');
}

function Choices({ of, items }: { of: string; items: View[] }): View | null {
  if (items.length === 0) return null;
  return (
    <details>
      <summary>Choose another {of}</summary>
      <ul>
        {items.map((item) => (
          <li>{item}</li>
        ))}
      </ul>
    </details>
  );
}

/** A link answers only the checkout's owner, so for anyone else it is as old as its last sync. */
export function Freshness({ checkout, visit }: { checkout: CheckoutStatus; visit: Visit }): View {
  const { linked, editable, person, syncedAt } = checkout;
  if (linked && person === visit.me.person)
    return <Tag tone="good">{editable ? 'live, editable' : 'live'}</Tag>;
  return (
    <Tag tone="warn">
      snapshot, synced <When at={syncedAt} />
    </Tag>
  );
}

/**
 * Names the checkout that a page was read from, and offers the others. `notices` are the answer's own, and say
 * when it came from a snapshot or from stored source, or was cut short.
 */
export function ReadFrom({ visit, notices }: { visit: Visit; notices: string[] }): View | null {
  const { checkout, offered, me, query } = visit;
  if (!checkout && notices.length === 0) return null;
  const isOwn = checkout?.person === me.person;
  const isLive = checkout?.linked === true && notices.every(isPartialNotice);
  const isMissed = isOwn && query.checkout && ![checkout.id, checkout.root].includes(query.checkout);
  const nameOf = (one: CheckoutStatus): View => (
    <>
      <strong>{branchOf(one)}</strong>{' '}
      {isOwn ? ['in ', <code>{one.root}</code>] : `as ${one.person} synced it`}
    </>
  );
  const others = offered.filter((other) => other !== checkout);
  const branches = visit.branches.filter((name) => name !== visit.branch);
  return (
    <aside class="checkout" aria-label="Checkout">
      {checkout && (
        <p>
          Code from {nameOf(checkout)} <Freshness checkout={{ ...checkout, linked: isLive }} visit={visit} />
        </p>
      )}
      <p>
        {notices.map((notice) => [
          <Message text={notice.replace(/^\(|\)$/g, '').replace(BRANCH_HINT, '')} />,
          ' ',
        ])}
        {isOwn && !isLive && <Message text="Later edits are not shown until `sheaf up` runs there. " />}
        {isMissed && `The checkout ${query.checkout} is not synced to this project.`}
      </p>
      <Choices
        of="checkout"
        items={others.map((other) => (
          <>
            <a href={visit.here({ checkout: other.id })}>{nameOf(other)}</a>{' '}
            <Freshness checkout={other} visit={visit} />
          </>
        ))}
      />
      <Choices of="branch" items={branches.map((branch) => <a href={visit.here({ branch })}>{branch}</a>)} />
    </aside>
  );
}
