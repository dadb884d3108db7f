import { HOLE } from '../../../worker/core/address-facts';
import { instance, THIS_FILE } from '../drafts';
import type { Extraction } from '../extraction';
import { asPath, pathOf } from './django';
import type { Framework } from './framework';
import { type CallParts, callOf, draftOf, wordOf } from './reading/calls';
import { pythonDecorators } from './reading/decorated';
import { addRoute, defineRoute, methodsIn, mount, namespaceOf } from './reading/routes';
import { sketchOf, textOf } from './reading/texts';

const VIEW_SET: [method: string, path: string, action: string][] = [
  ['GET', '', 'list'],
  ['POST', '', 'create'],
  ['GET', '/<pk>', 'retrieve'],
  ['PUT', '/<pk>', 'update'],
  ['PATCH', '/<pk>', 'partial_update'],
  ['DELETE', '/<pk>', 'destroy'],
];

/** A view set has the usual routes, and is the router of its own actions. */
function register(call: CallParts, file: Extraction): void {
  const { args, keywords, receiver } = call;
  const [view, router, prefix] = [draftOf(args[1], file), draftOf(receiver, file), pathOf(call, file)];
  // Without a base name it goes by its model's, which is not read.
  const namespace = namespaceOf(args[2] ?? keywords.get('basename'), '-', file) ?? `${HOLE}-`;
  mount(view, prefix, router, file, { namespace });
  for (const [method, path, action] of VIEW_SET) {
    const alias = namespace.includes(HOLE) ? undefined : namespace + (path ? 'detail' : 'list');
    const parts = { methods: [method], path: [...prefix, path], router, alias };
    defineRoute(call, { ...parts, handler: ['within', instance(view), action, view] }, file);
  }
}

/** The routers and view sets of Django REST framework. */
export const djangoRest: Framework = {
  name: 'django-rest',
  languages: ['python'],
  sign: /urlpatterns|rest_framework.*(?:[rR]outer|decorators)|ViewSet\b/,
  hooks: {
    call(node, file) {
      const call = callOf(node);
      if (call?.name.endsWith('Router') && file.owner)
        file.addresses.mounts.push({ router: file.owner.draft, prefix: [], on: THIS_FILE, isFallback: true });
      else if (call?.name === 'register' && /router$/i.test(call.receiver?.text ?? '')) register(call, file);
    },
    class_definition(node, file, read) {
      const name = node.field('name');
      if (!name?.text.endsWith('ViewSet')) return;
      read();
      // It serves the actions of its mixins too.
      for (const base of node.field('superclasses')?.children ?? [])
        mount(draftOf(base, file), [], file.definitionAt(name)?.draft, file);
    },
    decorated_definition(node, file, read) {
      const action = pythonDecorators(node).find(
        ({ name, call }) => name === 'action' && call?.keywords.has('detail'),
      )?.call;
      const router = file.enclosingType?.draft;
      const name = node.field('definition')?.field('name');
      if (!action || !router || !name) return;
      read();
      const { keywords } = action;
      const own = keywords.has('url_path')
        ? asPath(sketchOf(textOf(keywords.get('url_path'), file)))
        : name.text;
      const parts = {
        methods: methodsIn(keywords.get('methods') ?? action.args[0]) ?? ['GET'],
        path: [keywords.get('detail')?.text === 'True' ? `<pk>/${own}` : own],
        alias: wordOf(keywords.get('url_name')) || name.text.replaceAll('_', '-'),
      };
      addRoute(file.definitionAt(name), { ...parts, router }, action.node, file);
      file.addresses.mounts.push({
        router,
        prefix: [HOLE],
        on: THIS_FILE,
        namespace: `${HOLE}-`,
        isFallback: true,
      });
    },
  },
};
