import { ELSEWHERE } from '../../../worker/core/address-facts';
import { NONE } from '../../../worker/core/facts';
import type { SyntaxNode } from '../syntax';
import type { Framework, Hook } from './framework';
import { bindingOf } from './reading/bindings';
import { type CallParts, callOf, wordOf } from './reading/calls';
import { drawRoutes } from './reading/rails-routes';
import { methodsIn, VERB } from './reading/routes';
import { textOf } from './reading/texts';
import { urlPathOf } from './reading/url-paths';

const TAGS = /^(link_to|button_to|form_with|form_for|form_tag)$/;

/** The call that takes a node as an argument, or as its `url:`. */
function takerOf({ parent }: SyntaxNode): CallParts | undefined {
  const list = parent?.type === 'pair' && wordOf(parent.first) === 'url' ? parent.parent : parent;
  return list?.type === 'argument_list' ? callOf(list.parent) : undefined;
}

/** The method with which a test, a form or a button requests a path. A link has none. */
function methodFor(path: SyntaxNode): string | undefined {
  const taker = takerOf(path);
  if (!taker || taker.receiver) return undefined;
  if (VERB.test(taker.name)) return taker.args[0] === path ? taker.name.toUpperCase() : undefined;
  if (!TAGS.test(taker.name)) return undefined;
  return (
    methodsIn(taker.keywords.get('method'))?.[0]?.toUpperCase() ??
    (taker.name === 'link_to' ? undefined : 'POST')
  );
}

/** `story_path(story)`, and `post stories_path` in a test. */
const helper: Hook = (node, file) => {
  const name = node.field('method') ?? node;
  const alias = /^(\w+)_(?:path|url)$/.exec(name.text)?.[1];
  const receiver = node.field('receiver')?.text;
  if (!alias || (receiver && !/helpers$|^(main_app|Routes)$/.test(receiver)) || bindingOf(name)) return;
  const method = methodFor(node);
  const use = { name: [alias], line: name.line, owner: file.owner?.index ?? NONE, method };
  file.addresses.uses.push({ ...use, kind: 'route', isAlias: true, isMention: !method || undefined });
};

/** A path that is written out in a link or a form. */
const link: Hook = (node, file) => {
  const path =
    TAGS.test(takerOf(node)?.name ?? '') && /^.\//.test(node.text)
      ? urlPathOf(textOf(node, file))
      : undefined;
  if (!path || path[0] === ELSEWHERE) return;
  const method = methodFor(node);
  const use = { name: path, line: node.line, owner: file.owner?.index ?? NONE, method: method ?? 'GET' };
  file.addresses.uses.push({ ...use, kind: 'route', isMention: !method || undefined });
};

/** The routes of Rails, and the helpers that give their paths. */
export const rails: Framework = {
  name: 'rails',
  languages: ['ruby'],
  sign: /routes\.draw|^(?:namespace|resources?|scope) |_(?:path|url)\b|link_to|button_to|form_(?:with|tag|for)/m,
  hooks: {
    program(node, file) {
      // A file that `draw` loads has its routes at the top.
      const isRoutes = (each: SyntaxNode): boolean =>
        /^(draw|namespace|resources?|scope)$/.test(callOf(each)?.name ?? '');
      if (!node.children.some(isRoutes) || /^\s*(task|desc) /m.test(node.text)) return;
      file.addresses.hasOwnRoutes = true;
      drawRoutes(node, file);
    },
    'call identifier': helper,
    string: link,
  },
};
