import { fileNameOf } from '../../core/nearness';
import { type Pace, stepwise } from '../../graph/pace';
import { paced } from '../paced';
import type { Place } from '../place';
import type { SourceReader } from '../source-reader';
import { isCodeSymbol } from '../spelling';
import { type AddressChange, traceOfRoute, traceOfRouteName, usesLeftBy } from './addresses';
import type { Comparison } from './comparison';
import { tracesOfKeys } from './key-traces';
import {
  brokenImportsOf,
  isStillInherited,
  orphansOf,
  placeAt,
  strandedOverridesOf,
  untouchedCallersOf,
  untouchedDeclarationsOf,
} from './left-behind';
import { traceOfFile, traceOfGone, traceOfSignature } from './name-traces';
import type { Rename } from './renames';
import { fitOf, shapeOf } from './signatures';
import { isCallable, type SymbolChange } from './symbol-diff';
import { findTextLeftovers, type TextLeftover, type Trace } from './text-leftovers';

/** What the graph alone tells of a set of changes. */
interface Stranded {
  /** Uses of what is gone. */
  broken: Place[];
  /** Users of a signature that no longer takes their call. */
  notUpdated: Place[];
  /** Users of a signature that may no longer suit them, and overrides that have lost their base. */
  doubtful: Place[];
  /** What is still to be looked for in the text. */
  traces: Trace[];
}

export interface Leftovers extends Omit<Stranded, 'traces'> {
  text: TextLeftover[];
  unsearched: Trace[];
}

const lineKey = ({ path, line }: Place): string => `${line} ${path}`;

function distinct(places: Place[]): Place[] {
  return [...new Map(places.map((place) => [`${lineKey(place)} ${place.note}`, place])).values()];
}

export function strandedBy(changes: SymbolChange[], comparison: Comparison, rename: Rename): Stranded {
  const stranded: Stranded = { broken: [], notUpdated: [], doubtful: [], traces: [] };
  for (const { change, before, after } of changes) {
    if (!before || change === 'body' || !isCodeSymbol(before) || before.kind === 'test') continue;
    if (change !== 'signature' && !isStillInherited(before, comparison)) {
      const note = `still uses ${before.qualifiedName}`;
      const remnant =
        change === 'renamed' && before.kind === 'field'
          ? comparison.current
              .symbolsIn(before.path)
              .find((each) => each.qualifiedName === before.qualifiedName)
          : undefined;
      stranded.broken.push(...orphansOf(before, comparison, note, remnant));
      if (change === 'renamed') stranded.broken.push(...strandedOverridesOf(before, comparison));
      if (change !== 'moved') stranded.traces.push(...traceOfGone(before, after, comparison));
    }
    if (!after || change === 'renamed' || shapeOf(before) === shapeOf(after)) continue;
    const fit = fitOf(before, after, rename);
    const isOnlyRenamed = shapeOf({ ...before, signature: rename(before.signature) }) === shapeOf(after);
    if (!isOnlyRenamed)
      stranded[fit === 'breaks' ? 'notUpdated' : 'doubtful'].push(
        ...untouchedDeclarationsOf(after, comparison),
      );
    if (fit !== 'fits')
      stranded[fit === 'breaks' ? 'notUpdated' : 'doubtful'].push(
        ...untouchedCallersOf(before, after, comparison),
      );
    if (fit === 'breaks' && isCallable(after)) stranded.traces.push(...traceOfSignature(after, comparison));
  }
  const { broken, notUpdated, doubtful, traces } = stranded;
  return { broken: distinct(broken), notUpdated: distinct(notUpdated), doubtful: distinct(doubtful), traces };
}

/** Everything that still uses a name, a file, an address or a key that the change took away. */
export async function findLeftovers(
  {
    files,
    symbols,
    addresses,
    rename,
  }: { files: string[]; symbols: SymbolChange[]; addresses: AddressChange[]; rename: Rename },
  comparison: Comparison,
  source: { reader?: SourceReader; commit?: string; pace?: Pace },
): Promise<Leftovers> {
  const { old, current } = comparison;
  const {
    traces,
    notUpdated,
    doubtful,
    broken: orphans,
  } = await paced(source, () => strandedBy(symbols, comparison, rename));
  const earlier = files.filter((path) => old.snapshot.has(path));
  const gone = earlier.filter((path) => !current.snapshot.has(path));
  const names = new Set(gone.length > 0 ? [...current.snapshot.paths()].map(fileNameOf) : []);
  const imports = await paced(source, () => stepwise(earlier, (path) => brokenImportsOf(path, comparison)));
  const requests = await paced(source, () => stepwise(addresses, (change) => usesLeftBy(change, comparison)));
  const broken = distinct([...orphans, ...requests, ...imports]);
  const others = await paced(source, () => [
    ...stepwise(addresses, (change) => traceOfRoute(change, comparison)),
    ...stepwise(addresses, (change) => traceOfRouteName(change, comparison)),
    ...stepwise(earlier, (path) => tracesOfKeys(path, comparison)),
    ...stepwise(gone, (path) => traceOfFile(path, names, comparison)),
  ]);
  const { leftovers, unsearched } = await findTextLeftovers([...traces, ...others], comparison, source);
  const told = new Set([...broken, ...notUpdated, ...doubtful].map(lineKey));
  const alarms = ['high', 'medium', 'mention'];
  // In an import of several lines, a name stands below the line that is told.
  const isImported = ({ place: { path, line, note = '' }, label }: TextLeftover): boolean =>
    /^[\p{L}\p{N}_$\s,]+$/u.test(note) &&
    !placeAt(comparison, path, line).name &&
    imports.some((each) => each.path === path && each.line < line && each.note === `still imports ${label}`);
  const text = leftovers
    .filter((leftover) => !isImported(leftover))
    .sort((left, right) => alarms.indexOf(left.alarm) - alarms.indexOf(right.alarm))
    .filter(({ place }) => !told.has(lineKey(place)) && told.add(lineKey(place)));
  return { broken, notUpdated, doubtful, text, unsearched };
}
