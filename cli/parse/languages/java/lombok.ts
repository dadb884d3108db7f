import { instance } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Declared } from '../../findings';
import type { SyntaxNode } from '../../syntax';

function marksOf(node: SyntaxNode): string {
  const marks = node.child('modifiers')?.children.filter(({ text }) => !text.includes('AccessLevel.NONE'));
  return (marks ?? []).map((mark) => mark.field('name')?.text.split('.').at(-1)).join(' ');
}

function defineBuilder(
  name: SyntaxNode,
  type: Declared,
  fields: [SyntaxNode, Declared][],
  file: Extraction,
): void {
  const parent = file.define({
    kind: 'class',
    name,
    title: `${name.text}Builder`,
    range: name,
    parent: type,
  });
  const value = instance(parent.draft);
  for (const [field, { value: held }] of fields)
    file.define({ kind: 'method', name: field, range: field, parent, value, parameters: [held] });
  file.define({ kind: 'method', name, title: 'build', range: name, parent, value: instance(type.draft) });
  file.define({ kind: 'method', name, title: 'builder', range: name, parent: type, value, isStatic: true });
}

/** Defines the getters, setters and builder that Lombok writes for a class whose body has been read. */
export function defineLombokMembers(node: SyntaxNode, type: Declared, file: Extraction): void {
  if (!node.source.text.includes('lombok')) return;
  const fields: [SyntaxNode, Declared][] = [];
  for (const range of node.field('body')?.childrenOf('field_declaration') ?? []) {
    const modifiers = range.child('modifiers');
    const isStatic = modifiers?.has('static');
    // On a field, `@Value` is Spring's.
    const marks = `${isStatic ? '' : marksOf(node)} ${marksOf(range).replace('Value', '')}`;
    for (const name of range.fields('declarator').flatMap((declarator) => declarator.field('name') ?? [])) {
      const field = file.memberOf(type, name.text);
      if (!field) continue;
      if (!isStatic) fields.push([name, field]);
      const isFlag = range.field('type')?.text === 'boolean';
      const stem = (isFlag ? name.text.replace(/^is(?=[A-Z])/, '') : name.text).replace(/^./, (first) =>
        first.toUpperCase(),
      );
      const accessor = (title: string, kind: 'read' | 'write'): void => {
        if (file.memberOf(type, title)) return;
        const typing = kind === 'read' ? { value: field.value } : { parameters: [field.value] };
        const declared = file.define({
          kind: 'method',
          name,
          title,
          range,
          parent: type,
          isStatic,
          ...typing,
        });
        file.inside(declared, () => void file.mention(name, field.draft, kind));
      };
      if (/\b(?:Getter|Data|Value)\b/.test(marks)) accessor(`${isFlag ? 'is' : 'get'}${stem}`, 'read');
      if (/\b(?:Setter|Data)\b/.test(marks) && !modifiers?.has('final')) accessor(`set${stem}`, 'write');
    }
  }
  const name = node.field('name');
  if (name && /\bBuilder\b/.test(marksOf(node)) && !file.memberOf(type, `${name.text}Builder`))
    defineBuilder(name, type, fields, file);
}
