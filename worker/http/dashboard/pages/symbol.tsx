import { SheafError } from '../../../core/errors';
import type { Decision } from '../../../core/ties';
import {
  type FileProfile,
  LISTING_SIZE,
  type Listing,
  type Profile,
  type Profiled,
} from '../../../queries/profile';
import type { Page } from '../layout';
import { Card, Pager, Tag, type View } from '../parts';
import type { Visit } from '../visit';
import type { Noticed } from './code';
import { PlaceList, Trail } from './places';

/** A page shows this many places of each list, and leads to the rest. */
const FIRST_LISTED = 10;
const CALLED_KINDS = new Set(['function', 'method']);

/** A list that has no `none` is left out when it is empty. */
type Lists = Record<string, [listing: Listing, none?: string | false]>;

/** The start of each list, or only the one that the address asks for, page by page. */
function Listings({ lists, visit }: { lists: Lists; visit: Visit }): View {
  const { query, offset, here } = visit;
  const cards = Object.entries(lists)
    .filter(([title, [{ total }, none]]) => (query.list ? title === query.list : total > 0 || none))
    .map(([title, [{ places, total }, none]]) => (
      <Card title={title} aside={<Tag>{total}</Tag>}>
        {total === 0 && <p class="quiet">{none}</p>}
        <PlaceList places={query.list ? places : places.slice(0, FIRST_LISTED)} visit={visit} />
        {query.list ? (
          <Pager visit={visit} size={LISTING_SIZE} hasMore={offset + LISTING_SIZE < total} />
        ) : (
          total > FIRST_LISTED && <a href={here({ list: title })}>Show all {total}</a>
        )}
      </Card>
    ));
  return (
    <>
      {query.list && <a href={here({ list: undefined, offset: 0 })}>Back to all lists</a>}
      <div class="columns">{cards}</div>
    </>
  );
}

function Decisions({ decisions, visit }: { decisions: Decision[]; visit: Visit }): View {
  return (
    <Card title="Decisions" aside={<Tag>{decisions.length}</Tag>}>
      {decisions.length === 0 && <p class="quiet">No note or summary names this code.</p>}
      <ul class="places">
        {decisions.map(({ id, line, isChanged }) => (
          <li>
            <a href={visit.href('record', { id })}>{line.replace(/^\[.*?\] /, '')}</a>{' '}
            {isChanged && <Tag tone="warn">the code has changed since</Tag>}
          </li>
        ))}
      </ul>
    </Card>
  );
}

function SymbolProfile({ profile, visit }: { profile: Profile; visit: Visit }): View {
  const { kind = '', signature, doc, addresses, decisions } = profile;
  const isCalled = CALLED_KINDS.has(kind);
  const lists: Lists = {
    Callers: [profile.callers, isCalled && 'No call outside tests was found.'],
    References: [profile.references, !isCalled && 'No other use outside tests was found.'],
    'Possible callers, by name alone': [profile.possible],
    Callees: [profile.callees, isCalled && 'It calls nothing else in the repo.'],
    Members: [profile.members],
    Tests: [profile.tests, 'No test was found to reach it.'],
  };
  return (
    <>
      <section class="card stack">
        <code class="text">
          <Tag>{kind}</Tag> {signature}
        </code>
        {doc && <p>{doc}</p>}
        {addresses.length > 0 && (
          <div class="meta">
            Handles
            {addresses.map((address) => (
              <code>{address}</code>
            ))}
          </div>
        )}
      </section>
      <Decisions decisions={decisions} visit={visit} />
      <Listings lists={lists} visit={visit} />
    </>
  );
}

function FileOverview({ file, visit }: { file: FileProfile; visit: Visit }): View {
  const lists: Lists = {
    Symbols: [file.symbols, 'It defines none.'],
    Routes: [file.routes],
    Imports: [file.imports, 'It imports nothing from the repo.'],
    'Used by': [file.dependents, 'No file outside tests was found to use it.'],
    Tests: [file.tests],
  };
  return (
    <>
      <Decisions decisions={file.decisions} visit={visit} />
      <Listings lists={lists} visit={visit} />
      {file.packages.length > 0 && (
        <Card title="Imports from outside the repo">
          <div class="meta">
            {file.packages.map((name) => (
              <code>{name}</code>
            ))}
          </div>
        </Card>
      )}
      <a href={visit.href('memory', { kind: 'commit', file: file.path })}>Commits that changed this file</a>
    </>
  );
}

export async function symbolPage(visit: Visit): Promise<Page | string> {
  const { target, list } = visit.query;
  if (!target) return visit.href('code');
  const offset = list ? visit.offset : 0;
  const { profile, file, choices, notices } = await visit.ask<Noticed<Profiled>>('/symbol', {
    target,
    offset,
  });
  const page = { section: 'code', notices };
  // An address that holds a line would lead elsewhere after an edit.
  const lasting = profile?.target ?? file?.path ?? target;
  if (lasting !== target) return visit.here({ target: lasting });
  if (profile) {
    const lead = <Trail path={profile.path} line={profile.line} visit={visit} />;
    return { ...page, title: profile.name, lead, body: <SymbolProfile profile={profile} visit={visit} /> };
  }
  if (file) {
    const lead = <Trail path={file.path} visit={visit} />;
    return { ...page, title: file.path, lead, body: <FileOverview file={file} visit={visit} /> };
  }
  if (choices.total > 0)
    return { ...page, title: target, body: <Listings lists={{ Symbols: [choices] }} visit={visit} /> };
  if (!target.includes('#')) return visit.href('search', { query: target });
  throw new SheafError(
    'not_found',
    `This checkout has no ${target}. It may have been moved or renamed, so search for it under Code.`,
  );
}
