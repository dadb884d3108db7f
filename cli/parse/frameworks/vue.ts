import { type Draft, either, functionOf, member, record, resultOf } from '../drafts';
import { type Framework, SCRIPTS } from './framework';
import { argumentOf, TYPE_ARGUMENTS, typeArgumentOf } from './reading/type-arguments';

/** The binding that holds a component's props, and the member through which its template sees into a ref. */
export const PROPS = '[props]';
export const UNWRAPPED = '[unwrapped]';

function refOf(value: Draft): Draft {
  return record([
    ['value', value],
    [UNWRAPPED, value],
  ]);
}

/** What Vue's and Pinia's functions hold, so that a chain can be followed through them. */
export const vue: Framework = {
  name: 'vue',
  languages: SCRIPTS,
  sign: /\bdefine(?:Props|Store|Model)\b|\b(?:ref|shallowRef|computed|reactive)[<(]/,
  hooks: {
    ...TYPE_ARGUMENTS,
    call_expression(node, file, read) {
      const result = read();
      const [type, first] = [typeArgumentOf(node), argumentOf(result, 0)];
      const callee = node.field('function');
      if (callee?.type !== 'identifier') return undefined;
      // The call's own result stays an option, since a repo may have such a function of its own.
      switch (callee.text) {
        case 'ref':
        case 'shallowRef':
        case 'defineModel':
          // A ref holds the value of a constant that it starts with, and is no other name for it.
          return either([refOf(type ?? resultOf(functionOf(first))), result]);
        case 'computed':
          return either([refOf(type ?? resultOf(first)), result]);
        case 'reactive':
        case 'toRefs':
        case 'withDefaults':
          return either([type ?? first, result]);
        case 'defineProps':
          file.assign(PROPS, type);
          return type;
        case 'defineStore': {
          const store = argumentOf(result, 1) ?? first;
          return functionOf(either([resultOf(store), member(store, 'actions'), member(store, 'getters')]));
        }
        default:
          return undefined;
      }
    },
  },
};
