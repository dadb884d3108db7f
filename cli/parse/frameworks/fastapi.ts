import type { Framework } from './framework';
import { callOf, wordOf } from './reading/calls';
import { decoratorsOf, madeRouter, routerOf } from './reading/python-routers';
import { addRoute, claim, defineRoute, methodsIn, mount, namespaceOf, VERB } from './reading/routes';
import { sketchOf, textOf } from './reading/texts';

const DECORATORS = /^(api_route|websocket)$/;

/** FastAPI. Flask's `@app.get` has the same form, and is read here too. */
export const fastapi: Framework = {
  name: 'fastapi',
  languages: ['python'],
  sign: /@[\w.]+\.(?:get|post|put|patch|delete|head|options|api_route|websocket)\(|Router\(|include_router|add_api_route|FastAPI\(/,
  hooks: {
    decorated_definition(node, file, read) {
      const routes = decoratorsOf(node).flatMap((call) => {
        if (!VERB.test(call.name) && !DECORATORS.test(call.name)) return [];
        const path = textOf(call.args[0] ?? call.keywords.get('path'), file);
        // `@mock.patch("module.name")` is no route.
        const isPath =
          /^(\/|$)/.test(sketchOf(path)) ||
          (typeof path[0] !== 'string' && !/mock/.test(call.receiver?.text ?? ''));
        if (isPath) claim(call.node);
        return isPath ? { call, path } : [];
      });
      read();
      const declared = file.definitionAt(node.field('definition')?.field('name'));
      for (const { call, path } of routes) {
        const methods = VERB.test(call.name)
          ? [call.name]
          : (methodsIn(call.keywords.get('methods')) ?? ['GET']);
        const alias =
          wordOf(call.keywords.get('name') ?? call.keywords.get('endpoint')) || declared?.definition.name;
        addRoute(declared, { methods, path, router: routerOf(call.receiver, file), alias }, call.node, file);
      }
    },
    call(node, file) {
      const call = callOf(node);
      if (!call) return;
      const { name, args, keywords, receiver } = call;
      const prefix = keywords.get('prefix');
      if (name.endsWith('Router') || name === 'FastAPI') {
        mount(madeRouter(call, file), textOf(prefix, file), undefined, file);
      } else if (name === 'include_router') {
        mount(
          routerOf(args[0] ?? keywords.get('router'), file),
          textOf(prefix, file),
          routerOf(receiver, file),
          file,
        );
      } else if (name === 'mount' && args.length > 1) {
        const namespace = namespaceOf(args[2] ?? keywords.get('name'), ':', file);
        mount(routerOf(args[1], file), textOf(args[0], file), routerOf(receiver, file), file, { namespace });
      } else if (name === 'add_api_route') {
        const methods = methodsIn(keywords.get('methods')) ?? ['GET'];
        const path = textOf(args[0] ?? keywords.get('path'), file);
        const handlerNode = args[1] ?? keywords.get('endpoint');
        defineRoute(call, { methods, path, router: routerOf(receiver, file), handlerNode }, file);
      } else return;
      claim(node);
    },
  },
};
