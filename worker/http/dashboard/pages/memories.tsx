import * as z from 'zod';
import { counted } from '../../../core/counts';
import { LIMITS } from '../../../core/limits';
import { type MemoryCounts, MemoryKind, type MemoryStatus, type ShownMemory } from '../../../core/memory';
import type { Page } from '../layout';
import { Empty, Pager, Search, Tabs, type View } from '../parts';
import { checked, type Query, type Visit } from '../visit';
import { beginReading, Memories } from './records';

export const PAGE_SIZE = 30;

const Shelf = z.enum([...MemoryKind.options, 'command', 'changed']);
type Shelf = z.infer<typeof Shelf>;

/** What the list can be narrowed to: its name, and the API's filter. */
const SHELVES: Record<Shelf, [name: string, filter: Query]> = {
  note: ['Notes', { kind: 'note' }],
  changed: ['Notes whose code changed', { kind: 'note', changed: 'true' }],
  summary: ['Summaries', { kind: 'summary' }],
  passage: ['Passages', { kind: 'passage' }],
  command: ['Commands', { commands: 'true' }],
  document: ['Documents', { kind: 'document' }],
  commit: ['Commits', { kind: 'commit' }],
};

function Shelves({ counts, visit }: { counts: MemoryCounts; visit: Visit }): View {
  const { kind = '', query } = visit.query;
  const sizes = { ...counts.kinds, command: counts.commands, changed: counts.changed };
  const tab = (shelf: string, name: string) => ({
    name,
    href: visit.href('memory', { kind: shelf, query }),
    isCurrent: shelf === kind,
  });
  const tabs = (Object.keys(SHELVES) as Shelf[])
    .filter((shelf) => sizes[shelf] > 0 || shelf === kind)
    // The sizes are not those of a search.
    .map((shelf) =>
      tab(shelf, `${SHELVES[shelf][0]}${query ? '' : ` (${sizes[shelf].toLocaleString('en')})`}`),
    );
  return (
    <Tabs label="Kinds" tabs={[tab('', query || sizes.commit === 0 ? 'All' : 'All but commits'), ...tabs]} />
  );
}

/** What the form that led here has done. */
function Outcome({ visit }: { visit: Visit }): View | null {
  const { forgotten, confirmed, left } = visit.query;
  if (confirmed) return <p role="status">That note now stands for the code as it is.</p>;
  if (!forgotten) return null;
  return (
    <p role="status">
      That memory is forgotten. {left && 'These still hold its words:'}
      {left?.split(',').map((id) => [' ', <a href={visit.href('record', { id })}>{id}</a>])}
    </p>
  );
}

function Nothing({ visit, total }: { visit: Visit; total: number }): View {
  if (total === 0) {
    return (
      <Empty title="Nothing is remembered yet">
        Run <code>sheaf remember "a decision"</code>, or <code>sheaf install</code> to capture your agent's
        sessions.
      </Empty>
    );
  }
  return visit.query.kind === 'changed' && !visit.query.query ? (
    <Empty title="No note needs checking">The code that each note names is as it was.</Empty>
  ) : (
    <Empty title="Nothing matches">Try other words, or another kind.</Empty>
  );
}

export async function memoriesPage(visit: Visit): Promise<Page> {
  const { offset, query: asked } = visit;
  const { weak, session, file } = asked;
  const query = checked(
    z.string().trim().max(LIMITS.queryCharacters),
    asked.query ?? '',
    'That search is too long. Use fewer words.',
  );
  const kind = checked(
    Shelf.optional(),
    asked.kind || undefined,
    'The address names a kind of memory that does not exist.',
  );
  const filter = { ...(kind && SHELVES[kind][1]), query, session, file, close: String(!weak) };
  const reading = await beginReading(visit);
  const [{ memories }, counts, status] = await Promise.all([
    visit.ask<{ memories: ShownMemory[] }>('/memories', { ...filter, offset, limit: PAGE_SIZE + 1 }),
    visit.ask<MemoryCounts>('/memory/counts'),
    visit.ask<MemoryStatus>('/memory/status'),
  ]);
  const total = Object.values(counts.kinds).reduce((sum, count) => sum + count);
  const hasMore = memories.length > PAGE_SIZE;
  const body = (
    <>
      <Outcome visit={visit} />
      <Search action={visit.href('memory', { kind })} value={query} label="Search memory by words or by id" />
      <Shelves counts={counts} visit={visit} />
      {file && (
        <p>
          Only what changed <code>{file}</code> is listed.
        </p>
      )}
      {session && (
        <p>
          Only what is from the session <code>{session}</code> is listed.
        </p>
      )}
      <section class="card">
        {memories.length > 0 ? (
          <Memories memories={memories.slice(0, PAGE_SIZE)} visit={reading} query={query} />
        ) : (
          <Nothing visit={visit} total={total} />
        )}
        <Pager visit={visit} size={PAGE_SIZE} hasMore={hasMore} />
      </section>
      {query && !weak && !hasMore && (
        <a href={visit.here({ weak: 'yes', offset: 0 })}>Show weaker matches too</a>
      )}
    </>
  );
  const { commit } = counts.kinds;
  const size =
    counted(total - commit, 'memory', 'memories') + (commit > 0 ? ` and ${counted(commit, 'commit')}` : '');
  const how = status.search === 'hybrid' ? 'by keyword and by meaning' : 'by keyword';
  const lead = `${visit.user ?? 'You'} can read ${size}. Search is ${how}.`;
  return { title: 'Memory', section: 'memory', lead, notices: reading.notices, body };
}
