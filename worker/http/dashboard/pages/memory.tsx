import {
  type Forgotten,
  type Memory,
  type MemoryHistory,
  MemoryKind,
  type MemoryStatus,
  type ShownMemory,
  shortId,
  sourceOf,
} from '../../../core/memory';
import type { Page } from '../layout';
import { Card, counted, Empty, Search, Tag, type View, When } from '../parts';
import type { Visit } from '../visit';

const PAGE_SIZE = 30;

type Listed = Memory & Partial<ShownMemory>;

function Origin({ memory, visit }: { memory: Listed; visit: Visit }): View {
  const { id, kind, saidAt, session, branch, pinned, supersededBy, remark, ties } = memory;
  return (
    <div class="meta">
      <a href={visit.href('record', { id })}>
        {kind} {shortId(id)}
      </a>
      <span>{sourceOf(memory).replace(`${kind} `, '')}</span>
      <When at={saidAt} />
      {branch && <span>on {branch}</span>}
      {session && <a href={visit.href('session', { id: session })}>session</a>}
      {pinned && <Tag>pinned</Tag>}
      {supersededBy && <Tag>replaced</Tag>}
      {remark && <Tag tone="warn">{remark}</Tag>}
      {'shortId' in memory && !remark && ties.length > 0 && <Tag tone="good">code unchanged</Tag>}
    </div>
  );
}

export function Memories({ memories, visit }: { memories: Listed[]; visit: Visit }): View {
  return (
    <ul class="records">
      {memories.map((memory) => (
        <li>
          <p class="text clamped">{memory.text}</p>
          <Origin memory={memory} visit={visit} />
        </li>
      ))}
    </ul>
  );
}

export async function memoriesPage(visit: Visit): Promise<Page> {
  const { query, kind, offset = '0', forgotten, left } = visit.context.req.query();
  const [{ memories }, status] = await Promise.all([
    visit.ask<{ memories: ShownMemory[] }>('/memories', { query, kind, offset, limit: String(PAGE_SIZE) }),
    visit.ask<MemoryStatus>('/memory/status'),
  ]);
  const nothing =
    status.memories > 0 ? (
      <Empty title="Nothing matches">Try other words, or another kind.</Empty>
    ) : (
      <Empty title="Nothing is remembered yet">
        Run <code>sheaf remember "a decision"</code>, or <code>sheaf install</code> to capture your agent's
        sessions.
      </Empty>
    );
  const body = (
    <>
      {forgotten && <p role="status">That memory is forgotten.</p>}
      {left && (
        <p>
          These still hold its words:
          {left.split(',').map((id) => (
            <>
              {' '}
              <a href={visit.href('record', { id })}>{id}</a>
            </>
          ))}
        </p>
      )}
      <Search visit={visit} page="memory" name="query" label="Search memory">
        <select name="kind" aria-label="Kind">
          <option value="">All kinds</option>
          {MemoryKind.options.map((option) => (
            <option selected={option === kind}>{option}</option>
          ))}
        </select>
      </Search>
      <section class="card">
        {memories.length > 0 ? <Memories memories={memories} visit={visit} /> : nothing}
      </section>
      {memories.length === PAGE_SIZE && (
        <a href={visit.href('memory', { query, kind, offset: String(Number(offset) + PAGE_SIZE) })}>More</a>
      )}
    </>
  );
  const how = status.search === 'hybrid' ? 'by keyword and by meaning' : 'by keyword';
  return {
    title: 'Memory',
    section: 'memory',
    lead: `${counted(status.memories, 'memory', 'memories')}, searched ${how}.`,
    body,
  };
}

export async function memoryPage(visit: Visit): Promise<Page> {
  const history = await visit.ask<MemoryHistory>(
    `/memories/${encodeURIComponent(visit.context.req.query('id') ?? '0')}`,
  );
  const { memory } = history;
  const related = {
    'Replaced by': history.replacedBy,
    'It replaced': history.replaced,
    'Drawn from': history.sources,
    'Said around it': history.around,
  };
  const body = (
    <>
      <section class="card stack">
        <p class="text">{memory.text}</p>
        <Origin memory={memory} visit={visit} />
        {memory.files.length > 0 && <p class="quiet">Edited: {memory.files.join(', ')}</p>}
        {memory.changes?.map(({ action, by, at }) => (
          <p class="quiet">
            {action} by {by}, <When at={at} />
          </p>
        ))}
        {memory.supersededBy && (
          <form method="post" action={visit.href('restore', { id: memory.id })}>
            <button type="submit">Restore it</button>
          </form>
        )}
      </section>
      <div class="columns">
        <Card title="Correct it">
          <form method="post" action={visit.href('correct', { id: memory.id })} class="stack">
            <textarea name="text" rows={4} required aria-label="The corrected text">
              {memory.text}
            </textarea>
            <label>
              <input type="checkbox" name="pin" checked={memory.pinned} /> Pin it, so that every session
              starts with it
            </label>
            {memory.kind === 'passage' && (
              <p>
                The correction is saved as a note, which everyone in the project reads, and its apps' users
                too.
              </p>
            )}
            {memory.kind === 'summary' && (
              <p>
                With a few words changed it stays as private as it is. Pinned, or written anew, it becomes a
                note that everyone in the project reads.
              </p>
            )}
            <button type="submit" class="primary">
              Replace with this note
            </button>
          </form>
        </Card>
        <Card title="Forget it">
          <form method="post" action={visit.href('forget', { id: memory.id })} class="stack">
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
      </div>
      {Object.entries(related)
        .filter(([, memories]) => memories.length > 0)
        .map(([title, memories]) => (
          <Card title={title}>
            <Memories memories={memories} visit={visit} />
          </Card>
        ))}
    </>
  );
  return { title: `Memory ${shortId(memory.id)}`, section: 'memory', body };
}

export async function correctMemory({ ask, href, context }: Visit, form: URLSearchParams): Promise<string> {
  const note = {
    text: form.get('text')?.replaceAll('\r\n', '\n'),
    replaces: [context.req.query('id')],
    pin: form.has('pin'),
  };
  const { data } = await ask<{ data: { id: string } }>('/tools/save_context', {}, note);
  return href('record', { id: data.id });
}

export async function forgetMemory({ ask, href, context }: Visit): Promise<string> {
  const { remaining } = await ask<Forgotten>('/memories/forget', {}, { ids: [context.req.query('id')] });
  const left = remaining.memories.slice(0, PAGE_SIZE).map(({ id }) => shortId(id));
  return href('memory', { forgotten: 'yes', left: left.join() });
}

export async function restoreMemory({ ask, href, context }: Visit): Promise<string> {
  const id = context.req.query('id') ?? '0';
  await ask(`/memories/${encodeURIComponent(id)}/restore`, {}, {});
  return href('record', { id });
}
