import { APPLICATION } from '../../../worker/core/address-facts';
import { builtin, type Draft } from '../drafts';
import type { SyntaxNode } from '../syntax';
import type { Framework } from './framework';
import { type CallParts, callOf, draftOf } from './reading/calls';
import { type Dialect, followRouters, routerOf } from './reading/routers';
import { addRoute, defineRoute, methodsIn, mount } from './reading/routes';
import { sketchOf, textOf } from './reading/texts';

const ENDPOINTS: Dialect = {
  makers: /[bB]uilder\.Build$/,
  groups: /^MapGroup$/,
  chains: /^(With\w+|Require\w+|Allow\w+|AddEndpointFilter|Has\w+|Disable\w+)$/,
  parameters: /IEndpointRouteBuilder|RouteGroupBuilder|WebApplication\b/,
};
const METHOD = /^Http(Get|Post|Put|Patch|Delete|Head|Options)$/;
const MAP = /^Map(Get|Post|Put|Patch|Delete|Methods)$/;

function attributesOf(node: SyntaxNode | undefined): CallParts[] {
  return (node?.childrenOf('attribute_list') ?? []).flatMap(({ children }) =>
    children.flatMap((each) => callOf(each) ?? []),
  );
}

function routeOf(node: SyntaxNode | undefined): SyntaxNode | undefined {
  return attributesOf(node).find(({ name }) => /^Route(Prefix)?$/.test(name))?.args[0];
}

/** The type of a group lies outside the repo, so an extension method on it is known by its name alone. */
function extensionNamed(name: string): Draft {
  return builtin(`${APPLICATION} ${name}`);
}

/** ASP.NET's controllers and minimal APIs. The graph fills in `[controller]` and `[action]`. */
export const aspnet: Framework = {
  name: 'aspnet',
  languages: ['csharp'],
  sign: /\[(?:Http[A-Z]|Route)|\.Map[A-Z]|: Controller\b/,
  hooks: {
    class_declaration(node, file, read) {
      read();
      const [declared, route] = [file.definitionAt(node.field('name')), routeOf(node)];
      // A controller without a route has that of its base.
      if (route) mount(declared?.draft, textOf(route, file), undefined, file);
      else if (/Controller$/.test(declared?.definition.name ?? ''))
        mount(declared?.draft, [], draftOf(node.child('base_list')?.first, file), file);
    },
    method_declaration(node, file, read) {
      read();
      const declared = file.definitionAt(node.field('name'));
      if (declared && /^\(\s*this /.test(node.field('parameters')?.text ?? ''))
        file.addresses.mounts.push({
          router: declared.draft,
          prefix: [],
          on: extensionNamed(declared.definition.name),
          isFallback: true,
        });
      const type = node.parent?.parent;
      const verbs = attributesOf(node).filter(({ name }) => METHOD.test(name));
      const isConventional = type?.child('base_list')?.first?.text === 'Controller' && !routeOf(type);
      const isAction =
        isConventional &&
        /^public [^(]*Result\b/.test(
          node.text.slice((node.child('modifier')?.start ?? node.start) - node.start),
        );
      for (const verb of verbs.length > 0 ? verbs : routeOf(node) || isAction ? [undefined] : []) {
        const written = verb?.args[0] ?? routeOf(node);
        const path = written || !isConventional ? textOf(written, file) : ['/[controller]/[action]/{id?}'];
        const isAbsolute = /^~?\//.test(sketchOf(path));
        if (typeof path[0] === 'string') path[0] = path[0].replace(/^~/, '');
        const parts = {
          methods: verb && [verb.name.slice('Http'.length)],
          path,
          router: isAbsolute ? undefined : file.enclosingType?.draft,
        };
        addRoute(declared, parts, verb?.node ?? node, file);
      }
    },
    invocation_expression(node, file) {
      const call = callOf(node);
      if (!call) return;
      const { name, args, receiver } = call;
      const verb = MAP.exec(name)?.[1];
      if (verb && args.length > 1) {
        const methods = verb === 'Methods' ? methodsIn(args[1]?.last) : [verb];
        defineRoute(
          call,
          {
            methods,
            path: textOf(args[0], file),
            router: routerOf(receiver, ENDPOINTS, file),
            handlerNode: args.at(-1),
          },
          file,
        );
      } else if (/^Map(?!Group$)/.test(name) && args.length === 0) {
        // An extension method that adds routes to its receiver.
        mount(extensionNamed(name), [], routerOf(receiver, ENDPOINTS, file), file);
      } else followRouters(call, ENDPOINTS, file);
    },
  },
};
