import { singular } from '../../../worker/core/casing';
import { NONE } from '../../../worker/core/facts';
import type { Extraction } from '../extraction';
import { nameIn } from '../languages/ruby/symbols';
import type { SyntaxNode } from '../syntax';
import type { Framework } from './framework';
import { useAddress } from './reading/addresses';
import { callOf } from './reading/calls';

const RENDERS_BY_NAME = /(?:Controller|Mailer)$/;

function useView(node: SyntaxNode | undefined, file: Extraction, place = (name: string) => name): void {
  const name = nameIn(node);
  if (name) useAddress('template', [place(name.text)], name, file);
}

const partial = (name: string): string => name.replace(/[^/]*$/, '_$&');
const layout = (name: string): string => (name.includes('/') ? name : `layouts/${name}`);

/** `render @comments` and `render comment` both mean `comments/_comment`. */
function useRecords(node: SyntaxNode | undefined, file: Extraction): void {
  const name = node?.type === 'call' && !node.field('arguments') ? node.field('method') : node;
  if (name?.type !== 'identifier' && name?.type !== 'instance_variable') return;
  const word = name.text.replace('@', '');
  const model = singular(word);
  useAddress('template', [`${model === word ? `${word}s` : word}/_${model}`], name, file);
}

/** What renders a Rails view: `render`, `layout`, and an action of the view's own name. */
export const railsViews: Framework = {
  name: 'rails-views',
  languages: ['ruby'],
  sign: /\brender|Controller\b|Mailer\b/,
  hooks: {
    call(node, file) {
      const call = callOf(node);
      if (call?.name === 'layout' && file.inType && call.args[0]?.type === 'string')
        useView(call.args[0], file, layout);
      if (!call || !/^render(?:_to_string)?$/.test(call.name)) return;
      const { args, keywords, receiver } = call;
      // In a view or a helper, a bare name is a partial's.
      const isAction =
        receiver !== undefined || !/^$|Helper$/.test(file.enclosingType?.definition.name ?? '');
      useView(args[0], file, isAction ? undefined : partial);
      useView(keywords.get('partial'), file, partial);
      if (!isAction) useRecords(args[0], file);
      if (args.length > 0 && !isAction) return;
      useView(keywords.get('action') ?? keywords.get('template'), file);
      useView(keywords.get('layout'), file, isAction ? layout : partial);
    },
    method(node, file, read) {
      const name = node.field('name');
      if (!name || !RENDERS_BY_NAME.test(file.enclosingType?.definition.name ?? '')) return;
      read();
      const owner = file.definitionAt(name)?.index ?? NONE;
      const last = callOf(node.field('body')?.last)?.name ?? '';
      if (!/^(?:render|redirect_to|head)$/.test(last))
        file.addresses.uses.push({ kind: 'template', name: [name.text], line: name.line, owner });
    },
    class(node, file, read) {
      const name = node.field('name');
      if (name?.text !== 'ApplicationController') return;
      read();
      const owner = file.definitionAt(name)?.index ?? NONE;
      file.addresses.uses.push({ kind: 'template', name: [layout('application')], line: name.line, owner });
    },
  },
};
