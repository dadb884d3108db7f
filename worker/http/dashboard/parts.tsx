import type { Child } from 'hono/jsx';
import type { JSX } from 'hono/jsx/jsx-runtime';
import { pathOf, type Visit } from './visit';

export type View = JSX.Element;

const COMPACT = new Intl.NumberFormat('en', {
  notation: 'compact',
  maximumFractionDigits: 1,
  signDisplay: 'negative',
});
const RELATIVE = new Intl.RelativeTimeFormat('en', { numeric: 'auto' });
const UNITS: [Intl.RelativeTimeFormatUnit, number][] = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
];

export function compact(amount: number): string {
  return COMPACT.format(amount);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? noun : plural}`;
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
      {Math.abs(offset) > 30 * 86_400_000 ? exact.slice(0, 10) : relative}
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

export function Table({ head, rows }: { head: string[]; rows: Child[][] }): View {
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

export function Search(props: {
  visit: Visit;
  page: string;
  name: string;
  label: string;
  children?: Child;
}): View {
  const { visit, page, name, label, children } = props;
  return (
    <search>
      <form action={pathOf(page)} class="row">
        <input type="hidden" name="project" value={visit.project} />
        <input
          type="search"
          name={name}
          value={visit.context.req.query(name)}
          placeholder={label}
          aria-label={label}
        />
        {children}
        <button type="submit" class="primary">
          Search
        </button>
      </form>
    </search>
  );
}
