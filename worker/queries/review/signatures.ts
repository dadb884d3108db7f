import type { CodeSymbol } from '../../graph/graph';

const TYPES = new Set(['class', 'interface', 'enum']);
/** A parameter with a default, one marked as optional, or one that takes the rest. */
const OPTIONAL = /=(?!>)|^\w+\?(:|$)|^\*|\.\.\./;

/** Formatting a parameter list over several lines leaves the signature as it was. */
export function shapeOf({ signature }: CodeSymbol): string {
  return signature.replace(/\s+/g, '').replace(/,(?=[)>\]}])/g, '');
}

/** The parameters that `after` has at the end of its list, if that is all that tells it from `before`. */
function appended(before: string, after: string): string[] | undefined {
  let shared = 0;
  while (shared < before.length && before[shared] === after[shared]) shared += 1;
  const ending = before.slice(shared);
  const added = after.slice(shared, after.length - ending.length);
  const isAppended = ending.startsWith(')') && after.endsWith(ending);
  if (!isAppended || !(added.startsWith(',') || before[shared - 1] === '(')) return undefined;
  // The commas in a type or a default value part no parameters.
  const flat = added.replace(/\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\}|<[^<>]*>/g, '');
  return flat.split(',').filter(Boolean);
}

/** Whether the calls that fitted a signature surely still do. */
export function takesOldCalls(before: CodeSymbol, after: CodeSymbol): boolean {
  // A type's bases and type parameters are nothing to its callers. Only a constructor in its head is.
  const called = (symbol: CodeSymbol): string =>
    TYPES.has(symbol.kind) ? (/\(.*\)/.exec(shapeOf(symbol))?.[0] ?? '') : shapeOf(symbol);
  const [old, current] = [called(before), called(after)];
  return old === current || (appended(old, current)?.every((parameter) => OPTIONAL.test(parameter)) ?? false);
}
