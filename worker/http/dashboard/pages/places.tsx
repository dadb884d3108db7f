import type { Linked } from '../../../queries/profile';
import type { View } from '../parts';
import type { Visit } from '../visit';

/** The page of a folder, whose path ends in a slash, or of a file or a symbol. */
export function targetHref({ href }: Visit, target: string): string {
  return /^[^#]*\/$/.test(target) ? href('code', { folder: target }) : href('symbol', { target });
}

/** A path in which each folder is a link. With `line`, so is the file. */
export function Trail({ path, line, visit }: { path: string; line?: number; visit: Visit }): View {
  const names = path.split('/');
  const file = names.at(-1);
  return (
    <span class="trail">
      <a href={visit.href('code')}>{visit.project}</a>/
      {names.slice(0, -1).map((name, at) => (
        <>
          <a href={targetHref(visit, `${names.slice(0, at + 1).join('/')}/`)}>{name}</a>/
        </>
      ))}
      {line ? [<a href={targetHref(visit, path)}>{file}</a>, ` line ${line}`] : <span>{file}</span>}
    </span>
  );
}

/** `path:line`, or for a whole file its path. */
export function positionOf({ path, line }: Pick<Linked, 'path' | 'line'>): string {
  return line > 0 ? `${path}:${line}` : path;
}

export function PlaceList({ places, visit }: { places: Linked[]; visit: Visit }): View {
  return (
    <ul class="places">
      {places.map(({ name, path, line, note, source, target }) => {
        const place = positionOf({ path, line });
        return (
          <li>
            <a href={targetHref(visit, target)}>{name || place}</a>{' '}
            {note && <span class="quiet">{note}</span>}
            {name && <code class="quiet">{place}</code>}
            {source && <pre>{source.join('\n')}</pre>}
          </li>
        );
      })}
    </ul>
  );
}
