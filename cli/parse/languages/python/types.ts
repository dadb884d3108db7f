import { builtin, type Draft, either, functionOf, instance, member } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { SyntaxNode } from '../../syntax';

export function lastName(node: SyntaxNode | undefined): string {
  return (node?.type === 'attribute' ? node.field('attribute') : node)?.text ?? '';
}

function named(node: SyntaxNode | undefined, file: Extraction): Draft {
  if (node?.type === 'identifier') return file.mention(node, file.lookup(node.text), 'type');
  if (node?.type !== 'attribute' && node?.type !== 'member_type') return file.visit(node);
  const owner = node.first?.type === 'type' ? node.first.first : node.first;
  return file.mention(node.last, member(named(owner, file), node.last?.text), 'type');
}

function applied(head: SyntaxNode | undefined, args: SyntaxNode[], file: Extraction): Draft {
  const name = lastName(head);
  if (name === 'Literal') return undefined;
  if (name === 'Annotated') return [typeOf(args[0], file), ...file.visitAll(args.slice(1))][0];
  const types = args.map((argument) => typeOf(argument, file));
  if (name === 'Union') return either(types);
  if (name === 'Tuple') return builtin('tuple', ...types);
  if (name === 'Callable') return functionOf(types[1]);
  return instance(named(head, file), types);
}

/** A value of the type that an annotation names. */
export function typeOf(node: SyntaxNode | undefined, file: Extraction): Draft {
  switch (node?.type) {
    case 'type':
    case 'parenthesized_expression':
    case 'expression_statement':
      return typeOf(node.first, file);
    case 'identifier':
    case 'attribute':
    case 'member_type':
      return lastName(node) === 'Self' ? file.thisOf() : instance(named(node, file));
    case 'generic_type':
      return applied(node.first, node.last?.children ?? [], file);
    case 'subscript':
      return applied(node.field('value'), node.fields('subscript'), file);
    case 'union_type':
    case 'binary_operator':
    case 'tuple':
    case 'list':
      return either(node.children.map((option) => typeOf(option, file)));
    case 'string': {
      // A forward reference. Anything but a type's syntax is a literal, and stays here.
      const content = node.child('string_content');
      const isType = content && /^[A-Za-z_][\w.]{0,60}(?:[[ |][\w.[\], |]*)?$/.test(content.text);
      return isType ? typeOf(file.reparse(content).first, file) : undefined;
    }
    default:
      return file.visit(node);
  }
}
