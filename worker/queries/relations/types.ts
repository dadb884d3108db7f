import type { CodeSymbol } from '../../graph/graph';
import { stepwise } from '../../graph/pace';
import { definitionPlace, inFileOrder, shortSignature } from '../describe';
import type { Answer, Section } from '../place';
import { implementationsOf } from '../same-symbol';
import { keyOf } from '../uses';
import { orElse, type Question, titleAt, walk } from './relation';

function hierarchy(question: Question, title: string, onward: (symbol: CodeSymbol) => CodeSymbol[]): Answer {
  const { target, depth, detail } = question;
  const listed = new Set<string>();
  const { levels, notes } = walk<Section>(target.symbols, depth, (symbols, level) => {
    const found = stepwise(symbols, (from) => onward(from).map((symbol) => ({ ...symbol, from }))).filter(
      (symbol) => !listed.has(keyOf(symbol)) && listed.add(keyOf(symbol)),
    );
    const places = inFileOrder(found, question).map((symbol) =>
      definitionPlace(symbol, detail, level > 1 || target.isFile ? `via ${symbol.from.name}` : undefined),
    );
    return { found: { title: titleAt(level, `${title} of ${target.label}`), places }, next: found };
  });
  return [...levels, ...notes];
}

/** For a method, those that override it. */
export function subtypes(question: Question): Answer {
  const { graph, target } = question;
  const below = (symbol: CodeSymbol): CodeSymbol[] =>
    symbol.kind === 'method' ? implementationsOf(graph, symbol) : graph.subtypes(symbol);
  return orElse(`No subtypes of ${target.label}.`, hierarchy(question, 'subtypes', below));
}

/** For a method, those that it overrides. */
export function supertypes(question: Question): Answer {
  const { graph, target } = question;
  const above = (symbol: CodeSymbol): CodeSymbol[] =>
    symbol.kind === 'method' ? graph.overridden(symbol) : graph.supertypes(symbol);
  // The signature shows a base from outside the repo.
  const [symbol] = target.isFile ? [] : target.symbols;
  const declared = symbol ? ` It is declared as: ${shortSignature(symbol)}` : '';
  return orElse(
    `No supertypes of ${target.label} in the repo.${declared}`,
    hierarchy(question, 'supertypes', above),
  );
}
