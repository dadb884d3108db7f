import { type Draft, instance, member, namespace, THIS_FILE } from '../drafts';
import type { Extraction } from '../extraction';
import { named } from '../languages/php/types';
import type { SyntaxNode } from '../syntax';
import type { Framework } from './framework';
import { type CallParts, callOf, entriesOf, isLambda, itemsOf, wordOf } from './reading/calls';
import { actionsAmong, singularOf } from './reading/resources';
import { defineRoute, methodsIn, useAlias, VERB } from './reading/routes';
import { isString, textOf } from './reading/texts';

type Options = Map<string, SyntaxNode | undefined>;

/** What the calls of one chain say, as in `Route::prefix('admin')->name('admin.')`. Nothing if it is not Route's. */
function optionsOf(link: CallParts): Options | undefined {
  let outermost = link.node;
  while (outermost.parent?.type === 'member_call_expression' && outermost.parent.first === outermost)
    outermost = outermost.parent;
  const options: Options = new Map();
  for (let call = callOf(outermost); call; call = callOf(call.receiver)) {
    options.set(
      call.name,
      call.args.length > 1 && /^(only|except)$/.test(call.name) ? undefined : call.args[0],
    );
    for (const argument of call.args)
      for (const [key, value] of isLambda(argument) ? [] : entriesOf(argument)) options.set(key, value);
    if (/^\\?Route$|^\$router$/.test(call.receiver?.text ?? '')) return options;
  }
  return undefined;
}

/** The options of the groups around a node, outermost first. */
function groupsAround(node: SyntaxNode | undefined): Options[] {
  if (!node) return [];
  const call = isLambda(node) ? callOf(node.parent?.parent?.parent) : undefined;
  const own = call?.name === 'group' ? optionsOf(call) : undefined;
  return [...groupsAround(node.parent), ...(own ? [own] : [])];
}

function controllerOf(node: SyntaxNode | undefined, groups: Options[], file: Extraction): Draft {
  if (!isString(node)) return node?.first && instance(named(node.first.text, file));
  const parts = [
    'App\\Http\\Controllers',
    ...groups.map((group) => wordOf(group.get('namespace'))),
    wordOf(node).replace(/@.*/, ''),
  ];
  const whole = parts.slice(parts.findLastIndex((part) => /^\\*App\\/.test(part)));
  return instance(namespace(whole.join('\\').split('\\').filter(Boolean).join('.')));
}

/** `[Controller::class, 'show']`, `'Controller@show'`, `Controller::class`, or `'show'` in a controller's group. */
function handlerOf(written: SyntaxNode | undefined, groups: Options[], file: Extraction): Draft {
  const [first, second] = itemsOf(entriesOf(written).get('uses') ?? written);
  const shared = groups.findLast((group) => group.has('controller'))?.get('controller');
  const [, action] = wordOf(first).split('@');
  if (shared && isString(first) && !action) return member(controllerOf(shared, groups, file), wordOf(first));
  return member(controllerOf(first, groups, file), action ?? (wordOf(second) || '__invoke'));
}

export const laravel: Framework = {
  name: 'laravel',
  languages: ['php'],
  sign: /Route::|\$router->|route\(["']/,
  hooks: {
    function_call_expression(node, file) {
      const call = callOf(node);
      if (call?.name === 'route' || call?.name === 'to_route') useAlias(call.args[0], file);
    },
    'scoped_call_expression member_call_expression'(node, file) {
      const call = callOf(node);
      if (
        call?.name === 'route' &&
        /^\\?(redirect\(\)|url\(\)|Redirect|URL)$/.test(call.receiver?.text ?? '')
      )
        return useAlias(call.args[0], file);
      const isRoute =
        call && (VERB.test(call.name) || /^(any|match|view|redirect|(apiR|r)esource)$/.test(call.name));
      const options = isRoute ? optionsOf(call) : undefined;
      if (!call || !options) return;
      const { name } = call;
      const [path, target] = call.args.slice(Number(name === 'match'));
      const groups = [...groupsAround(node), options];
      const prefix = groups.flatMap((group) => [...textOf(group.get('prefix'), file), '/']);
      const alias = groups.map((group) => wordOf(group.get('name') ?? group.get('as'))).join('');
      if (!/esource$/.test(name)) {
        const methods =
          name === 'match'
            ? methodsIn(call.args[0])
            : VERB.test(name)
              ? [name]
              : name === 'view'
                ? ['GET']
                : undefined;
        const handler =
          isLambda(target) || /^(view|redirect)$/.test(name) ? undefined : handlerOf(target, groups, file);
        const isNamed = options.has('name') || options.has('as');
        return void defineRoute(
          call,
          {
            methods,
            path: [...prefix, ...textOf(path, file)],
            router: THIS_FILE,
            handler,
            alias: isNamed ? alias : undefined,
          },
          file,
        );
      }
      const nesting = wordOf(path)
        .split('.')
        .map((word) => `${word}/{${singularOf(word.replace(/.*\//, ''))}}`)
        .join('/');
      for (const { action, methods, isMember, end } of actionsAmong(
        options.get('only'),
        options.get('except'),
        { create: 'store', new: 'create' },
      )) {
        if (end && name === 'apiResource') continue;
        const own = `${isMember ? nesting : nesting.replace(/\/[^/]*$/, '')}/${end}`;
        const handler = member(controllerOf(target, groups, file), action);
        defineRoute(
          call,
          {
            methods,
            path: [...prefix, own],
            router: THIS_FILE,
            handler,
            alias: `${alias}${wordOf(path).replace(/.*\//, '')}.${action}`,
          },
          file,
        );
      }
    },
  },
};
