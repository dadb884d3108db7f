import { roleOf } from '../core/file-roles';
import { isNamedAfter } from '../core/nearness';
import type { Graph } from '../graph/graph';
import { definitionPlace, type Manner } from './describe';
import type { Answer, Place } from './place';
import type { Subject } from './same-symbol';

const SIGILS = ['$', '_'];
/** With more than this, the name is too common for any of them to be meant. */
const MOST = 3;

/** What may be meant in place of a name's definitions: its inner twin such as `_parse`, or its module such as `sessions.py`. */
export function lookalikes(graph: Graph, subjects: Subject[], { isWanted }: Manner): Answer {
  const name = subjects[0]?.[0].name;
  const defining = new Set(subjects.flat().map(({ path }) => path));
  if (!name || defining.size > MOST) return [];
  const isOther = (path: string): boolean =>
    !defining.has(path) && isWanted(path) && roleOf(path) === 'source';
  const twins = SIGILS.flatMap((sigil) => {
    const paths = graph.snapshot.defining(sigil + name).filter(isOther);
    return (paths.length > MOST ? [] : paths).flatMap(
      (path) => graph.symbolsIn(path).find(({ qualifiedName }) => qualifiedName === sigil + name) ?? [],
    );
  });
  const lower = name.toLowerCase();
  const modules = [...graph.snapshot.paths()].filter(
    (path) =>
      path.toLowerCase().includes(lower) &&
      (isNamedAfter(path, name) || isNamedAfter(path, `${name}s`)) &&
      isOther(path),
  );
  const places = [
    ...twins.map((symbol) => definitionPlace(symbol, 'minimal')),
    ...(modules.length > MOST ? [] : modules).map((path): Place => ({ path, line: 0, name: '' })),
  ];
  return [{ title: 'named alike', places }];
}
