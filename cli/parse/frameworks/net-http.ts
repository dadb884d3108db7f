import type { Framework } from './framework';
import { callOf } from './reading/calls';
import { GO_ROUTERS } from './reading/go-routers';
import { isRouter, routerOf } from './reading/routers';
import { claim, defineRoute, methodsIn, mount } from './reading/routes';
import { sketchOf, textOf } from './reading/texts';

/** Go's own `Handle` and `HandleFunc`, with the `Methods` of gorilla/mux. */
export const netHttp: Framework = {
  name: 'net-http',
  languages: ['go'],
  sign: /\.Handle(?:Func)?\(/,
  hooks: {
    call_expression(node, file) {
      const call = callOf(node);
      if (!call?.receiver || !/^Handle(Func)?$/.test(call.name) || call.args.length !== 2) return;
      const [pattern, handlerNode] = call.args;
      const [first = '', ...rest] = textOf(pattern, file);
      const [, method, start] =
        (typeof first === 'string' && /^(?:([A-Z]+) +)?[\w.-]*(\/.*)?$/.exec(first)) || [];
      const path = [typeof first === 'string' ? (start ?? '') : first, ...rest];
      if (!sketchOf(path).includes('/')) return;
      const [router, inner] = [routerOf(call.receiver, GO_ROUTERS, file), callOf(handlerNode)];
      claim(node);
      const isStripped = inner?.name === 'StripPrefix';
      const mounted = isStripped ? inner.args[1] : handlerNode;
      if (isStripped || isRouter(mounted, GO_ROUTERS)) {
        mount(
          routerOf(mounted, GO_ROUTERS, file),
          isStripped ? textOf(inner.args[0], file) : [],
          router,
          file,
        );
        return;
      }
      const after = callOf(node.parent?.parent);
      const methods =
        after?.name === 'Methods'
          ? after.args.flatMap((each) => methodsIn(each) ?? [])
          : method
            ? [method]
            : undefined;
      // A pattern that ends in a slash takes all that lies below it.
      const below = /.\/$/.test(sketchOf(path)) && after?.name !== 'Methods' ? ['*'] : [];
      defineRoute(call, { methods, path: [...path, ...below], router, handlerNode }, file);
    },
  },
};
