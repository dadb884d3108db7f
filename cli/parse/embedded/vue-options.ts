import { pascalCase } from '../../../worker/core/casing';
import { type Draft, either, record, resultOf } from '../drafts';
import type { Extraction } from '../extraction';
import { readFunction } from '../languages/typescript/functions';
import { FUNCTION_VALUES, keyOf, unwrapped } from '../languages/typescript/names';
import { loadedBy } from '../languages/typescript/wrappers';
import type { SyntaxNode } from '../syntax';

// A Vue component that is written as an object of options.

const SELF = '[component]';
/** Options whose result has members of the component. */
const STATE = /^(?:setup|data|asyncData)$/;

function nameOf(part: SyntaxNode): SyntaxNode {
  return part.field('key') ?? part.field('name') ?? part;
}

function functionOf(part: SyntaxNode): SyntaxNode | undefined {
  const value = part.field('value');
  if (part.type === 'method_definition') return part;
  return FUNCTION_VALUES.has(value?.type) ? value : undefined;
}

function defineMember(part: SyntaxNode, kind: 'method' | 'field', file: Extraction): Draft {
  const callable = functionOf(part);
  const name = nameOf(part);
  if (!callable || !keyOf(name)) return file.visit(part.field('value') ?? part);
  const body = callable.field('body');
  const declared = file.define({ kind, name, title: keyOf(name), range: part, body, unbound: true });
  readFunction(callable, file, declared, { self: file.lookup(SELF) });
  return declared.draft;
}

/** Reads one option, and returns what holds the members that it gives the component. */
function readOption(part: SyntaxNode, file: Extraction): Draft {
  const option = keyOf(nameOf(part));
  const value = part.field('value');
  if (functionOf(part)) {
    const hook = defineMember(part, 'method', file);
    // Vue calls it for the component.
    file.call(nameOf(part), hook);
    return STATE.test(option) ? resultOf(hook) : undefined;
  }
  const entries = value?.type === 'object' ? value.children : [];
  if (option === 'components' && entries.length > 0) {
    for (const entry of entries) {
      const component = file.visit(entry.field('value') ?? entry);
      const loaded = loadedBy(entry.field('value'), file) ?? component;
      file.declare(`<${pascalCase(keyOf(nameOf(entry)))}>`, loaded);
    }
    return undefined;
  }
  if (!/^(?:methods|computed|watch)$/.test(option) || entries.length === 0)
    return void file.visit(value ?? part);
  const kind = option === 'computed' ? 'field' : 'method';
  const members = record(entries.map((entry) => [keyOf(nameOf(entry)), defineMember(entry, kind, file)]));
  return option === 'watch' ? undefined : members;
}

/** Reads a script's default export, and returns the component's `this`. */
export function readOptions(exported: SyntaxNode | undefined, file: Extraction): Draft {
  const value = unwrapped(exported);
  const options = value?.type === 'call_expression' ? value.field('arguments')?.first : value;
  if (options?.type !== 'object') {
    const written = file.visit(exported);
    return value?.type.startsWith('class') ? ['instance', written] : undefined;
  }
  const self = either(options.children.map((part) => readOption(part, file)));
  file.bind(SELF, self, 'hoisted');
  return self;
}
