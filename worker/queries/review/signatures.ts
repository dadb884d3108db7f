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
  // A comma inside a type or a default value doesn't separate parameters.
  const flat = added.replace(/\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\}|<[^<>]*>/g, '');
  return flat.split(',').filter(Boolean);
}

/** Whether every call that was valid for the old signature is sure to be valid for the new one. */
export function takesOldCalls(before: CodeSymbol, after: CodeSymbol): boolean {
  // Changing a type's bases or type parameters breaks no caller. Changing a constructor in its header can.
  const called = (symbol: CodeSymbol): string =>
    TYPES.has(symbol.kind) ? (/\(.*\)/.exec(shapeOf(symbol))?.[0] ?? '') : shapeOf(symbol);
  const [old, current] = [called(before), called(after)];
  return old === current || (appended(old, current)?.every((parameter) => OPTIONAL.test(parameter)) ?? false);
}
