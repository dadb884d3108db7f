import type { Child } from 'hono/jsx';
import type { JSX } from 'hono/jsx/jsx-runtime';
import { DAY_MS } from '../../core/days';
import type { Visit } from './visit';

export type View = JSX.Element;

const COMPACT = new Intl.NumberFormat('en', {
  notation: 'compact',
  maximumFractionDigits: 1,
  signDisplay: 'negative',
});
const RELATIVE = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [
  ['day', DAY_MS],
  ['hour', 3_600_000],
  ['minute', 60_000],
];

export function compact(amount: number): string {
  return COMPACT.format(amount);
}

/** A time as "3 hours ago", or past a month as its date. */
export function When({ at }: { at: number | string }): View {
  const time = new Date(at);
  const offset = time.getTime() - Date.now();
  const [unit, size] = UNITS.find(([, length]) => Math.abs(offset) >= length) ?? [];
  const relative = unit && size ? RELATIVE.format(Math.round(offset / size), unit) : 'just now';
  const exact = time.toISOString();
  return (
    <time datetime={exact} title={exact}>
      {Math.abs(offset) > 30 * DAY_MS ? exact.slice(0, 10) : relative}
    </time>
  );
}

export function Tag({ tone = '', children }: { tone?: string; children: Child }): View {
  return <span class={`tag ${tone}`}>{children}</span>;
}

export function Card({ title, aside, children }: { title: string; aside?: Child; children: Child }): View {
  return (
    <section class="card">
      <header>
        <h2>{title}</h2>
        {aside}
      </header>
      {children}
    </section>
  );
}

/** Says what would be here, and how to get it. */
export function Empty({ title, children }: { title: string; children: Child }): View {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p>{children}</p>
    </div>
  );
}

export function Table({ head, rows }: { head: Child[]; rows: Child[][] }): View {
  return (
    <div class="scroll" tabindex={0}>
      <table>
        <thead>
          <tr>
            {head.map((name) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells) => (
            <tr>
              {cells.map((cell) => (
                <td>{cell}</td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function Snippet({ title, text }: { title: string; text: string }): View {
  return (
    <figure>
      <figcaption>
        {title}
        <button type="button" class="copy" hidden aria-live="polite">
          Copy
        </button>
      </figcaption>
      <pre>{text}</pre>
    </figure>
  );
}

/** A form that adds `query` to the address `action`. */
export function Search(props: { action: string; value?: string; label: string; children?: Child }): View {
  const { action, value, label, children } = props;
  const [path, kept] = action.split('?');
  return (
    <search>
      <form action={path} class="row">
        {[...new URLSearchParams(kept)].map(([name, held]) => (
          <input type="hidden" name={name} value={held} />
        ))}
        <input type="search" name="query" value={value} placeholder={label} aria-label={label} />
        {children}
        <button type="submit" class="primary">
          Search
        </button>
      </form>
    </search>
  );
}

export function Tabs({
  label,
  tabs,
}: {
  label: string;
  tabs: { name: string; href: string; isCurrent: boolean }[];
}): View {
  return (
    <nav class="tabs" aria-label={label}>
      {tabs.map(({ name, href, isCurrent }) => (
        <a href={href} aria-current={isCurrent ? 'true' : undefined}>
          {name}
        </a>
      ))}
    </nav>
  );
}

/** The way on and the way back, in a list that starts at the visit's offset. */
export function Pager({
  visit: { offset, here },
  size,
  hasMore,
}: {
  visit: Visit;
  size: number;
  hasMore: boolean;
}): View | null {
  if (offset === 0 && !hasMore) return null;
  return (
    <nav class="row" aria-label="More of this list">
      {offset > 0 && <a href={here({ offset: Math.max(0, offset - size) })}>Previous</a>}
      {hasMore && <a href={here({ offset: offset + size })}>Next</a>}
    </nav>
  );
}

/** A step that can't be undone. It takes a second press, beside the warning in `children`. */
export function Confirm({ name, action, children }: { name: string; action: string; children: Child }): View {
  return (
    <details class="confirm">
      <summary>{name}</summary>
      <form method="post" action={action} class="stack">
        <span>{children}</span>
        <button type="submit" class="danger">
          {name} it
        </button>
      </form>
    </details>
  );
}
