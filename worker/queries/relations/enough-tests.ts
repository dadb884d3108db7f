// What much of a large repo uses is used by hundreds of test files, and reading them is most of the work of
// finding its impact. A reply names only the first few.
import { COMMON_NAME_FILES } from '../../graph/definers';
import type { Graph } from '../../graph/graph';
import { stepwise } from '../../graph/pace';
import { isTestFile } from '../describe';
import { paced } from '../paced';
import type { Answer } from '../place';
import { withMembers } from '../uses';
import type { CodeView } from '../view';
import { TEST_FILES } from './impact';
import { overflows, type Question, type Target } from './relation';

const TOKENS_PER_FILE_READ = 15;
const WIDENING = 3;

function testFilesNaming(graph: Graph, { symbols }: Target): string[] {
  const names = new Set(withMembers(graph, symbols).map(({ name }) => name));
  return [...new Set(stepwise([...names], (name) => graph.snapshot.using(name)))].filter(isTestFile).sort();
}

/** A reply shows at least as many places of each earlier section as it shows test files. */
function hasEnough(answer: Answer, budget: number): boolean {
  const sections = answer.filter((part) => typeof part !== 'string');
  const last = sections.findIndex(({ title }) => title === TEST_FILES);
  const count = sections[last]?.places.length ?? 0;
  return overflows(
    sections.slice(0, last + 1).flatMap(({ places }) => places.slice(0, count)),
    budget,
  );
}

/** What `find` answers from all other code, and from as many test files as it takes to fill the budget. */
export async function withEnoughTests(
  view: CodeView,
  { target, budget, isWanted }: Pick<Question, 'target' | 'budget' | 'isWanted'>,
  find: (view: CodeView) => Promise<Answer>,
): Promise<Answer> {
  const naming = await paced(view, () => testFilesNaming(view.graph, target));
  if (naming.length <= COMMON_NAME_FILES) return find(view);
  const findAmong = (isRead: (path: string) => boolean): Promise<Answer> => {
    const known = new Map<string, boolean>();
    const graph = view.graph.from((path) => {
      if (!known.has(path)) known.set(path, isRead(path) || !isTestFile(path));
      return known.get(path) === true;
    });
    return find({ ...view, graph });
  };
  const wanted = naming.filter(isWanted);
  for (let count = Math.ceil(budget / TOKENS_PER_FILE_READ); count < wanted.length; count *= WIDENING) {
    const read = new Set(wanted.slice(0, count));
    const answer = await findAmong((path) => read.has(path));
    if (view.pace?.isStopped) return answer;
    if (!hasEnough(answer, budget)) continue;
    return [...answer, `${wanted.length - count} more test files may use it, and are not counted.`];
  }
  return find(view);
}
