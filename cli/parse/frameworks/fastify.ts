import { THIS_FILE } from '../drafts';
import { type Framework, SCRIPTS } from './framework';
import { callOf, entriesOf, wordOf } from './reading/calls';
import { routerOf } from './reading/routers';
import { claim, defineRoute, methodsIn, mount } from './reading/routes';
import { SCRIPT_ROUTERS } from './reading/script-routers';
import { isString, textOf } from './reading/texts';

/** What Fastify adds to the form of Express: plugins, folders of them, and routes as objects. */
export const fastify: Framework = {
  name: 'fastify',
  languages: SCRIPTS,
  sign: /[fF]astify|\.route\(\s*\{/,
  hooks: {
    call_expression(node, file) {
      const call = callOf(node);
      if (!call?.receiver || (call.name !== 'route' && call.name !== 'register')) return;
      const { name, receiver, args } = call;
      const on = routerOf(receiver, SCRIPT_ROUTERS, file);
      const options = entriesOf(args.at(-1));
      const url = options.get('url') ?? options.get('path');
      if (name === 'route') {
        const parts = {
          methods: methodsIn(options.get('method')),
          router: on,
          handlerNode: options.get('handler'),
        };
        if (url && parts.methods) defineRoute(call, { ...parts, path: textOf(url, file) }, file);
        return;
      }
      claim(node);
      const folders = /autoload/i.test(args[0]?.text ?? '')
        ? callOf(options.get('dir'))?.args.filter(isString)
        : undefined;
      if (!folders)
        return mount(routerOf(args[0], SCRIPT_ROUTERS, file), textOf(options.get('prefix'), file), on, file);
      const prefix = textOf(entriesOf(options.get('options')).get('prefix'), file);
      file.addresses.mounts.push({ router: THIS_FILE, folder: folders.map(wordOf).join('/'), prefix, on });
    },
  },
};
