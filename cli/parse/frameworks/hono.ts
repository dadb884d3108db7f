import { type Framework, SCRIPTS } from './framework';
import { callOf, itemsOf } from './reading/calls';
import { isRouter, routerOf } from './reading/routers';
import { claim, defineRoute, methodsIn, mount } from './reading/routes';
import { SCRIPT_ROUTERS } from './reading/script-routers';
import { textOf } from './reading/texts';

/** What Hono adds to the form of Express. */
export const hono: Framework = {
  name: 'hono',
  languages: SCRIPTS,
  sign: /Hono\b|\.route\(\s*["'`]\//,
  hooks: {
    call_expression(node, file) {
      const call = callOf(node);
      if (!call?.receiver || call.args.length < 2) return;
      const { name, receiver, args } = call;
      if (name === 'route') {
        claim(node);
        mount(
          routerOf(args[1], SCRIPT_ROUTERS, file),
          textOf(args[0], file),
          routerOf(receiver, SCRIPT_ROUTERS, file),
          file,
        );
      } else if (name === 'on' && args.length > 2 && isRouter(receiver, SCRIPT_ROUTERS)) {
        const parts = {
          methods: methodsIn(args[0]),
          router: routerOf(receiver, SCRIPT_ROUTERS, file),
          handlerNode: args.at(-1),
        };
        for (const path of itemsOf(args[1])) defineRoute(call, { ...parts, path: textOf(path, file) }, file);
      }
    },
  },
};
