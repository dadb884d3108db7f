import { type Framework, SCRIPTS } from './framework';
import { callOf } from './reading/calls';

const HANDLER = /^(define(Cached|Lazy)?EventHandler|(cachedE|e)ventHandler|defineOAuth\w+EventHandler)$/;

/** Gives a name to the handler that a file of Nuxt's server exports. Its route comes from the file's path. */
export const nuxt: Framework = {
  name: 'nuxt',
  languages: SCRIPTS,
  sign: /export default \w*[eE]ventHandler/,
  hooks: {
    export_statement(node, file) {
      const call = callOf(node.field('value'));
      if (!call || !HANDLER.test(call.name)) return;
      const parts = { name: call.nameNode, title: 'default', range: node, unbound: true };
      file.adopt(call.node, file.define({ kind: 'function', role: 'route', ...parts }));
    },
  },
};
