import type { FolderEntry, FolderMap } from '../../../queries/folders';
import type { Listing, Profile } from '../../../queries/profile';
import { DependencyChart } from '../charts/dependencies';
import type { Page } from '../layout';
import { Card, counted, Empty, Search, Table, Tag, type View } from '../parts';
import type { Visit } from '../visit';

const MOST_ROWS = 300;
const MOST_NAMED = 6;

function SymbolSearch({ visit }: { visit: Visit }): View {
  return <Search visit={visit} page="symbol" name="target" label="A symbol's name, or a file's path" />;
}

/** A path in which each folder is a link. */
function Trail({ path, visit }: { path: string; visit: Visit }): View {
  const names = path.split('/');
  return (
    <span class="trail">
      <a href={visit.href('code')}>{visit.project}</a>/
      {names.slice(0, -1).map((name, at) => (
        <>
          <a href={visit.href('code', { folder: `${names.slice(0, at + 1).join('/')}/` })}>{name}</a>/
        </>
      ))}
      {names.at(-1)}
    </span>
  );
}

export async function codePage(visit: Visit): Promise<Page> {
  const map = await visit.ask<FolderMap>('/folders', { folder: visit.context.req.query('folder') });
  const href = ({ path }: FolderEntry): string =>
    path.endsWith('/') ? visit.href('code', { folder: path }) : visit.href('symbol', { target: path });
  const shortName = (path: string): string => path.slice(map.folder.length);
  const rows = map.parts.slice(0, MOST_ROWS).map((part) => {
    const used = map.dependencies.filter(({ from }) => from === part.path).slice(0, MOST_NAMED);
    return [
      <a href={href(part)}>{shortName(part.path)}</a>,
      part.files,
      used.map(({ to, uses }) => `${shortName(to)} (${uses})`).join(', '),
    ];
  });
  const body =
    rows.length === 0 ? (
      <Empty title="No source files here">
        Run <code>sheaf up</code> in the folder that holds the code.
      </Empty>
    ) : (
      <>
        <SymbolSearch visit={visit} />
        <Card title="What uses what" aside={map.isSampled && <Tag>from a sample of the files</Tag>}>
          <div class="scroll">
            <DependencyChart map={map} href={href} />
          </div>
          <p class="quiet">
            Arrows lead to the three parts that each imports or calls most. Dashed ones point back up. Tests
            are left out.
          </p>
        </Card>
        <Card title={counted(map.parts.length, 'part')}>
          <Table head={['Part', 'Files', 'Uses']} rows={rows} />
        </Card>
      </>
    );
  return { title: 'Code', section: 'code', lead: <Trail path={map.folder} visit={visit} />, body };
}

function Places({
  title,
  listing,
  none,
  visit,
}: {
  title: string;
  listing: Listing;
  none: string;
  visit: Visit;
}): View {
  const { places, total } = listing;
  return (
    <Card title={title} aside={<Tag>{places.length < total ? `${places.length} of ${total}` : total}</Tag>}>
      {total === 0 && <p class="quiet">{none}</p>}
      <ul class="places">
        {places.map(({ name, path, line, note }) => (
          <li>
            <a href={visit.href('symbol', { target: name ? `${path}:${line}` : path })}>
              {name || 'top level'}
            </a>{' '}
            {note && <Tag>{note}</Tag>}
            <code class="quiet">{`${path}:${line}`}</code>
          </li>
        ))}
      </ul>
    </Card>
  );
}

function SymbolProfile({ profile, visit }: { profile: Profile; visit: Visit }): View {
  const { kind, signature, doc, decisions, callers, callees, tests, members } = profile;
  return (
    <>
      <section class="card stack">
        <code class="text">
          <Tag>{kind}</Tag> {signature}
        </code>
        {doc && <p>{doc}</p>}
      </section>
      <Card title="Decisions" aside={<Tag>{decisions.length}</Tag>}>
        {decisions.length === 0 && <p class="quiet">No note or summary names this symbol.</p>}
        <ul class="places">
          {decisions.map(({ id, line, isChanged }) => (
            <li>
              <a href={visit.href('record', { id })}>{line.replace(/^\[.*?\] /, '')}</a>{' '}
              {isChanged && <Tag tone="warn">the code has changed since</Tag>}
            </li>
          ))}
        </ul>
      </Card>
      <div class="columns">
        <Places title="Callers" listing={callers} none="No call outside tests was found." visit={visit} />
        <Places title="Callees" listing={callees} none="It calls nothing else in the repo." visit={visit} />
        <Places title="Tests" listing={tests} none="No static link found." visit={visit} />
        {members.total > 0 && <Places title="Members" listing={members} none="" visit={visit} />}
      </div>
    </>
  );
}

export async function symbolPage(visit: Visit): Promise<Page> {
  const target = visit.context.req.query('target')?.trim();
  if (!target) return codePage(visit);
  const { profile, choices } = await visit.ask<{ profile?: Profile; choices: Listing }>('/symbol', {
    target,
  });
  if (profile) {
    const lead = <Trail path={`${profile.path}:${profile.line}`} visit={visit} />;
    return {
      title: profile.name,
      section: 'code',
      lead,
      body: <SymbolProfile profile={profile} visit={visit} />,
    };
  }
  const body = (
    <>
      <SymbolSearch visit={visit} />
      <Places
        title="Symbols"
        listing={choices}
        none="None. Give a whole name, as name or Class.name."
        visit={visit}
      />
    </>
  );
  return { title: target, section: 'code', body };
}
