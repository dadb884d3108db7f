import type { Framework } from './framework';
import { addAddress, nameOf, useAddress } from './reading/addresses';
import { bindingOf } from './reading/bindings';
import { callOf, draftOf, wordOf } from './reading/calls';
import { pythonDecorators } from './reading/decorated';

const QUEUES = /^(?:delay|delay_on_commit|apply_async|apply_async_on_commit|si?)$/;

/** Celery. A task is queued through its function, or by its name. */
export const celery: Framework = {
  name: 'celery',
  languages: ['python'],
  sign: /\.(?:delay|apply_async)\w*\(|\.si?\(|@(?:[\w.]+\.|shared_)?task\b|send_task\(|celery|CELERY/,
  hooks: {
    decorated_definition(node, file, read) {
      const task = pythonDecorators(node).find(({ name }) => name === 'task' || name === 'shared_task');
      const name = node.field('definition')?.field('name');
      if (!task || !name) return;
      read();
      addAddress(
        'job',
        nameOf(task.call?.keywords.get('name'), file) ?? [name.text],
        file.definitionAt(name),
        file,
      );
    },
    call(node, file, read) {
      const call = callOf(node);
      if (call?.name === 'send_task' || call?.name === 'signature')
        useAddress('job', nameOf(call.args[0], file), node, file);
      const task = call && QUEUES.test(call.name) ? call.receiver : undefined;
      // A variable or a field holds some other object with such a method, as a pool is.
      if (!task || task.text.startsWith('self') || bindingOf(task)) return;
      read();
      const callee = draftOf(task, file);
      if (callee) file.call(task.field('attribute') ?? task, callee);
    },
    // An entry of the schedule.
    pair(node, file) {
      if (wordOf(node.first) === 'task' && /celery|CELERY/.test(node.source.text))
        useAddress('job', nameOf(node.last, file), node, file);
    },
  },
};
