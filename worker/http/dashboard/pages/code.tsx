import * as z from 'zod';
import { counted } from '../../../core/counts';
import { LIMITS } from '../../../core/limits';
import { unlessNoCode } from '../../../memory/ties/tie';
import type { FolderEntry, FolderMap } from '../../../queries/folders';
import type { Answer, Section } from '../../../queries/place';
import { LISTING_SIZE, type Listing } from '../../../queries/profile';
import { DependencyChart } from '../charts/dependencies';
import type { Page } from '../layout';
import { Card, Empty, Pager, Search, Table, Tabs, Tag, type View } from '../parts';
import { Message } from '../prose';
import { checked, type Visit } from '../visit';
import { PlaceList, positionOf, Trail, targetHref } from './places';

/** What the API adds to an answer about code. */
export type Noticed<Result> = Result & { notices: string[] };

const MOST_NAMED = 6;
/** A search shows this many places of each kind, and leads to the rest. */
const FIRST_FOUND = 10;

const NO_CODE: Page = {
  title: 'Code',
  section: 'code',
  body: (
    <Empty title="No code is synced">
      Run <code>sheaf up</code> in the folder that holds the code.
    </Empty>
  ),
};

/** Says how to get code, in a project that has none. Stored source can answer where there is no checkout. */
export function needingCode(page: (visit: Visit) => Promise<Page | string>): typeof page {
  return (visit) => (visit.checkouts.length > 0 ? page(visit) : unlessNoCode(page(visit), NO_CODE));
}

function CodeSearch({ visit, current }: { visit: Visit; current: string }): View {
  const { href, query } = visit;
  const views = { Folders: 'code', Routes: 'routes' };
  return (
    <>
      <Search action={href('search')} value={query.query} label="A symbol, a file, a route or some text">
        {current === 'search' && (
          <input
            name="glob"
            value={query.glob}
            placeholder="In files, as src/**"
            aria-label="In files"
            maxlength={LIMITS.globCharacters}
          />
        )}
      </Search>
      <Tabs
        label="Views"
        tabs={Object.entries(views).map(([name, page]) => ({
          name,
          href: href(page),
          isCurrent: page === current,
        }))}
      />
    </>
  );
}

function Uses({ map, part, visit }: { map: FolderMap; part: FolderEntry; visit: Visit }): View {
  const links = map.dependencies
    .filter(({ from }) => from === part.path)
    .map(({ to }) => <a href={targetHref(visit, to)}>{to.slice(map.folder.length)}</a>);
  return (
    <div class="meta">
      {links.slice(0, MOST_NAMED)}
      {links.length > MOST_NAMED && (
        <details>
          <summary>{links.length - MOST_NAMED} more</summary>
          <div class="meta">{links.slice(MOST_NAMED)}</div>
        </details>
      )}
    </div>
  );
}

export async function codePage(visit: Visit): Promise<Page | string> {
  const { offset, query } = visit;
  const folder = query.folder?.replace(/^\.?\//, '').replace(/[^/]$/, '$&/');
  const map = await visit.ask<Noticed<FolderMap>>('/folders', { folder });
  // The folder may hold only tests or documents, which a search lists.
  if (folder && map.parts.length === 0) return visit.href('search', { query: folder });
  const href = ({ path }: FolderEntry): string => targetHref(visit, path);
  const rows = map.parts
    .slice(offset, offset + LISTING_SIZE)
    .map((part) => [
      <a href={href(part)}>{part.path.slice(map.folder.length)}</a>,
      part.files,
      <Uses map={map} part={part} visit={visit} />,
    ]);
  const body = (
    <>
      <CodeSearch visit={visit} current="code" />
      {map.dependencies.length > 0 && (
        <Card title="What uses what" aside={map.isSampled && <Tag>from a sample of the files</Tag>}>
          <DependencyChart map={map} href={href} />
        </Card>
      )}
      <Card title={counted(map.parts.length, 'part')}>
        <Table head={['Part', 'Source files', 'Uses, the most first']} rows={rows} />
        <Pager visit={visit} size={LISTING_SIZE} hasMore={offset + LISTING_SIZE < map.parts.length} />
      </Card>
    </>
  );
  return {
    title: 'Code',
    section: 'code',
    lead: <Trail path={map.folder} visit={visit} />,
    notices: map.notices,
    body,
  };
}

export async function routesPage(visit: Visit): Promise<Page> {
  const { offset } = visit;
  const { places, total, notices } = await visit.ask<Noticed<Listing>>('/routes', { offset });
  const rows = places.map(({ name, note, path, line, target }) => [
    <a href={targetHref(visit, target)}>{name}</a>,
    note ?? '',
    <code>{positionOf({ path, line })}</code>,
  ]);
  const body = (
    <>
      <CodeSearch visit={visit} current="routes" />
      <Card title={counted(total, 'route')}>
        {total > 0 ? (
          <Table head={['Route', 'Handler', 'Declared at']} rows={rows} />
        ) : (
          <p class="quiet">This code declares no route in a web framework that Sheaf knows.</p>
        )}
        <Pager visit={visit} size={LISTING_SIZE} hasMore={offset + LISTING_SIZE < total} />
      </Card>
    </>
  );
  return { title: 'Routes', section: 'code', notices, body };
}

/** One kind of match. `list` is its number, by which the address asks for all of it. */
function Found({ section, list, visit }: { section: Section; list: string; visit: Visit }): View {
  const { title = 'matches', places, total = places.length } = section;
  const isWhole = visit.query.list === list;
  const [start, size] = isWhole ? [visit.offset, LISTING_SIZE] : [0, FIRST_FOUND];
  const hasMore = start + size < places.length;
  const linked = places.slice(start, start + size).map((place) => ({ ...place, target: positionOf(place) }));
  return (
    <Card title={title.replace(/^./, (letter) => letter.toUpperCase())} aside={<Tag>{total}</Tag>}>
      <PlaceList places={linked} visit={visit} />
      {isWhole ? (
        <Pager visit={visit} size={size} hasMore={hasMore} />
      ) : (
        hasMore && <a href={visit.here({ list })}>Show all</a>
      )}
      {!hasMore && places.length < total && (
        <p class="quiet">For the other {total - places.length}, narrow the search with “In files”.</p>
      )}
    </Card>
  );
}

export async function searchPage(visit: Visit): Promise<Page | string> {
  const { query, glob, list } = visit.query;
  if (!query?.trim()) return visit.href('code');
  checked(z.string().max(LIMITS.queryCharacters), query, 'That search is too long. Use fewer words.');
  const { answer, notices } = await visit.ask<Noticed<{ answer: Answer }>>('/search', { query, glob });
  const parts = answer.map((part, at) => {
    if (list && list !== String(at + 1)) return null;
    if (typeof part !== 'string') {
      return part.places.length > 0 && <Found section={part} list={String(at + 1)} visit={visit} />;
    }
    return (
      <p class="text">
        <Message text={part} />
      </p>
    );
  });
  const body = (
    <>
      <CodeSearch visit={visit} current="search" />
      {parts}
    </>
  );
  return { title: 'Search the code', section: 'code', notices, body };
}
