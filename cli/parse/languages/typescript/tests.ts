import type { DefinitionKind } from '../../../../worker/core/facts';
import type { Extraction } from '../../extraction';
import type { SyntaxNode } from '../../syntax';
import { readFunction } from './functions';
import { FUNCTION_VALUES, stringValue } from './names';

const BLOCKS: [callee: RegExp, kind: DefinitionKind][] = [
  [/^(?:test\.)?(?:before|after)(?:Each|All)?$/, 'function'],
  [/^(?:test\.)?(?:[fx]?describe|suite|context)(?:\.\w+)*$/, 'suite'],
  [
    /^(?:[fx]?it|x?test|specify|Deno\.test)(?:\.(?:only|skip|each|for|concurrent|serial|failing|fails|skipIf|runIf))*$/,
    'test',
  ],
];

/** Defines a call of `it`, `describe`, `beforeEach` or their kin. Returns false for any other call. */
export function testBlock(node: SyntaxNode, file: Extraction): boolean {
  const args = node.field('arguments')?.children ?? [];
  const body =
    node.parent?.type === 'expression_statement' && args.find(({ type }) => FUNCTION_VALUES.has(type));
  const outer = node.field('function');
  // `it.each(table)(title, body)` is two calls.
  const name = outer?.type === 'call_expression' ? outer.field('function') : outer;
  const kind = body && name && BLOCKS.find(([callee]) => callee.test(name.text))?.[1];
  const label = args[0];
  if (!body || !name || !kind || !label) return false;
  const isText = label.type === 'string' || label.type === 'template_string';
  const title = isText
    ? stringValue(label).replace(/\s+/g, ' ')
    : label.type === 'identifier'
      ? label.text
      : name.text;
  const declared = file.define({
    kind,
    name,
    title,
    range: node,
    unbound: true,
    role: kind === 'function' ? 'setup' : undefined,
  });
  file.inside(declared, () =>
    file.visitAll(
      [outer?.field('arguments'), ...args].filter(
        (part) => part !== undefined && part !== body,
      ) as SyntaxNode[],
    ),
  );
  readFunction(body, file, declared);
  declared.value = undefined;
  return true;
}
