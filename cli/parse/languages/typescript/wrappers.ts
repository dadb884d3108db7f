import { type Draft, functionOf, member } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { SyntaxNode } from '../../syntax';
import { FUNCTION_VALUES, keyOf, stringValue, unwrapped } from './names';

// A wrapper stands for what it wraps.

const WRAPPER = /^(?:memo|forwardRef|observer|connect|styled|markRaw|with[A-Z]\w*)$/;
const LOADER = /^(?:lazy\w*|dynamic|loadable|defineAsyncComponent)$/;

/** The function's own name in `memo`, `React.memo` and `connect(…)`. */
function wrapperName(callee: SyntaxNode | undefined): string {
  if (callee?.type === 'call_expression') return wrapperName(callee.field('function'));
  const name = callee?.field('property') ?? callee;
  return name?.type.endsWith('identifier') ? name.text : '';
}

function bodyOf(node: SyntaxNode | undefined): SyntaxNode | undefined {
  return node?.type === 'arrow_function' ? unwrapped(node.field('body')) : undefined;
}

/** What `() => import('./x')` loads, with or without a `.then((x) => x.Name)`. */
export function loadedBy(loader: SyntaxNode | undefined, file: Extraction): Draft {
  const body = bodyOf(loader);
  const callee = body?.field('function');
  const isPicked = callee?.field('property')?.text === 'then';
  const load = isPicked ? callee.field('object') : body;
  const from = load?.field('arguments')?.first;
  if (load?.field('function')?.type !== 'import' || from?.type !== 'string') return undefined;
  if (!isPicked) return file.import(stringValue(from), 'default', from);
  const picked = bodyOf(body?.field('arguments')?.first);
  const name = (picked?.type === 'object' ? picked.first?.field('value') : picked)?.field('property');
  return name && file.mention(name, member(file.import(stringValue(from), '*', from), keyOf(name)));
}

/** The component that a call wraps or loads late. The call has been visited. */
export function wrappedBy(call: SyntaxNode | undefined, file: Extraction): Draft {
  const name = wrapperName(call?.field('function'));
  const inner = unwrapped(call?.field('arguments')?.first);
  if (LOADER.test(name)) return loadedBy(inner, file);
  if (!WRAPPER.test(name)) return undefined;
  // Only a component has a capital and a small letter, which tells it from a wrapper's settings.
  if (inner?.type === 'identifier')
    return /^[A-Z]\w*[a-z]/.test(inner.text) ? file.lookup(inner.text) : undefined;
  return inner?.type === 'call_expression' ? wrappedBy(inner, file) : undefined;
}

/** A component that is written inside `memo` or `forwardRef`, as a function of its props. */
export function writtenInside(call: SyntaxNode, file: Extraction): Draft {
  const name = wrapperName(call.field('function'));
  const inner = unwrapped(call.field('arguments')?.first);
  if ((name !== 'memo' && name !== 'forwardRef') || !FUNCTION_VALUES.has(inner?.type)) return undefined;
  const props =
    call.field('type_arguments')?.children[name === 'memo' ? 0 : 1] ??
    inner?.field('parameters')?.first?.field('type');
  return props && functionOf(undefined, [file.visit(props)]);
}
