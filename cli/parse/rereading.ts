import { type Expression, NONE } from '../../worker/core/facts';
import type { Declared, Extracted, Findings } from './findings';
import type { SyntaxNode } from './syntax';

/** Runs another reading of a file, and keeps only the calls and mentions that the earlier ones have not met. */
function withNewUses(found: Findings, read: () => void): void {
  const [calls, mentions] = [found.calls.splice(0), found.mentions.splice(0)];
  const met = new Set([...calls, ...mentions].map(({ name }) => name.start));
  const merge = <Use extends { name: { start: number } }>(uses: Use[], earlier: Use[]): void => {
    const added = uses.splice(0).filter(({ name }) => !met.has(name.start));
    for (const use of earlier.concat(added)) uses.push(use);
  };
  read();
  merge(found.calls, calls);
  merge(found.mentions, mentions);
}

/** Moves the definitions that a later reading added to their places in the file. */
function sorted(facts: Extracted): Extracted {
  const order = [...facts.definitions.entries()].sort(([, left], [, right]) => left.start - right.start);
  const indexes = new Map(order.map(([old], index) => [old, index]));
  const moved = (index: number): number => indexes.get(index) ?? NONE;
  return {
    ...facts,
    definitions: order.map(([, definition]) => ({ ...definition, parent: moved(definition.parent) })),
    calls: facts.calls.map(([line, name, callee, owner]) => [line, name, callee, moved(owner)]),
    references: facts.references.map(([line, name, value, owner, kind]) => [
      line,
      name,
      value,
      moved(owner),
      kind,
    ]),
    expressions: facts.expressions.map(
      (expression): Expression =>
        expression[0] === 'definition'
          ? ['definition', ...(expression.slice(1) as number[]).map(moved)]
          : expression,
    ),
  };
}

/** Merges the readings of a file whose `#if`s cut through statements. */
export class Readings {
  readonly #found: Findings;
  /** What earlier readings defined, by name and line. A definition with two heads is known by its last line. */
  #defined: Map<string, Declared> | undefined;

  constructor(found: Findings) {
    this.#found = found;
  }

  again(read: () => void): void {
    this.#defined = new Map();
    for (const declared of this.#found.definitions) {
      const { name, line, end } = declared.definition;
      this.#defined.set(`${name} at ${line}`, declared).set(`${name} to ${end}`, declared);
    }
    withNewUses(this.#found, read);
  }

  /** The definition that an earlier reading has made of these nodes. */
  earlier(name: SyntaxNode, range: SyntaxNode, title = name.text): Declared | undefined {
    return (
      this.#defined?.get(`${title} at ${name.line}`) ?? this.#defined?.get(`${title} to ${range.endLine}`)
    );
  }

  /** Addresses refer to definitions too, so a file that has any keeps the order of reading. */
  inFileOrder(facts: Extracted): Extracted {
    const hasAddresses = facts.addresses ?? facts.addressUses ?? facts.mounts ?? facts.texts;
    return this.#defined && !hasAddresses ? sorted(facts) : facts;
  }
}
