import { type Definition, type Expression, type ExpressionId, NONE, RECEIVER } from '../../core/facts';
import { type FileIndex, indexOf } from '../file-index';
import type { LanguageRules } from '../languages/rules';
import type { Reader } from '../reader';
import { type Arguments, argumentsOf } from './arguments';
import { resultOf } from './calls';
import { providedByClass } from './containers';
import { constructed } from './inference';
import { memberOf } from './members';
import { freeName, imported, provided } from './modules';
import { expectedOf, parameterOf } from './signatures';
import { basesOf, instanceOf, ofKinds, TYPE_KINDS } from './types';
import {
  type Bound,
  either,
  isFound,
  outside,
  type SymbolId,
  substitute,
  symbols,
  type Value,
} from './values';

const DEEPEST_QUESTION = 300;
/** For one question, with all that it leads to. */
const MOST_STEPS = 50_000;

/**
 * Follows expressions through imports, members and types. The same code serves every language.
 *
 * A cycle is cut where it is met, so an answer can depend on what was asked before it. A resolver therefore
 * serves one fixed list of questions and is then dropped, which keeps edges apart from the order of queries.
 */
export class Resolver {
  readonly reader: Reader;
  readonly rules: LanguageRules;
  /** The file that asks. */
  readonly user: string;
  readonly #answers = new Map<string, unknown>();
  #depth = 0;
  #steps = 0;

  constructor(reader: Reader, rules: LanguageRules, user: string) {
    this.reader = reader;
    this.rules = rules;
    this.user = user;
  }

  /** Answers a question once. Meeting it again while it is open is a cycle, and has no answer. */
  once<Answer>(question: string, answer: () => Answer): Answer | undefined {
    if (this.#answers.has(question)) return this.#answers.get(question) as Answer;
    this.#answers.set(question, undefined);
    const result = this.bounded(answer);
    this.#answers.set(question, result);
    return result;
  }

  /** Runs a step that may recur without end in code that does not compile. */
  bounded<Answer>(answer: () => Answer): Answer | undefined {
    this.#steps = this.#depth === 0 ? 0 : this.#steps + 1;
    if (this.#depth > DEEPEST_QUESTION || this.#steps > MOST_STEPS) return undefined;
    this.#depth++;
    const result = answer();
    this.#depth--;
    return result;
  }

  definition({ path, index }: SymbolId): Definition | undefined {
    return this.reader.facts(path)?.definitions[index];
  }

  index(path: string): FileIndex | undefined {
    const facts = this.reader.facts(path);
    return facts && indexOf(facts);
  }

  /** An expression in a definition's declaration, as seen through the receiver that it was reached by. */
  declared(symbol: Bound, id: ExpressionId | undefined): Value {
    return substitute(this.evaluate(symbol.path, id), symbol.types);
  }

  evaluate(path: string, id: ExpressionId | undefined): Value {
    if (id === undefined || id === NONE) return undefined;
    return this.once(`${id} ${path}`, () => {
      const expression = this.reader.facts(path)?.expressions[id];
      return expression && this.#evaluate(path, expression);
    });
  }

  /** A name in a type's place. A member that is named after its type does not hide that type. */
  typeNamed(path: string, id: ExpressionId): Value {
    const value = this.evaluate(path, id);
    const expression = this.reader.facts(path)?.expressions[id];
    if (!this.rules.overloads || expression?.[0] !== 'within' || value?.kind !== 'symbols') return value;
    return ofKinds(this, value.symbols, TYPE_KINDS).length > 0 ? value : this.typeNamed(path, expression[3]);
  }

  #within(path: string, scope: ExpressionId, name: string, otherwise: ExpressionId): Value {
    const member = memberOf(this, this.evaluate(path, scope), name, true);
    const outer = (): Value => this.evaluate(path, otherwise);
    if (member?.kind === 'symbols' && this.rules.implicitReceivers) return { ...member, otherwise: outer };
    // A name in brackets is looked up in the table of the language's own types.
    if (isFound(member) || (member && name.startsWith('['))) return member;
    // The nearest receiver that has a function hides the others, be it from the library.
    return member?.kind === 'function' && this.rules.implicitReceivers ? member : (outer() ?? member);
  }

  #call(path: string, id: ExpressionId, args: Arguments): Value {
    const callee = this.evaluate(path, id);
    const result = resultOf(this, callee, args);
    const isOpen =
      !result ||
      (result.kind === 'outside' && result.isGuess) ||
      (result.kind === 'variable' && result.isUnknown);
    return (isOpen && callee?.kind !== 'function' && providedByClass(this, path, id, args)) || result;
  }

