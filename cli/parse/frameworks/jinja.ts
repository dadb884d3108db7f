import type { SyntaxNode } from '../syntax';
import type { Framework } from './framework';
import { addAddress, nameOf, useAddress } from './reading/addresses';
import { callOf } from './reading/calls';
import { pythonDecorators } from './reading/decorated';

const FILE = /\.(?:html?|txt|xml|jinja2?|j2)["']$/;
const TAKES_TEMPLATE = /render|template|tmpl|inclusion_tag/i;
const KINDS = {
  filter: /^(?:filter|(?:app_)?template_filter)$/,
  tag: /^(?:simple_(?:block_)?|inclusion_)?tag$/,
};

/** The name of the function, the keyword or the variable that takes a value. */
function takerOf({ parent }: SyntaxNode): string {
  if (!parent) return '';
  if (/^(?:list|tuple|conditional_expression)$/.test(parent.type)) return takerOf(parent);
  if (parent.type === 'argument_list') return callOf(parent.parent)?.name ?? '';
  const own = (parent.field('name') ?? parent.field('left'))?.text ?? '';
  return parent.type === 'keyword_argument' ? `${own} ${takerOf(parent)}` : own;
}

/** Python's side of Jinja and Django templates: where one is rendered, and the filters and tags that it can use. */
export const jinja: Framework = {
  name: 'jinja',
  languages: ['python'],
  sign: /\.(?:html?|txt|xml|jinja2?|j2)["']|@register\.|template_filter/,
  hooks: {
    string(node, file) {
      if (node.end - node.start < 200 && FILE.test(node.text) && TAKES_TEMPLATE.test(takerOf(node)))
        useAddress('template', nameOf(node, file), node, file);
    },
    decorated_definition(node, file, read) {
      const name = node.field('definition')?.field('name');
      if (!name || !/@register\.|template_filter/.test(node.source.text.slice(node.start, name.start)))
        return;
      read();
      for (const { name: mark, call } of pythonDecorators(node)) {
        const kind = (['filter', 'tag'] as const).find((each) => KINDS[each].test(mark));
        const given = call?.keywords.get('name') ?? (mark === 'inclusion_tag' ? undefined : call?.args[0]);
        if (kind) addAddress(kind, nameOf(given, file) ?? [name.text], file.definitionAt(name), file);
      }
    },
  },
};
