import type { Framework } from './framework';
import { callOf } from './reading/calls';
import { GO_ROUTERS } from './reading/go-routers';
import { followRouters, routerOf } from './reading/routers';
import { defineRoute, isInTest, methodsIn } from './reading/routes';
import { textOf } from './reading/texts';

const METHOD = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS|Any)$/;

/** gin and Echo. It also follows the groups of Go's other routers. */
export const gin: Framework = {
  name: 'gin',
  languages: ['go'],
  sign: /gin-gonic\/gin"|labstack\/echo|go-chi\/chi|gofiber\/fiber|gorilla\/mux|ServeMux|\.(?:GET|POST|Group)\("/,
  hooks: {
    call_expression(node, file) {
      if (file.addresses.hasOwnRoutes && isInTest(file)) return;
      const call = callOf(node);
      if (!call) return;
      const { name, receiver, args } = call;
      const listed = name === 'Handle' && args.length > 2 ? methodsIn(args[0]) : undefined;
      if (!receiver || args.length < 2 || (!METHOD.test(name) && !listed))
        return followRouters(call, GO_ROUTERS, file);
      const methods = listed ?? (name === 'Any' ? undefined : [name]);
      // Echo takes its middleware after the handler, and gin before.
      const handlerNode = node.source.text.includes('labstack/echo') ? args[1] : args.at(-1);
      defineRoute(
        call,
        {
          methods,
          path: textOf(args[listed ? 1 : 0], file),
          router: routerOf(receiver, GO_ROUTERS, file),
          handlerNode,
        },
        file,
      );
    },
  },
};
