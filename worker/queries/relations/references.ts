import type { ReferenceKind } from '../../core/facts';
import { stepwise } from '../../graph/pace';
import { type Use, useSection } from '../describe';
import { type Answer, placesIn } from '../place';
import { isAllSeen, unseenAnswer } from '../unseen';
import { callsOf, LINKS } from '../uses';
import type { Question } from './relation';

/** The lines that import a symbol by its name. */
function importsOf({ graph, target }: Question): Use[] {
  const [symbol] = target.symbols;
  if (target.isFile || !symbol || symbol.qualifiedName !== symbol.name) return [];
  return stepwise(graph.dependents(target.path), ({ path, symbols }) =>
    graph
      .importsOf(path)
      .filter(
        (edge) =>
          edge.names.includes(symbol.name) && (edge.target === target.path || symbols.includes(symbol.name)),
      )
      .map(({ line }) => ({ path, line })),
  );
}

export function references(question: Question): Answer {
  const { graph, target, unseen } = question;
  const isOutside = ({ path }: Use): boolean => !target.isFile || path !== target.path;
  graph.prepare(target.symbols);
  const mentions = stepwise(target.symbols, (symbol) => graph.references(symbol)).filter(isOutside);
  const ofKind = (wanted: ReferenceKind | 'link'): Use[] =>
    mentions
      .filter(({ kind, address }) => (address ? 'link' : kind) === wanted)
      .map(({ path, line, user, name }) => ({
        path,
        line,
        user,
        note: target.isFile ? `→ ${name}` : undefined,
      }));
  const { calls, possible: namesakes } = callsOf(graph, target.symbols);
  const possible = target.isFile || target.isRoute ? [] : namesakes;
  const sections = [
    useSection('writes', ofKind('write'), question),
    useSection('reads', ofKind('read'), question),
    useSection('calls', calls.filter(isOutside), question),
    useSection(LINKS, ofKind('link'), question),
    useSection('as a value', ofKind('value'), question),
    useSection('as a type', ofKind('type'), question),
    useSection('imports', importsOf(question), question),
  ];
  const none = isAllSeen(unseen) && possible.length === 0 ? 'No references' : 'No resolved references';
  const heading =
    placesIn(sections).length > 0 ? `references to ${target.label}` : `${none} to ${target.label}.`;
  return [
    heading,
    ...sections,
    useSection('possible, by name alone', possible, question),
    ...unseenAnswer(graph, unseen),
  ];
}
