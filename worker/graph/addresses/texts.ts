import { HOLE, type Text } from '../../core/address-facts';
import type { ExpressionId } from '../../core/facts';
import { finalName } from '../names';
import { mentionTarget } from '../resolve/calls';
import type { Resolver } from '../resolve/resolver';
import type { SymbolId } from '../resolve/values';

const LONGEST_TEXT = 1000;

function symbolAt(resolver: Resolver, path: string, id: ExpressionId): SymbolId | undefined {
  const target = mentionTarget(resolver, resolver.evaluate(path, id), false);
  return typeof target === 'object' ? target : undefined;
}

function heldBy(resolver: Resolver, symbol: SymbolId | undefined, wanted: string): string | undefined {
  if (!symbol) return undefined;
  const { path, index } = symbol;
  const held = resolver.reader.facts(path)?.texts?.find(([at, key]) => at === index && key === wanted);
  return held && resolver.once(`text ${index} ${wanted} ${path}`, () => wholeText(resolver, path, held[2]));
}

function textAt(resolver: Resolver, path: string, id: ExpressionId): string | undefined {
  const expression = resolver.reader.facts(path)?.expressions[id];
  const entry =
    expression?.[0] === 'member'
      ? heldBy(resolver, symbolAt(resolver, path, expression[1]), expression[2])
      : undefined;
  return entry ?? heldBy(resolver, symbolAt(resolver, path, id), '');
}

/** A path with the constants of other files filled in, and a hole for whatever else it names. */
export function wholeText(resolver: Resolver | undefined, path: string, text: Text): string {
  return text
    .map((piece) =>
      typeof piece === 'string' ? piece : ((resolver && textAt(resolver, path, piece)) ?? HOLE),
    )
    .join('')
    .slice(0, LONGEST_TEXT);
}

/** The name of a job, an event or a template. A constant from another file goes by its own name. */
export function wholeName(resolver: Resolver | undefined, path: string, text: Text): string {
  const [only] = text;
  const facts = resolver?.reader.facts(path);
  const name = wholeText(resolver, path, text);
  return name === HOLE && facts && typeof only === 'number' ? (finalName(facts, only) ?? name) : name;
}
