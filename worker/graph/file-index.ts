import { type ExpressionId, type Facts, NONE } from '../core/facts';
import { memberName, receiverName } from './names';

/** A file's definitions by where they can be found. */
export class FileIndex {
  readonly exports: Map<string, ExpressionId>;
  readonly #members = new Map<string, number[]>();
  readonly #named = new Map<string, number[]>();

  constructor(facts: Facts) {
    this.exports = new Map(facts.exports);
    for (const [index, definition] of facts.definitions.entries()) {
      const { name, parent } = definition;
      const receiver = receiverName(facts, definition);
      append(this.#named, name, index);
      if (receiver !== undefined && !definition.isExtension)
        append(this.#members, `.${receiver} ${memberName(definition)}`, index);
      // An extension that a class declares is imported from that class.
      const isOfClass = definition.kind === 'method' && facts.definitions[parent]?.kind === 'class';
      if (parent !== NONE && (receiver === undefined || isOfClass))
        append(this.#members, `${parent} ${memberName(definition)}`, index);
    }
  }

  named(name: string): number[] {
    return this.#named.get(name) ?? [];
  }

  members(parent: number, name: string): number[] {
    return this.#members.get(`${parent} ${name}`) ?? [];
  }

  /** Members that are declared outside a type of this name. */
  attached(type: string, name: string): number[] {
    return this.#members.get(`.${type} ${name}`) ?? [];
  }
}

export function append<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

const indexes = new WeakMap<Facts, FileIndex>();

export function indexOf(facts: Facts): FileIndex {
  let index = indexes.get(facts);
  if (!index) {
    index = new FileIndex(facts);
    indexes.set(facts, index);
  }
  return index;
}
