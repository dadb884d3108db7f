import { HOLE, type Text } from '../../../../worker/core/address-facts';
import type { Draft } from '../../drafts';
import type { Extraction } from '../../extraction';
import type { SyntaxNode } from '../../syntax';
import { bindingOf } from './bindings';
import {
  bare,
  type CallParts,
  calleeOf,
  callOf,
  draftOf,
  entriesOf,
  isLambda,
  memberParts,
  wordOf,
} from './calls';

export type DraftText = Text<Draft>;

/** The types of node that are string literals. */
export const STRINGS =
  'string template_string interpreted_string_literal raw_string_literal string_literal encapsed_string ' +
  'verbatim_string_literal interpolated_string_expression line_string_literal';
const STRING_TYPES = new Set(STRINGS.split(' '));
const INSERTED =
  /substitution$|^interpolat(ion|ed_identifier|ed_expression)$|^(variable_name|member_access_expression|subscript_expression)$/;
const FORMATS = /^(Sprintf|sprintf|[fF]ormat|formatted)$/;
const PLACEHOLDER = /%[sdv]|\{\w*\}/;
/** Calls that give back the URL that they are given, with a query or a base added. */
const URL_MAKERS = /^(URL|URI|Uri|create|encodeURI|url|route|apiUrl|withQuery)$/;
const DEEPEST = 12;
/** Constants that are built from one another could otherwise double the work at each step. */
const MOST_STEPS = 200;

export function isString(node: SyntaxNode | undefined): boolean {
  return node !== undefined && STRING_TYPES.has(node.type);
}

/** What a function returns, if its body is or ends in one expression. */
export function returnedBy(callable: SyntaxNode): SyntaxNode | undefined {
  const body = callable.field('body');
  if (!body || !/block|body_statement|compound_statement/.test(body.type)) return body;
  const last = body.last?.type === 'statement_list' ? body.last.last : body.last;
  if (last?.type !== 'return_statement') return body.type === 'body_statement' ? last : undefined;
  return last.first?.type === 'expression_list' ? last.first.first : last.first;
}

/** The expression in this file that a name or an entry of a table stands for. */
export function valueBehind(node: SyntaxNode | undefined, depth = 0): SyntaxNode | undefined {
  const bound = bindingOf(node);
  const [owner, key] = (!bound && depth < DEEPEST && memberParts(node)) || [];
  return bare(key ? entriesOf(valueBehind(owner, depth + 1)).get(key.text) : bound?.value);
}

class TextReader {
  readonly #file: Extraction;
  #steps = 0;

  constructor(file: Extraction) {
    this.#file = file;
  }

  read(written: SyntaxNode | undefined): DraftText {
    const node = bare(written);
    if (!node || ++this.#steps > MOST_STEPS) return [HOLE];
    if (isString(node)) return this.#literal(node);
    if (/symbol$/.test(node.type)) return [wordOf(node)];
    if (node.type === 'concatenated_string') return node.children.flatMap((part) => this.read(part));
    if (/^(binary|additive)/.test(node.type)) return this.#operation(node);
    if (node.type === 'macro_invocation' && node.first?.text === 'format')
      return this.#formatted(node.last?.children.slice(0, 1) ?? []);
    const call = callOf(node);
    if (call) return this.#result(call);
    const value = valueBehind(node);
    if (value) return this.read(value);
    return [(!bindingOf(node) && draftOf(node, this.#file)) || HOLE];
  }

  #literal(node: SyntaxNode): DraftText {
    const { text } = node.source;
    const [opening = '', quote = ''] =
      /^[\w$@#]{0,3}("""|'''|["'`])/.exec(text.slice(node.start, node.start + 6)) ?? [];
    const pieces: DraftText = [];
    let from = node.start + opening.length;
    for (const part of node.children.filter(({ type }) => INSERTED.test(type))) {
      const inner = /^(template|interpolation)/.test(part.type)
        ? part.children.find(({ type }) => !/brace$/.test(type))
        : part;
      pieces.push(text.slice(from, part.start).replace(/(\$\{?|\{|\\\()$/, ''), ...this.read(inner));
      from = part.end + Number(inner === part && /[})]/.test(text[part.end] ?? ''));
    }
    pieces.push(text.slice(from, node.end - quote.length));
    // Kotlin's grammar leaves `$name` in the text.
    if (this.#file.language !== 'kotlin') return pieces;
    return pieces.map((piece) => (typeof piece === 'string' ? piece.replace(/\$\w+/g, HOLE) : piece));
  }

  #operation(node: SyntaxNode): DraftText {
    const operator = node.source.text.slice(node.first?.end, node.last?.start).trim();
    if (operator === '+' || operator === '.') return [...this.read(node.first), ...this.read(node.last)];
    // What follows `||` is the default, as for a prefix that the environment may set.
    return /^(\|\||\?\?)$/.test(operator) && /^.\//.test(node.last?.text ?? '')
      ? this.read(node.last)
      : [HOLE];
  }

  #formatted([template, ...values]: SyntaxNode[]): DraftText {
    const filled = (piece: string): DraftText =>
      piece.split(PLACEHOLDER).flatMap((part, at) => (at ? [...this.read(values.shift()), part] : [part]));
    return this.read(template).flatMap((piece) => (typeof piece === 'string' ? filled(piece) : [piece]));
  }

  #result(call: CallParts): DraftText {
    const { name, receiver, args, nameNode } = call;
    if (FORMATS.test(name))
      return this.#formatted(receiver && isString(receiver) ? [receiver, ...args] : args);
    const callable = valueBehind(receiver ? nameNode.parent : nameNode);
    if (callable && isLambda(callable)) return this.read(returnedBy(callable));
    const given = URL_MAKERS.test(name) ? this.read(args[0]) : [];
    return given.some((piece) => typeof piece === 'string' && piece.includes('/'))
      ? given
      : [calleeOf(call, this.#file) ?? HOLE];
  }
}

/** The string that an expression gives, as far as this file shows it. Names from other files stay as drafts. */
export function textOf(node: SyntaxNode | undefined, file: Extraction): DraftText {
  const text: DraftText = [];
  for (const piece of node ? new TextReader(file).read(node) : []) {
    const last = text.at(-1);
    if (typeof piece === 'string' && typeof last === 'string') text[text.length - 1] = last + piece;
    else if (piece !== '') text.push(piece);
  }
  return text;
}

/** A text with a hole for each name. */
export function sketchOf(text: DraftText): string {
  return text.map((piece) => (typeof piece === 'string' ? piece : HOLE)).join('');
}