  #function(path: string, result: ExpressionId, parameters: ExpressionId[]): Value {
    const value = (id: ExpressionId | undefined): Value => this.evaluate(path, id);
    const last = this.reader.facts(path)?.expressions[parameters.at(-1) ?? NONE];
    const receiver = last?.[0] === 'builtin' && last[1] === RECEIVER ? () => value(last[2]) : undefined;
    const taken = receiver ? parameters.slice(0, -1) : parameters;
    return { kind: 'function', result: () => value(result), parameters: () => taken.map(value), receiver };
  }

  #expected(path: string, id: ExpressionId, position: number): Value {
    const call = this.reader.facts(path)?.expressions[id];
    if (call?.[0] !== 'call' && call?.[0] !== 'new') return undefined;
    const [kind, callee, ...operands] = call;
    return expectedOf(
      this,
      this.evaluate(path, callee),
      kind === 'new',
      argumentsOf(this, path, operands),
      position,
    );
  }

  #evaluate(path: string, expression: Expression): Value {
    const value = (id: ExpressionId): Value => this.evaluate(path, id);
    const values = (from: number): Value[] => (expression.slice(from) as ExpressionId[]).map(value);
    const args = (): Arguments => argumentsOf(this, path, expression.slice(2) as ExpressionId[]);
    switch (expression[0]) {
      case 'name':
        return freeName(this, path, expression[1], expression[2]);
      case 'within':
        return this.#within(path, expression[1], expression[2], expression[3]);
      case 'provided':
        return provided(this, path, expression[1]);
      case 'definition':
        return symbols((expression.slice(1) as number[]).map((index) => ({ path, index })));
      case 'import':
        return imported(this, path, expression[1]);
      case 'file':
        return { kind: 'module', path };
      case 'namespace':
        return expression[1]
          .split('.')
          .reduce<Value>((owner, name) => memberOf(this, owner, name), { kind: 'namespace', name: '' });
      case 'member':
        return memberOf(this, value(expression[1]), expression[2]);
      case 'call':
        return this.#call(path, expression[1], args());
      case 'new':
        return constructed(this, instanceOf(this, value(expression[1]), []), args());
      case 'instance':
        return instanceOf(this, this.typeNamed(path, expression[1]), values(2));
      case 'builtin':
        return outside(expression[1], values(2));
      case 'super': {
        const type = instanceOf(this, value(expression[1]), []);
        const bases = type?.kind === 'instance' ? basesOf(this, type) : [];
        return bases.length > 0 ? { kind: 'either', options: bases, isOrdered: true } : outside();
      }
      case 'variable':
        return { kind: 'variable', name: expression[1], bound: () => value(expression[2]) };
      case 'function':
        return this.#function(path, expression[1], expression.slice(2) as ExpressionId[]);
      case 'parameter':
        return parameterOf(this, value(expression[1]), Number(expression[2]));
      case 'expected':
        return this.#expected(path, expression[1], Number(expression[2]));
      case 'either':
        return either(values(1));
      case 'record':
        return {
          kind: 'record',
          path,
          keys: expression[1].split(' '),
          values: expression.slice(2) as ExpressionId[],
        };
    }
  }
}
