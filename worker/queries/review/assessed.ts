import { roleOf } from '../../core/file-roles';
import { fileNameOf } from '../../core/nearness';
import { suffixOf, usageOf } from '../../core/word-search';
import type { Graph } from '../../graph/graph';
import type { Place } from '../place';
import { isInSchema } from '../schemas';
import { isResolved } from '../text-net';
import type { Comparison } from './comparison';
import { isTranslation } from './key-traces';
import type { Leftovers } from './leftovers';
import { type SymbolChange, subjectOf } from './symbol-diff';
import { findUnreadPrefixEdits } from './unread-prefixes';

/** They can't break a program by themselves: prose, images, fonts, sounds and lockfiles. */
const HARMLESS =
  /\.(png|jpe?g|gif|webp|avif|ico|bmp|svg|pdf|woff2?|[ot]tf|eot|mp[34]|wav|ogg|webm|lockb?|snap|pot?|xliff?|rdoc|pod|org)$|(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum|packages\.lock\.json|Package\.resolved|AUTHORS|CONTRIBUTORS|LICEN[CS]E[\w-]*|\.gitignore|\.gitkeep|\.keep|\.editorconfig|\.mailmap)$/i;
/** Text files that a build reads. */
const BUILD_TEXT = /(^|\/)(CMakeLists|(requirements|constraints)[\w.-]*|requirements\/[\w.-]+)\.txt$/;

export function isHarmless(path: string): boolean {
  return HARMLESS.test(path) || (roleOf(fileNameOf(path)) === 'docs' && !BUILD_TEXT.test(path));
}

/** Whether a file's symbols are compared. Generated code among the sources, such as a schema's dump, has users too. */
export function holdsCode(path: string, graph: Graph): boolean {
  const { nature, language = '' } = graph.snapshot.facts(path) ?? {};
  if (nature && nature !== 'generated') return false;
  const role = roleOf(path, { language });
  return ['source', 'example', 'test'].includes(role) || (role === 'data' && usageOf(path) === 'code');
}

/** Why a changed file's effects are not known. Nothing if they were looked for. */
function blindSpotOf(path: string, { old, current, diffs }: Comparison): string | undefined {
  if (isHarmless(path) || isTranslation(path)) return undefined;
  const graph = current.snapshot.has(path) ? current : old;
  const facts = graph.snapshot.facts(path);
  const role = roleOf(path, facts);
  if (['generated', 'vendored', 'binary'].includes(role) && !holdsCode(path, graph)) return role;
  if (graph === current && facts?.brokenAt) return `does not parse at line ${facts.brokenAt}`;
  const wasSound = old.snapshot.has(path) && !old.snapshot.facts(path)?.hasSyntaxError;
  if (wasSound && facts?.hasSyntaxError) return 'no longer parses';
  const [first] = graph.symbolsIn(path);
  // What a statement of SQL does to the data is not in its outline.
  const isSchema = first && isInSchema(graph, first) && suffixOf(path) !== '.sql';
  if (!isResolved(graph, path) && !isSchema)
    return role === 'data' && first?.kind === 'key' ? 'settings' : 'no rules for its kind';
  const isEdited = old.snapshot.has(path) && current.snapshot.has(path);
  return isEdited && !diffs.has(path) ? 'its lines could not be compared' : undefined;
}

/** The changed files whose effects are not known, each with the reason. */
export function findUnassessed(
  changed: string[],
  comparison: Comparison,
  unfollowed: SymbolChange[],
  { unsearched }: Leftovers,
): Place[] {
  const reasons = new Map<string, string>([
    ...unsearched.map(
      ({ path }) => [path, 'the uses of a name that it lost could not all be found'] as const,
    ),
    ...findUnreadPrefixEdits(
      changed.filter((path) => isResolved(comparison.current, path) && roleOf(path) !== 'test'),
      comparison,
    ).map((path) => [path, 'it may move routes whose prefix could not be read'] as const),
    ...unfollowed.map((entry) => [subjectOf(entry).path, 'past the limit on symbols'] as const),
  ]);
  return changed.flatMap((path) => {
    const note = blindSpotOf(path, comparison) ?? reasons.get(path);
    return note ? { path, line: 0, name: '', note } : [];
  });
}
