import type { Extraction } from '../extraction';
import type { SyntaxNode } from '../syntax';
import { type Framework, SCRIPTS } from './framework';
import { addAddress, addHandler, nameOf, useAddress } from './reading/addresses';
import { bindingOf } from './reading/bindings';
import { callOf, draftOf, entriesOf } from './reading/calls';
import { decoratorsNamed } from './reading/decorated';
import { type DraftText, valueBehind } from './reading/texts';

const QUEUE = /^(?:Queue|Bull)$/;

/** The constructor's parameter that a field of `this` comes from. */
function injected(field: SyntaxNode): SyntaxNode | undefined {
  let body = field.parent;
  while (body && body.type !== 'class_body') body = body.parent;
  const parameters = body?.children
    .find((part) => part.field('name')?.text === 'constructor')
    ?.field('parameters');
  return parameters?.children.find((each) => `this.${each.field('pattern')?.text}` === field.text);
}

/** The name of the queue that an expression holds. One from another file is left for the graph to find. */
function queueName(queue: SyntaxNode | undefined, file: Extraction): DraftText | undefined {
  if (!queue) return undefined;
  const made = callOf(valueBehind(queue));
  const [maker] = made && QUEUE.test(made.name) ? [made] : decoratorsNamed(injected(queue), 'InjectQueue');
  if (maker) return nameOf(maker.args[0], file);
  const imported = /queue/i.test(queue.text) && !bindingOf(queue) ? draftOf(queue, file) : undefined;
  return imported && [imported];
}

/** BullMQ and Bull, on their own or in NestJS. A job goes by its queue's name, and by its own. */
export const bullmq: Framework = {
  name: 'bullmq',
  languages: SCRIPTS,
  sign: /["'/]bull(?:mq)?["']|ueue\.(?:add|process)|name: \w*JOB/,
  hooks: {
    new_expression(node, file) {
      const call = callOf(node);
      if (call?.name === 'Worker') addHandler('job', nameOf(call.args[0], file), call, call.args[1], file);
      const name = call && QUEUE.test(call.name) ? nameOf(call.args[0], file) : undefined;
      const holder = file.definitionAt(node.parent?.field('name'));
      if (name && holder) file.addresses.texts.push([holder.index, '', name]);
    },
    call_expression(node, file) {
      const call = callOf(node);
      if (!call || !/^(?:add|addBulk|process)$/.test(call.name)) return;
      const queue = queueName(call.receiver, file);
      // A set's `add` takes one argument.
      if (!queue || (call.name === 'add' && call.args.length < 2 && call.args[0]?.type !== 'object')) return;
      const own = call.args.length > 1 ? nameOf(call.args[0], file) : undefined;
      if (call.name === 'process') addHandler('job', own ?? queue, call, call.args.at(-1), file);
      else for (const name of [queue, own]) useAddress('job', name, node, file);
    },
    // A job that is made in one place and added in another, as for `addBulk`.
    object(node, file) {
      const isJob = node.children.some((part) => /^(?:data|opts)$/.test((part.field('key') ?? part).text));
      const name = isJob ? entriesOf(node).get('name') : undefined;
      if (name) useAddress('job', nameOf(name, file), name, file);
    },
    class_declaration(node, file, read) {
      const [processor] = decoratorsNamed(node, 'Processor');
      if (!processor) return;
      read();
      const nameIn = (options?: SyntaxNode): DraftText | undefined =>
        nameOf(options?.type === 'object' ? entriesOf(options).get('name') : options, file);
      for (const method of node.field('body')?.childrenOf('method_definition') ?? []) {
        const [mark] = decoratorsNamed(method, 'Process');
        const name = method.field('name');
        if (mark || name?.text === 'process')
          addAddress(
            'job',
            nameIn(mark?.args[0]) ?? nameIn(processor.args[0]),
            file.definitionAt(name),
            file,
          );
      }
    },
  },
};
