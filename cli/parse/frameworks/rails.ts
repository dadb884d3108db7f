import { NONE } from '../../../worker/core/facts';
import type { SyntaxNode } from '../syntax';
import type { Framework, Hook } from './framework';
import { bindingOf } from './reading/bindings';
import { callOf } from './reading/calls';
import { drawRoutes } from './reading/rails-routes';
import { VERB } from './reading/routes';

/** `story_path(story)`, and `post stories_path` in a test. */
const helper: Hook = (node, file) => {
  const name = node.field('method') ?? node;
  const alias = /^(\w+)_(?:path|url)$/.exec(name.text)?.[1];
  const receiver = node.field('receiver')?.text;
  if (!alias || (receiver && !/helpers$|^(main_app|Routes)$/.test(receiver)) || bindingOf(name)) return;
  const request = node.parent?.first === node ? callOf(node.parent.parent) : undefined;
  const method =
    request && !request.receiver && VERB.test(request.name) ? request.name.toUpperCase() : undefined;
  const owner = file.owner?.index ?? NONE;
  file.addresses.uses.push({
    kind: 'route',
    name: [alias],
    line: name.line,
    owner,
    method,
    isAlias: true,
    isMention: !method || undefined,
  });
};

/** The routes of Rails, and the helpers that give their paths. */
export const rails: Framework = {
  name: 'rails',
  languages: ['ruby'],
  sign: /routes\.draw|^(?:namespace|resources?|scope) |_(?:path|url)\b/m,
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
  },
};
