import { type Draft, instance, THIS_FILE } from '../drafts';
import type { Extraction } from '../extraction';
import type { SyntaxNode } from '../syntax';
import type { Framework } from './framework';
import { type CallParts, callOf, draftOf, memberParts, wordOf } from './reading/calls';
import { claim, defineRoute, localRouter, mount, useAlias } from './reading/routes';
import { type DraftText, isString, textOf } from './reading/texts';

const VIEW_SET: [method: string, path: string, action: string][] = [
  ['GET', '', 'list'],
  ['POST', '', 'create'],
  ['GET', '/<pk>', 'retrieve'],
  ['PUT', '/<pk>', 'update'],
  ['PATCH', '/<pk>', 'partial_update'],
  ['DELETE', '/<pk>', 'destroy'],
];

/** A regular expression in the notation of `path`. */
function asPath(pattern: string): string {
  return pattern
    .replace(
      /\((?:\?P<(\w+)>)?(?:[^()]|\([^()]*\))*\)\??/g,
      (group, name = 'value') => `<${/>\.[*+]/.test(group) ? 'path:' : ''}${name}>`,
    )
    .replace(/^\^|\/?\??\$$|\\(?=\W)/g, '');
}

function pathOf({ name, args }: CallParts, file: Extraction): DraftText {
  return textOf(args[0], file).map((piece) =>
    typeof piece === 'string' && name !== 'path' ? asPath(piece) : piece,
  );
}

/** The list of patterns that a call stands in. */
function listAround(node: SyntaxNode, file: Extraction): Draft {
  const list = node.parent;
  if (list && callOf(list.parent?.parent)?.name === 'include') return localRouter(list);
  const { owner } = file;
  return owner?.definition.kind === 'constant' && owner.definition.name !== 'urlpatterns'
    ? owner.draft
    : THIS_FILE;
}

function included(written: SyntaxNode | undefined, file: Extraction): Draft {
  const node = written?.type === 'tuple' ? written.first : written;
  if (node && isString(node)) return file.import(wordOf(node), '*', node);
  if (node?.type === 'list') return localRouter(node);
  const [owner, name] = memberParts(node) ?? [];
  const isOwn = name?.text === 'urlpatterns' || (name?.text === 'urls' && /router$/i.test(owner?.text ?? ''));
  return draftOf(isOwn ? owner : node, file);
}

/** Django, with the routers of its REST framework. */
export const django: Framework = {
  name: 'django',
  languages: ['python'],
  sign: /urlpatterns|from django\.(?:urls|shortcuts)|rest_framework.*[rR]outer/,
  hooks: {
    call(node, file) {
      const call = callOf(node);
      if (!call) return;
      const { name, args, keywords, receiver } = call;
      if (/^(reverse(_lazy)?|redirect|resolve_url)$/.test(name))
        return useAlias(args[0] ?? keywords.get('viewname'), file);
      if (/Router$/.test(name) && file.owner) {
        file.addresses.mounts.push({ router: file.owner.draft, prefix: [], on: THIS_FILE, isFallback: true });
      } else if (name === 'register' && /router$/i.test(receiver?.text ?? '')) {
        const view = draftOf(args[1], file);
        for (const [method, path, action] of VIEW_SET) {
          const parts = {
            methods: [method],
            path: [...pathOf(call, file), path],
            router: draftOf(receiver, file),
          };
          defineRoute(call, { ...parts, handler: ['within', instance(view), action, view] }, file);
        }
      } else if (/^(path|re_path|url)$/.test(name) && !receiver && args.length > 1) {
        const [path, router, inner] = [pathOf(call, file), listAround(node, file), callOf(args[1])];
        claim(node);
        if (inner?.name === 'include') return mount(included(inner.args[0], file), path, router, file);
        defineRoute(
          call,
          { path, router, handlerNode: args[1], alias: wordOf(keywords.get('name')) || undefined },
          file,
        );
      }
    },
  },
};
