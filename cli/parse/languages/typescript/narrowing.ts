import { instance } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { SyntaxNode } from '../../syntax';
import { unwrapped } from './names';

const MOST_TERMS = 8;

/** Binds the variables that `condition` tests with `instanceof`, as they are when it has come out as `holds`. */
export function narrow(condition: SyntaxNode | undefined, file: Extraction, holds = true, depth = 0): void {
  if (depth > MOST_TERMS) return;
  const test = unwrapped(condition);
  const [left, right] = [test?.field('left'), test?.field('right')];
  const operator = test?.field('operator')?.type;
  if (operator === '!') narrow(test?.field('argument'), file, !holds, depth + 1);
  if (operator === (holds ? '&&' : '||'))
    for (const side of [left, right]) narrow(side, file, holds, depth + 1);
  if (operator === 'instanceof' && holds && left?.type === 'identifier' && right?.type === 'identifier') {
    file.bind(left.text, instance(file.lookup(right.text)));
  }
}

/** Reads the code that runs when `condition` is true. */
export function narrowed<Result>(
  condition: SyntaxNode | undefined,
  file: Extraction,
  read: () => Result,
): Result {
  return file.scoped(() => {
    narrow(condition, file);
    return read();
  });
}
