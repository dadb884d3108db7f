import { builtin, type Draft, either, instance, member, namespace } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { SyntaxNode } from '../../syntax';

const SCALAR = /^(null|void|never|mixed|bool|true|false|int|float|string|array|iterable|callable|object)$/;

/** What a class's or a function's name stands for, as written: plain, relative or from the root. */
export function named(written: string, file: Extraction): Draft {
  if (/^(self|static|\$this)$/.test(written)) return file.thisOf();
  const [head = '', ...rest] = written.split('\\');
  return head === '' ? namespace(rest.join('.')) : rest.reduce(member, file.lookup(head, true));
}

/** The token that a name ends in. */
export function nameOf(node: SyntaxNode | undefined): SyntaxNode | undefined {
  return node?.type === 'qualified_name' ? node.last : node?.type === 'name' ? node : undefined;
}

export function namedType(node: SyntaxNode | undefined, file: Extraction): Draft {
  const name = nameOf(node);
  return node && name && instance(file.mention(name, named(node.text, file), 'type'));
}

function documentedType(text: string, file: Extraction): Draft {
  const [, listed, element = listed] =
    /^(?:(.+)\[\]|(?:array|list|iterable)<(?:\w+, ?)?([\w\\]+)>)$/.exec(text) ?? [];
  if (element) return builtin('Array', documentedType(element, file));
  const options = text
    .replace(/^\?|<.*/g, '')
    .split('|')
    .filter((option) => /^[\w\\$]+(\[\])?$/.test(option) && !SCALAR.test(option));
  return either(
    options.map((option) =>
      option.endsWith('[]') ? documentedType(option, file) : instance(named(option, file)),
    ),
  );
}

/** The type that the doc comment above a node gives under a tag such as `@var`. Much PHP has no other. */
export function typeInComment(node: SyntaxNode, tag: string, file: Extraction, variable = ''): Draft {
  const { text, comments } = node.source;
  let end = node.start;
  while (end > 0 && text.charCodeAt(end - 1) <= 32) end--;
  const comment = text.slice(comments.get(end) ?? end, end);
  for (const [, found, type = '', name] of comment.matchAll(
    /@(\w+) +((?:[^\s<]|<[^>\n]*>)+)(?: +(\$\w+))?/g,
  )) {
    if (found === tag && (!variable || !name || name === variable)) return documentedType(type, file);
  }
  return undefined;
}
