import type { Framework } from './framework';
import { callOf, draftOf, wordOf } from './reading/calls';
import { decoratorsOf, madeRouter, routerOf } from './reading/python-routers';
import { addRoute, claim, defineRoute, methodsIn, mount, namespaceOf, useAlias } from './reading/routes';
import { isString, textOf } from './reading/texts';

export const flask: Framework = {
  name: 'flask',
  languages: ['python'],
  sign: /@[\w.]+\.route\(|Blueprint\(|register_blueprint|add_url_rule|add_resource|url_for\(/,
  hooks: {
    decorated_definition(node, file, read) {
      read();
      const declared = file.definitionAt(node.field('definition')?.field('name'));
      for (const { name, args, keywords, receiver, node: at } of decoratorsOf(node)) {
        if (name !== 'route') continue;
        const methods =
          methodsIn(keywords.get('methods')) ?? (declared?.definition.kind === 'class' ? undefined : ['GET']);
        const parts = { methods, path: textOf(args[0], file), router: routerOf(receiver, file) };
        const alias = wordOf(keywords.get('endpoint')) || declared?.definition.name;
        addRoute(declared, { ...parts, alias }, at, file);
      }
    },
    call(node, file) {
      const call = callOf(node);
      if (!call) return;
      const { name, args, keywords, receiver } = call;
      const prefix = keywords.get('url_prefix');
      if (name === 'url_for') return useAlias(args[0], file);
      if (name === 'Blueprint') {
        const namespace = namespaceOf(args[0] ?? keywords.get('name'), '.', file);
        mount(madeRouter(call, file), textOf(prefix, file), undefined, file, { namespace });
      } else if (name === 'register_blueprint') {
        const manner = { replaces: prefix && true, namespace: namespaceOf(keywords.get('name'), '.', file) };
        mount(routerOf(args[0], file), textOf(prefix, file), routerOf(receiver, file), file, manner);
      } else if (name === 'add_url_rule') {
        const handlerNode = keywords.get('view_func') ?? args[2];
        const methods = methodsIn(keywords.get('methods')) ?? (callOf(handlerNode) ? undefined : ['GET']);
        // Without an endpoint, the route goes by its view's name, which a class gets from `as_view`.
        const endpoint = [keywords.get('endpoint') ?? args[1], callOf(handlerNode)?.args[0]].find(isString);
        const alias = endpoint ? wordOf(endpoint) : /\w+$/.exec(handlerNode?.text ?? '')?.[0];
        if (handlerNode)
          defineRoute(
            call,
            { methods, path: textOf(args[0], file), router: routerOf(receiver, file), handlerNode, alias },
            file,
          );
      } else if (name === 'add_resource') {
        for (const path of args.slice(1))
          defineRoute(call, { path: textOf(path, file), handler: draftOf(args[0], file) }, file);
      } else return;
      claim(node);
    },
  },
};
