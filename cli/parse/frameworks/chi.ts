import type { Framework } from './framework';
import { callOf, isLambda } from './reading/calls';
import { GO_ROUTERS } from './reading/go-routers';
import { isRouter, routerOf } from './reading/routers';
import { claim, defineRoute, methodsIn, mount } from './reading/routes';
import { textOf } from './reading/texts';

const METHOD = /^(Get|Post|Put|Patch|Delete|Head|Options)$/;

/** chi and Fiber. */
export const chi: Framework = {
  name: 'chi',
  languages: ['go'],
  sign: /go-chi\/chi|gofiber\/fiber|[rR]outer\.(?:Get|Post|Route|Mount)\("\//,
  hooks: {
    call_expression(node, file) {
      const call = callOf(node);
      if (!call?.receiver) return;
      const { name, receiver, args } = call;
      if (name === 'Route' || name === 'Mount' || (name === 'Group' && isLambda(args[0]))) {
        claim(node);
        const prefix = name === 'Group' ? [] : textOf(args[0], file);
        return mount(
          routerOf(args.at(-1), GO_ROUTERS, file),
          prefix,
          routerOf(receiver, GO_ROUTERS, file),
          file,
        );
      }
      const listed = /^Method(Func)?$/.test(name) ? methodsIn(args[0]) : undefined;
      if (args.length < 2 || (!METHOD.test(name) && !listed)) return;
      if (!isRouter(receiver, GO_ROUTERS) && !/(router|mux)$/i.test(receiver.text)) return;
      const parts = {
        methods: listed ?? [name],
        path: textOf(args[listed ? 1 : 0], file),
        handlerNode: args.at(-1),
      };
      defineRoute(call, { ...parts, router: routerOf(receiver, GO_ROUTERS, file) }, file);
    },
  },
};
