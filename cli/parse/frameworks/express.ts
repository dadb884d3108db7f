import type { SyntaxNode } from '../syntax';
import { type Framework, SCRIPTS } from './framework';
import { bindingOf } from './reading/bindings';
import { type CallParts, callOf, entriesOf, isLambda, itemsOf } from './reading/calls';
import { followRouters, isRouter, routerOf } from './reading/routers';
import { claim, defineRoute, isInTest, mount, VERB } from './reading/routes';
import { SCRIPT_ROUTERS } from './reading/script-routers';
import { isString, sketchOf, textOf } from './reading/texts';

const ROUTER_NAME = /^(this\.)?(app|server|fastify)$|[rR]out(er|es?)$/;

/** The `route('/path')` that a chain of methods starts with. */
function routeBefore(receiver: SyntaxNode | undefined): CallParts | undefined {
  const call = callOf(receiver);
  if (call && (VERB.test(call.name) || call.name === 'all')) return routeBefore(call.receiver);
  return call?.name === 'route' && call.args.length === 1 ? call : undefined;
}

/** Tells `router.post('/items', create)` from a client's `api.post('/items', item)`. */
function declaresRoute({ receiver, args }: CallParts): boolean {
  if (args.length < 2 || isString(args.at(-1))) return false;
  if (isRouter(receiver, SCRIPT_ROUTERS)) return true;
  const name = receiver?.text ?? '';
  const isLocalClient = /request|agent|axios/i.test(bindingOf(receiver)?.value?.text.slice(0, 40) ?? '');
  const takesReply =
    /\b(res|reply|response|c|ctx)\b/.test(args.at(-1)?.field('parameters')?.text ?? '') &&
    /\b(_?req|request|c|ctx)\b/.test(args.at(-1)?.field('parameters')?.text ?? '');
  return !isLocalClient && ((ROUTER_NAME.test(name) && args.at(-1)?.type !== 'object') || takesReply);
}

/** Express. The methods of Hono's and Fastify's routers have the same form, and are read here too. */
export const express: Framework = {
  name: 'express',
  languages: SCRIPTS,
  sign: /\.(?:get|post|put|patch|delete|all|use|route)(?:<[^(]{0,300})?\(\s*\[?["'`][/*]|["'](?:express|hono|fastify)|Router\(\)/,
  hooks: {
    'call_expression new_expression'(node, file) {
      if (file.addresses.hasOwnRoutes && isInTest(file)) return;
      const call = callOf(node);
      if (!call) return;
      const { name, args, receiver } = call;
      if (name === 'use' && receiver) {
        const prefix = textOf(itemsOf(args[0])[0], file);
        const hasPrefix =
          args.length > 1 &&
          (sketchOf(prefix).includes('/') || /prefix|path|base/i.test(args[0]?.text.slice(0, 60) ?? ''));
        claim(node);
        for (const used of args.slice(Number(hasPrefix)).filter((argument) => !isLambda(argument)))
          mount(
            routerOf(used, SCRIPT_ROUTERS, file),
            hasPrefix ? prefix : [],
            routerOf(receiver, SCRIPT_ROUTERS, file),
            file,
          );
        return;
      }
      if (!VERB.test(name) && name !== 'all') return followRouters(call, SCRIPT_ROUTERS, file);
      const route = routeBefore(receiver);
      if (!route && !declaresRoute(call)) return;
      const last = args.at(-1);
      for (const written of itemsOf((route ?? call).args[0])) {
        const path = textOf(written, file);
        if (!/^[/*…:]|^$/.test(sketchOf(path)) || written.type === 'regex' || isLambda(written)) continue;
        const methods = name === 'all' ? undefined : [name];
        const handlerNode = last?.type === 'object' ? entriesOf(last).get('handler') : itemsOf(last).at(-1);
        defineRoute(
          call,
          { methods, path, router: routerOf(receiver, SCRIPT_ROUTERS, file), handlerNode },
          file,
        );
      }
    },
  },
};
