import { returnLast } from '../../callables';
import { instance, member } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { SyntaxNode } from '../../syntax';

// Calls that declare something: Ruby's own, and those of RSpec and Minitest.

/** Returns whether the call was read. If not, it is an ordinary one. */
type Macro = (call: SyntaxNode, args: SyntaxNode[], file: Extraction) => boolean;

function wordsOf(literal: SyntaxNode): string {
  return literal.text.replace(/^[:'"]|['"]$/g, '');
}

const requirement: Macro = (call, [path], file) => {
  if (path?.type !== 'string' || path.child('interpolation')) return false;
  file.import(`${call.text.startsWith('require_relative') ? './' : ''}${wordsOf(path)}`, '*', call);
  return true;
};

const mixin: Macro = (_, modules, file) => {
  if (!file.owner) {
    for (const module of modules) file.open(file.visit(module));
    return true;
  }
  const type = file.inType ? file.enclosingType : undefined;
  // The last one included is searched first.
  if (type)
    type.bases = [
      ...modules.filter(({ text }) => text !== 'self').map((each) => instance(file.visit(each))),
      ...(type.bases ?? []),
    ];
  return type !== undefined;
};

const attributes: Macro = (call, names, file) => {
  for (const name of names.filter(({ type }) => type === 'simple_symbol')) {
    const title = wordsOf(name);
    file.define({ kind: 'method', name, title, range: call, value: member(file.thisOf(), `@${title}`) });
  }
  return true;
};

/** What a concern's `class_methods` block defines belongs to the classes that include it. */
const classMethods: Macro = (call, _, file) => {
  const body = call.field('block')?.field('body');
  if (!file.inType || !body) return false;
  file.visitChildren(body);
  return true;
};

function testBlock(kind: 'suite' | 'test' | 'setup'): Macro {
  return (call, [first], file) => {
    const name = call.field('method');
    const block = call.field('block');
    const isTitled = first?.type === 'string' || (kind === 'suite' && first !== undefined);
    if (!name || !block || (kind === 'setup' ? file.owner?.definition.kind !== 'suite' : !isTitled))
      return false;
    const title = first ? wordsOf(first) : name.text;
    const parts = kind === 'setup' ? ({ kind: 'function', role: 'setup' } as const) : { kind };
    const declared = file.define({ ...parts, name, title, range: call });
    file.inside(declared, () => {
      if (first?.type === 'constant' || first?.type === 'scope_resolution')
        file.declare('described_class', file.visit(first));
      returnLast(block.field('body')?.children, file);
    });
    return true;
  };
}

function forNames(names: string, macro: Macro): [string, Macro][] {
  return names.split(' ').map((name) => [name, macro]);
}

export const MACROS = new Map<string, Macro>([
  ...forNames('require require_relative', requirement),
  ...forNames('include extend prepend', mixin),
  ...forNames('class_methods', classMethods),
  ...forNames('attr_reader attr_accessor', attributes),
  ...forNames('describe context', testBlock('suite')),
  ...forNames('it specify test should', testBlock('test')),
  ...forNames('before after setup let let! subject', testBlock('setup')),
]);
