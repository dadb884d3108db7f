import { instance, member } from '../drafts';
import type { Framework } from './framework';
import { callOf, draftOf } from './reading/calls';

const QUEUES = /^perform_(?:later|now|async|in|at|inline|bulk)$/;

/** Active Job and Sidekiq. Queueing a job is a call of its `perform`. */
export const activeJob: Framework = {
  name: 'active-job',
  languages: ['ruby'],
  sign: /\.perform_/,
  hooks: {
    call(node, file) {
      const call = callOf(node);
      if (!call || !QUEUES.test(call.name)) return;
      const options = callOf(call.receiver);
      const job = draftOf(options?.name === 'set' ? options.receiver : call.receiver, file);
      if (job) file.call(call.nameNode, member(instance(job), 'perform'));
    },
  },
};
