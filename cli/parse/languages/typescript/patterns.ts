import { ELEMENT } from '../../../../worker/core/facts';
import { type Draft, either, member } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { SyntaxNode } from '../../syntax';
import { keyOf } from './names';

/** Gives each name of a pattern its part of `value`. */
export function destructure(
  pattern: SyntaxNode | undefined,
  value: Draft,
  file: Extraction,
  bind: (name: SyntaxNode, value: Draft) => void = (name, part) => file.bind(name.text, part, 'hoisted'),
): void {
  const inner = (part: SyntaxNode | undefined, content: Draft): void =>
    destructure(part, content, file, bind);
  switch (pattern?.type) {
    case 'identifier':
    case 'this':
    case 'shorthand_property_identifier_pattern':
      bind(pattern, value);
      break;
    case 'assignment_pattern':
    case 'object_assignment_pattern':
      inner(pattern.field('left'), either([value, file.visit(pattern.field('right'))]));
      break;
    case 'rest_pattern':
      inner(pattern.first, value);
      break;
    case 'array_pattern':
      for (const [position, part] of pattern.children.entries()) {
        const commas = pattern.source.text.slice(pattern.start, part.start).split(',').length - 1;
        const item = either([
          member(value, String(position === 0 ? commas : Math.min(commas, position + 1))),
          member(value, ELEMENT),
        ]);
        inner(part, part.type === 'rest_pattern' ? value : item);
      }
      break;
    case 'object_pattern':
      for (const part of pattern.children) {
        const key = part.field('key') ?? part.field('left') ?? part;
        const content =
          part.type === 'rest_pattern'
            ? value
            : file.mention(
                key,
                member(value, keyOf(key) || (key.type.startsWith('shorthand') ? key.text : '')),
              );
        inner(part.field('value') ?? part, content);
      }
      break;
  }
}
