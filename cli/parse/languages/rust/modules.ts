import { type Draft, member, record, THIS_FILE } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rule, Rules } from '../../language';
import type { SyntaxNode } from '../../syntax';
import { attributed, attributesOf } from './attributes';
import { OUTER_MODULE, OWN_MODULE, pathOf } from './types';

/** Binds a module apart from a function of its name. */
function moduleMark(name: string): string {
  return `[mod ${name}]`;
}

interface Prefix {
  value: Draft;
  /** As written, for the file's list of imports. */
  text: string;
}

/** The first segment of a `use`. It can't mean what the same `use` binds, as in `use parse::parse`. */
function rootOf(name: SyntaxNode, file: Extraction): Draft {
  if (file.isBound(moduleMark(name.text))) return file.lookup(moduleMark(name.text));
  const rebinds =
    name.parent?.field('name')?.text === name.text ||
    name.parent?.field('list')?.children.some(({ text }) => text === name.text);
  return rebinds ? ['name', name.text, ''] : file.lookup(name.text, true);
}

/** Continues a `use` path. Its segments are not references, since nothing is used yet. */
function extended(
  prefix: Prefix | undefined,
  node: SyntaxNode | undefined,
  file: Extraction,
): Prefix | undefined {
  if (!node) return prefix;
  if (node.type === 'scoped_identifier')
    return extended(extended(prefix, node.field('path'), file), node.field('name'), file);
  if (!prefix)
    return { value: node.type === 'identifier' ? rootOf(node, file) : pathOf(node, file), text: node.text };
  if (node.type === 'self') return prefix;
  const text = `${prefix.text}::${node.text}`;
  const isLast = node.fieldName !== 'path' && node.parent?.fieldName !== 'path';
  if (node.type === 'super')
    return { value: file.import(file.isBound(OUTER_MODULE) ? 'super' : text, '*', node), text };
  const isOwnModule =
    /^(self|crate)$/.test(prefix.text) && !file.owner && file.isBound(moduleMark(node.text));
  const value = member(prefix.value, node.text);
  // In `pub use self::serve::serve` the path can't wait for the export that it defines.
  return { value: isOwnModule && !isLast ? file.lookup(moduleMark(node.text)) : value, text };
}

/** Lists a `use` among the file's imports, unless it stays within the file. */
function listImport(path: string, at: SyntaxNode, file: Extraction): void {
  const [first = '', ...rest] = path.split('::');
  const isLocal =
    first === 'self' || /^[A-Z]/.test(first) || (first === 'super' && file.isBound(OUTER_MODULE));
  const name = rest.pop() ?? '*';
  if (!isLocal)
    file.import([file.isBound(moduleMark(first)) ? `self::${first}` : first, ...rest].join('::'), name, at);
}

function use(node: SyntaxNode | undefined, prefix: Prefix | undefined, file: Extraction): void {
  if (!node) return;
  if (node.type === 'use_list' || node.type === 'scoped_use_list') {
    const inner = extended(prefix, node.field('path'), file);
    for (const item of (node.field('list') ?? node).children) use(item, inner, file);
    return;
  }
  const isGlob = node.type === 'use_wildcard';
  const path = extended(
    prefix,
    isGlob ? node.first : node.type === 'use_as_clause' ? node.field('path') : node,
    file,
  );
  if (!path) return;
  listImport(isGlob ? `${path.text}::*` : path.text, node, file);
  const name = node.field('alias')?.text ?? path.text.split('::').at(-1) ?? '';
  if (!isGlob) {
    // `pub use other_crate;` passes a crate on under its own name.
    if (name !== path.text) file.declare(name, path.value);
    else if (!file.owner && !file.isBound(name)) file.export(name, ['name', name, '']);
    return;
  }
  file.open(path.value);
  if (!file.owner) file.reexport(path.value);
  else if (file.owner.definition.kind === 'module')
    file.owner.bases = [...(file.owner.bases ?? []), path.value];
}

const moduleItem: Rule = (node, file) => {
  const [name, body] = [node.field('name'), node.field('body')];
  if (!name) return;
  if (!body) {
    const path = attributesOf(node)
      .map(({ text }) => /^#\[path\s*=\s*"(.+\.rs)"/.exec(text)?.[1])
      .find(Boolean);
    const inline = file.owner?.definition.kind === 'module' ? `${file.owner.definition.name}/` : '';
    const module = file.import(path ?? `./${inline}${name.text}`, '*', node);
    file.declare(name.text, module);
    file.bind(moduleMark(name.text), module);
    return;
  }
  const outer = file.isBound(OWN_MODULE) ? file.lookup(OWN_MODULE) : THIS_FILE;
  const declared = file.define({ kind: 'module', name, ...attributed(node) });
  file.inside(declared, () => {
    file.bind(OWN_MODULE, declared.draft);
    file.bind(OUTER_MODULE, outer);
    file.visitChildren(body);
    declared.value = record(
      file.declarations().filter(([key]) => !file.memberOf(declared, key) && !key.startsWith('[')),
    );
  });
};

export const moduleRules: Rules = {
  source_file(node, file) {
    // A `use` may come before the `mod` that it names.
    const isFileModule = (item: SyntaxNode): boolean => item.type === 'mod_item' && !item.field('body');
    file.visitAll([
      ...node.children.filter(isFileModule),
      ...node.children.filter((item) => !isFileModule(item)),
    ]);
  },
  use_declaration: (node, file) => use(node.field('argument'), undefined, file),
  mod_item: moduleItem,
  extern_crate_declaration(node, file) {
    const name = node.field('name')?.text ?? '';
    file.declare(node.field('alias')?.text ?? name, file.import(name, '*', node));
  },
};
