import { instance, member, namespace } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { SyntaxNode } from '../../syntax';
import { type CallParts, callOf, itemsOf, wordOf } from './calls';
import { actionsAmong, singularOf } from './resources';
import { defineRoute, methodsIn, VERB } from './routes';
import { isString, sketchOf, textOf } from './texts';

/** What the blocks around a route add to it. `names` make up its helper's name. */
interface Setting {
  path: string;
  module: string;
  names: string[];
  controller?: string;
  /** Directly in a resource: the settings of its `member` and `collection` blocks. */
  member?: Setting;
  collection?: Setting;
  /** A helper's name starts with the action, as in `edit_story`. */
  isActionFirst?: boolean;
  /** Where shallow resources put their members. */
  shallow?: Setting;
  concerns: Map<string, SyntaxNode | undefined>;
}

function camelCase(path: string): string {
  return path.replace(
    /(?:^|_|(\/))([a-z\d])/g,
    (_, slash, letter) => (slash ? '.' : '') + letter.toUpperCase(),
  );
}

function define(
  call: CallParts,
  methods: string[] | undefined,
  path: string,
  to: string,
  alias: string | undefined,
  setting: Setting,
  file: Extraction,
): void {
  const [controller, action] = to.split('#');
  const whole = controller?.startsWith('/') ? controller.slice(1) : setting.module + controller;
  const handler =
    controller && action ? member(instance(namespace(`${camelCase(whole)}Controller`)), action) : undefined;
  // The block of a resource holds other routes, and is no part of this one.
  const node = call.node.field('block') ? call.nameNode : call.node;
  defineRoute(
    { ...call, node, args: [] },
    { methods, path: [path.replaceAll('/(:', '(/:')], handler, alias },
    file,
  );
}

function route(call: CallParts, outer: Setting, file: Extraction): void {
  const { name, args, keywords, node } = call;
  const option = (key: string): string => wordOf(keywords.get(key));
  const setting =
    (option('on') === 'member' ? outer.member : option('on') === 'collection' && outer.collection) || outer;
  const pair = node
    .field('arguments')
    ?.childrenOf('pair')
    .find(({ first }) => isString(first));
  const written = name === 'root' ? '' : sketchOf(textOf(args[0] ?? pair?.first, file));
  const target = keywords.get('to') ?? (name === 'root' ? args[0] : pair?.last);
  const plain = /^[\w/-]+$/.test(written) ? written.replace(/^\//, '').replaceAll('-', '_') : '';
  const controller = option('controller') || setting.controller || plain.replace(/\/?\w*$/, '');
  const action = option('action') || (target ? wordOf(target) : (plain.split('/').at(-1) ?? ''));
  const to = callOf(target) ? '' : action.includes('#') ? action : `${controller}#${action}`;
  const own = option('as') || (name === 'root' ? name : plain.replaceAll('/', '_'));
  const alias = own && (setting.isActionFirst ? [own, ...setting.names] : [...setting.names, own]).join('_');
  const methods = name === 'match' ? methodsIn(keywords.get('via')) : [name === 'root' ? 'GET' : name];
  define(call, methods, `${setting.path}/${written}`, to, alias || undefined, setting, file);
}

function resource(call: CallParts, word: string, outer: Setting, file: Extraction): void {
  const option = (key: string): string => wordOf(call.keywords.get(key));
  const isPlural = call.name === 'resources';
  const [plural, parameter] = [option('as') || word, option('param') || 'id'];
  const singular = isPlural ? singularOf(plural) : plural;
  const controller =
    option('controller') ||
    (isPlural || word.endsWith('s')
      ? word
      : `${word.replace(/(?<![aeiou])y$/, 'ie').replace(/(x|ch|sh)$/, '$1e')}s`);
  const module = option('module') ? `${outer.module}${option('module')}/` : outer.module;
  const shallow =
    outer.shallow ??
    (option('shallow') === 'true' ? { ...outer, path: outer.path.replace(/\/[^/]+\/:.*/, '') } : undefined);
  const below = (base: Setting, end: string, name: string): Setting => ({
    ...{ concerns: outer.concerns, module, controller, shallow, isActionFirst: true },
    path: `${base.path}/${call.keywords.has('path') ? option('path') : word}${isPlural ? end : ''}`,
    names: [...base.names, name],
  });
  const home = (isPlural && shallow) || outer;
  const [collection, one] = [
    below(outer, '', isPlural && singular === plural ? `${plural}_index` : plural),
    below(home, `/:${parameter}`, singular),
  ];
  for (const { action, methods, isMember, end } of actionsAmong(
    call.keywords.get('only'),
    call.keywords.get('except'),
  )) {
    if (action === 'index' && !isPlural) continue;
    const { path, names } = isMember ? one : collection;
    const alias = (end ? [end, ...(isMember ? names : [...outer.names, singular])] : names).join('_');
    define(call, methods, `${path}/${end}`, `${controller}#${action}`, alias, one, file);
  }
  const nested = {
    ...below(home, `/:${singularOf(word)}_${parameter}`, singular),
    member: one,
    collection,
    isActionFirst: !isPlural,
  };
  for (const concern of itemsOf(call.keywords.get('concerns')))
    draw(outer.concerns.get(wordOf(concern)), { ...nested, concerns: new Map() }, file);
  draw(call.node.field('block'), nested, file);
}

function scopeOf({ name, args, keywords }: CallParts, outer: Setting): Setting {
  if (name === 'member' || name === 'collection') return outer[name] ?? outer;
  if (name === 'shallow') return { ...outer, shallow: outer };
  if (name === 'controller') return { ...outer, controller: wordOf(args[0]) };
  if (name !== 'namespace' && name !== 'scope') return outer;
  const option = (key: string): string =>
    wordOf(keywords.get(key) ?? (name === 'namespace' || key === 'path' ? args[0] : undefined)).replace(
      /^nil$/,
      '',
    );
  return {
    ...outer,
    path: `${outer.path}/${option('path')}`,
    module: option('module') ? `${outer.module}${option('module')}/` : outer.module,
    names: option('as') ? [...outer.names, option('as')] : outer.names,
    controller: wordOf(keywords.get('controller')) || outer.controller,
  };
}

function draw(block: SyntaxNode | undefined, setting: Setting, file: Extraction): void {
  for (const node of block?.children ?? []) {
    const call = callOf(node);
    const [name = '', inner] = [call?.name, node.field('block')];
    if (!call) draw(/^(class|module|method)$/.test(node.type) ? undefined : node, setting, file);
    else if (!call.receiver && (VERB.test(name) || name === 'match' || name === 'root'))
      route(call, setting, file);
    else if (/^resources?$/.test(name))
      for (const word of call.args) resource(call, wordOf(word), setting, file);
    else if (name === 'concern') setting.concerns.set(wordOf(call.args[0]), inner);
    else if (name === 'concerns')
      for (const each of call.args.flatMap(itemsOf))
        draw(setting.concerns.get(wordOf(each)), { ...setting, concerns: new Map() }, file);
    else if (name === 'mount')
      define(
        call,
        undefined,
        `${setting.path}/${wordOf(call.keywords.get('at') ?? [...call.keywords.values()][0])}(/*path)`,
        '',
        undefined,
        setting,
        file,
      );
    else draw(inner, scopeOf(call, setting), file);
  }
}

/** Defines the routes of a file such as config/routes.rb. */
export function drawRoutes(program: SyntaxNode, file: Extraction): void {
  draw(program, { path: '', module: '', names: [], concerns: new Map() }, file);
}
