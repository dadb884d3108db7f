import { ELEMENT } from '../../../../worker/core/facts';
import { type Draft, either, instance, member } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { Rules } from '../../language';
import { forTypes } from '../../rules';
import type { SyntaxNode } from '../../syntax';
import { pathOf } from './types';

const UNWRAPPED: Record<string, string> = { Some: '[try]', Ok: '[try]', Err: '[error]' };

/** A tuple's item, or a tuple struct's field. */
export function positional(value: Draft, position: number | string): Draft {
  return either([member(value, String(position)), member(value, `_${position}`)]);
}

/** What holds the fields that a pattern such as `Kind::Name(…)` or `Point { … }` takes apart. */
function fieldsOf(path: SyntaxNode | undefined, value: Draft, file: Extraction): Draft {
  const named = instance(pathOf(path, file, 'read'));
  const variant = `[${(path?.field('name') ?? path)?.text}]`;
  return ['within', value, variant, ['within', named, variant, named]];
}

/** Gives each name of a pattern its part of `value`. */
export function bindPattern(pattern: SyntaxNode | undefined, value: Draft, file: Extraction): void {
  const parts = pattern?.children.filter(({ fieldName }) => fieldName !== 'type') ?? [];
  switch (pattern?.type) {
    case 'identifier':
    case 'shorthand_field_identifier':
      if (/^[A-Z]/.test(pattern.text)) file.visit(pattern);
      else file.bind(pattern.text, value);
      break;
    case 'scoped_identifier':
      file.visit(pattern);
      break;
    case 'tuple_pattern':
      for (const [at, part] of parts.entries())
        bindPattern(part, member(value, String(itemPosition(pattern, part, at))), file);
      break;
    case 'tuple_struct_pattern': {
      const path = pattern.field('type');
      const unwrapped =
        Object.hasOwn(UNWRAPPED, path?.text ?? '') && member(value, UNWRAPPED[path?.text ?? '']);
      const fields = unwrapped === false ? fieldsOf(path, value, file) : undefined;
      for (const [at, part] of parts.entries())
        bindPattern(part, unwrapped || member(fields, `_${itemPosition(pattern, part, at)}`), file);
      break;
    }
    case 'struct_pattern': {
      const fields = fieldsOf(pattern.field('type'), value, file);
      for (const part of pattern.childrenOf('field_pattern')) {
        const name = part.field('name');
        bindPattern(part.field('pattern') ?? name, file.mention(name, member(fields, name?.text)), file);
      }
      break;
    }
    case 'slice_pattern':
      for (const part of parts) bindPattern(part, member(value, ELEMENT), file);
      break;
    default:
      for (const part of parts) if (part.fieldName !== 'condition') bindPattern(part, value, file);
  }
}

/** `_` is a bare token, so the items before one are counted in the text. */
function itemPosition(pattern: SyntaxNode, item: SyntaxNode, namedBefore: number): number {
  if (!pattern.has('_')) return namedBefore;
  return namedBefore + (pattern.source.text.slice(pattern.start, item.start).match(/\b_\s*,/g)?.length ?? 0);
}

export const patternRules: Rules = {
  ...forTypes('let_declaration let_condition', (node, file) => {
    const type = file.visit(node.field('type'));
    const value = file.visit(node.field('value'), type);
    file.visit(node.field('alternative'));
    bindPattern(node.field('pattern'), type ?? value, file);
  }),
  for_expression(node, file) {
    const items = file.visit(node.field('value'));
    file.scoped(() => {
      bindPattern(node.field('pattern'), member(items, ELEMENT), file);
      file.visit(node.field('body'));
    });
  },
  match_expression(node, file, expected) {
    const subject = file.visit(node.field('value'));
    const arms = (node.field('body')?.childrenOf('match_arm') ?? []).map((arm) =>
      file.scoped(() => {
        bindPattern(arm.field('pattern'), subject, file);
        file.visit(arm.field('pattern')?.field('condition'));
        return file.visit(arm.field('value'), expected);
      }),
    );
    return either(arms);
  },
};
