import type { Extraction } from '../extraction';
import type { SyntaxNode } from '../syntax';
import { type Framework, SCRIPTS } from './framework';
import { addAddress, addHandler, nameOf, useAddress } from './reading/addresses';
import { type CallParts, callOf, isLambda } from './reading/calls';
import { decoratorsNamed } from './reading/decorated';
import type { DraftText } from './reading/texts';

const LISTENS = /^(?:\$?on|\$?once|addListener|addEventListener|subscribe)$/;
const EMITS = /^(?:\$?emit|emitAsync|publish|trigger|instrument)$/;
/** Every stream, socket and element has these, so the name says nothing of who listens. */
const STOCK =
  /^(?:error|data|end|close|finish|drain|readable|open|message|connect(?:ion)?|disconnect|exit|abort(?:ed)?|timeout|request|response|listening|click|change|input|submit|load|focus|blur|scroll|resize|key\w+|mouse\w+|SIG\w+|DOMContentLoaded|uncaughtException|unhandledRejection)$/;

/** A name of one plain word counts only together with its emitter's, as in `cart.saved`. */
function eventName(
  node: SyntaxNode | undefined,
  emitter: SyntaxNode | undefined,
  file: Extraction,
): DraftText | undefined {
  const name = nameOf(node, file);
  const [word] = name ?? [];
  if (typeof word !== 'string') return name;
  if (STOCK.test(word)) return undefined;
  if (!/^[a-z]+$/.test(word)) return name;
  const owner =
    emitter?.type === 'this' ? file.enclosingType?.definition.name : emitter?.text.match(/\w{1,60}$/)?.[0];
  return owner ? [`${owner.toLowerCase()}.${word}`] : undefined;
}

/** In Vue, `emit` and `this.$emit` reach only the parent component. */
function isToParent({ name, receiver }: CallParts): boolean {
  return (
    !receiver || (name === '$emit' && receiver.type === 'this') || /^(?:context|ctx)$/.test(receiver.text)
  );
}

/** Events by name: emitters and buses, the DOM's custom events, NestJS, and Active Support's notifications. */
export const events: Framework = {
  name: 'events',
  languages: [...SCRIPTS, 'ruby'],
  sign: /\.\$?(?:on|once|emit|emitAsync|addListener|addEventListener|publish|trigger)\(|\.(?:subscribe|instrument)[( ]["'A-Z]|@OnEvent|new CustomEvent/,
  hooks: {
    'call_expression call new_expression'(node, file) {
      const call = callOf(node);
      if (!call) return;
      const { name, args, receiver } = call;
      if (name === 'CustomEvent' || (EMITS.test(name) && !isToParent(call)))
        useAddress('event', eventName(args[0], receiver, file), node, file);
      const handler = LISTENS.test(name) ? (args[1] ?? node.field('block')) : undefined;
      // One plain word is the browser's own event.
      if (name === 'addEventListener' && /^["'][a-z]+["']$/.test(args[0]?.text ?? '')) return;
      // A router's `on` takes a method and a path.
      if (args.length > 2 && isLambda(args.at(-1))) return;
      // What a test listens for is part of that test.
      if (handler && file.owner?.definition.kind !== 'test')
        addHandler('event', eventName(args[0], receiver, file), call, handler, file);
    },
    class_declaration(node, file, read) {
      if (!node.source.text.includes('@OnEvent')) return;
      read();
      for (const method of node.field('body')?.childrenOf('method_definition') ?? []) {
        for (const { args } of decoratorsNamed(method, 'OnEvent'))
          addAddress('event', nameOf(args[0], file), file.definitionAt(method.field('name')), file);
      }
    },
  },
};
