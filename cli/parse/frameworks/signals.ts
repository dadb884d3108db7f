import type { SyntaxNode } from '../syntax';
import type { Framework } from './framework';
import { addAddress, addHandler, useAddress } from './reading/addresses';
import { callOf, itemsOf } from './reading/calls';
import { pythonDecorators } from './reading/decorated';

/** The framework sends its own signals, such as `post_save`, each for one sender among many. */
const STOCK = /^(?:pre|post)_(?:save|delete|init|migrate)$|^m2m_changed$/;

function signalName(node: SyntaxNode | undefined): string[] | undefined {
  const name = node?.field('attribute') ?? node;
  return name?.type === 'identifier' && /[a-z]_[a-z]/.test(name.text) && !STOCK.test(name.text)
    ? [name.text]
    : undefined;
}

/** The signals of Django and Blinker. Each is an event, named after the constant that holds it. */
export const signals: Framework = {
  name: 'signals',
  languages: ['python'],
  sign: /\bsignals\b|\bSignal\(|@receiver\(|\bblinker\b/,
  hooks: {
    decorated_definition(node, file, read) {
      const heard = pythonDecorators(node).flatMap(({ name, call }) =>
        name === 'receiver' ? itemsOf(call?.args[0]) : [],
      );
      read();
      const declared = file.definitionAt(node.field('definition')?.field('name'));
      for (const signal of heard) addAddress('event', signalName(signal), declared, file);
    },
    call(node, file) {
      const call = callOf(node);
      if (call?.name === 'connect') addHandler('event', signalName(call.receiver), call, call.args[0], file);
      else if (call && /^a?send(?:_robust)?$/.test(call.name))
        useAddress('event', signalName(call.receiver), node, file);
    },
  },
};
