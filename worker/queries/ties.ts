import type { Tie, Untied, Whereabouts } from '../core/ties';
import { mentionsIn, readMentions } from '../graph/mentions';
import { tiesFor, whereaboutsOf } from '../graph/ties';
import type { CodeView } from './view';

/** The ties of a text, and what it names as code that could not be tied. */
export function tiesOfText(
  { graph }: CodeView,
  { text }: { text: string },
): { ties: (Tie & { offset: number })[]; untied: Untied[] } {
  const { mentions, untied } = readMentions(graph, text);
  return { ties: tiesFor(graph, mentions), untied };
}

/** The names under which memories know the symbols that a text names, where those have been renamed since. */
export async function findFormerNames(view: CodeView, { text }: { text: string }): Promise<string[]> {
  const symbols = mentionsIn(view.graph, text).flatMap(({ symbol }) => symbol ?? []);
  const shapes = symbols.flatMap(({ shape }) => shape ?? []);
  if (shapes.length === 0) return [];
  const renamed = (await view.tiesNear([], shapes)).filter((tie) => {
    const now = whereaboutsOf(view.graph, tie);
    const isNamed = symbols.some(
      ({ path, qualifiedName }) => path === now.path && qualifiedName === now.name,
    );
    return isNamed && now.name !== tie.name;
  });
  return [...new Set(renamed.flatMap(({ anchor }) => anchor ?? []))];
}

export function whereabouts({ graph }: CodeView, { ties }: { ties: Tie[] }): Whereabouts[] {
  return ties.map((tie) => whereaboutsOf(graph, tie));
}
