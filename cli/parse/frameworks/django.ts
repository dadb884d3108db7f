import { type Draft, THIS_FILE } from '../drafts';
import type { Extraction } from '../extraction';
import type { SyntaxNode } from '../syntax';
import type { Framework } from './framework';
import { type CallParts, callOf, draftOf, itemsOf, memberParts, wordOf } from './reading/calls';
import { claim, defineRoute, localRouter, mount, namespaceOf, useAlias } from './reading/routes';
import { type DraftText, isString, textOf } from './reading/texts';

/** A regular expression in the notation of `path`. */
export function asPath(pattern: string): string {
  return pattern
    .replace(
      /\((?:\?P<(\w+)>)?(?:[^()]|\([^()]*\))*\)\??/g,
      (group, name = 'value') => `<${/>\.[*+]/.test(group) ? 'path:' : ''}${name}>`,
    )
    .replace(/^\^|\/?\??\$$|\\(?=\W)/g, '');
}

export function pathOf({ name, args }: CallParts, file: Extraction): DraftText {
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

/** `include("shop.urls", namespace="eu")`, or `include((patterns, "shop"))`, which names the application. */
function include({ args, keywords }: CallParts, path: DraftText, on: Draft, file: Extraction): void {
  const router = included(args[0], file);
  const application = args[0]?.type === 'tuple' ? itemsOf(args[0])[1] : undefined;
  const names = [args[1] ?? keywords.get('namespace'), application].filter(Boolean);
  for (const name of names.length > 0 ? names : [undefined])
    mount(router, path, on, file, { namespace: namespaceOf(name, ':', file) });
}

export const django: Framework = {
  name: 'django',
  languages: ['python'],
  sign: /urlpatterns|from django\.(?:urls|shortcuts)|rest_framework\.reverse/,
  hooks: {
    module(node, file) {
      for (const statement of node.children) {
        const assignment = statement.type === 'assignment' ? statement : statement.first;
        if (assignment?.field('left')?.text !== 'app_name') continue;
        mount(THIS_FILE, [], undefined, file, {
          namespace: namespaceOf(assignment.field('right'), ':', file),
        });
      }
    },
    call(node, file) {
      const call = callOf(node);
      if (!call) return;
      const { name, args, keywords, receiver } = call;
      if (/^(reverse(_lazy)?|redirect|resolve_url)$/.test(name))
        return useAlias(args[0] ?? keywords.get('viewname'), file);
      if (!/^(path|re_path|url)$/.test(name) || receiver || args.length < 2) return;
      const [path, router, inner] = [pathOf(call, file), listAround(node, file), callOf(args[1])];
      claim(node);
      if (inner?.name === 'include') return include(inner, path, router, file);
      defineRoute(
        call,
        { path, router, handlerNode: args[1], alias: wordOf(keywords.get('name')) || undefined },
        file,
      );
    },
  },
};
