import type { Regions, Span } from './regions';

export interface Attribute {
  name: string;
  /** Of the name. */
  span: Span;
  /** Without its quotes. */
  value?: Span;
  /** The code in its braces, in a dialect that has single ones. */
  code: Span[];
}

export interface Element {
  kind: 'element';
  name: string;
  /** Of the name. */
  span: Span;
  attributes: Attribute[];
  children: Markup[];
  /** The content of a script or a style, which is not markup. */
  raw?: Span;
}

/** Code in braces, or the head of a block such as `{#each …}` or `@for (…) {` with what the block holds. */
export interface Code {
  kind: 'code';
  keyword?: string;
  span: Span;
  children: Markup[];
}

export type Markup = Element | Code;

export interface Dialect {
  /** What opens code in text. Single braces also hold code in a tag. */
  braces: '{' | '{{';
  blocks?: 'svelte' | 'angular';
  /** Whether an element's content is not markup, beside scripts and styles. */
  isRaw?(element: Element, depth: number): boolean;
}

const VOID = /^(?:area|base|br|col|embed|hr|img|input|link|meta|source|track|wbr)$/;
/** Deeper elements, which come of tags that are never closed, are read as siblings. */
const DEEPEST_ELEMENT = 100;
const TAG_NAME = /[A-Za-z][^\s/>{<]*/y;
const ATTRIBUTE_NAME = /[^\s=>/{"'<]+/y;
const EQUALS = /\s*=\s*/y;
const SVELTE_BLOCK = /[#:/@]\w+/y;
const ANGULAR_BLOCK =
  /@(else if|if|else|for|empty|switch|case|default|defer|placeholder|loading|error|let)\b\s*/y;
/** A bracket, or what may hide one. A quote after a letter is an apostrophe in nested markup. */
const BRACKETS =
  /[(){}]|(?<![\w\\])(?:"(?:[^"\\\n]|\\.){0,2000}"|'(?:[^'\\\n]|\\.){0,2000}')|\/\*[\s\S]{0,2000}?\*\/|(?<=^|\s)\/\/ .*|\\./gm;

/** A forgiving reader of HTML with code in it. It keeps only elements and code. */
class MarkupReader {
  readonly top: Markup[] = [];
  readonly #open: Markup[] = [];
  readonly #regions: Regions;
  readonly #dialect: Dialect;
  /** The file up to the end of the markup. */
  readonly #text: string;
  #at: number;

  constructor(regions: Regions, { start, end }: Span, dialect: Dialect) {
    this.#regions = regions;
    this.#dialect = dialect;
    this.#text = regions.source.text.slice(0, end);
    this.#at = start;
  }

  read(): void {
    const next = this.#dialect.blocks === 'angular' ? /[<{}@]/g : /[<{]/g;
    for (next.lastIndex = this.#at; next.test(this.#text); next.lastIndex = this.#at) {
      this.#at = next.lastIndex - 1;
      if (this.#skips('<!--')) this.#upTo('-->');
      else if (this.#skips('</')) this.#closeElement(this.#take(TAG_NAME));
      else if (this.#skips('<')) this.#element();
      else if (this.#skips(this.#dialect.braces)) this.#code();
      else if (this.#skips('}')) this.#closeBlock();
      else if (!this.#angularBlock()) this.#at += 1;
    }
  }

  #skips(mark: string): boolean {
    const isThere = this.#text.startsWith(mark, this.#at);
    if (isThere) this.#at += mark.length;
    return isThere;
  }

  #take(pattern: RegExp): string {
    pattern.lastIndex = this.#at;
    const taken = pattern.exec(this.#text)?.[0] ?? '';
    this.#at += taken.length;
    return taken;
  }

  /** Moves past a closing mark that stands at `end`. One that is missing takes the rest of the markup. */
  #closedAt(end: number, length: number): Span {
    const start = this.#at;
    if (end < 0) this.#regions.broken(start);
    this.#at = end < 0 ? this.#text.length : end + length;
    return { start, end: end < 0 ? this.#at : end };
  }

  #upTo(mark: string): Span {
    return this.#closedAt(this.#text.indexOf(mark, this.#at), mark.length);
  }

  /** The code up to the partner of a bracket that has been passed. */
  #balanced(opener: '{' | '('): Span {
    const closer = opener === '{' ? '}' : ')';
    let depth = 1;
    BRACKETS.lastIndex = this.#at;
    for (let found = BRACKETS.exec(this.#text); found; found = BRACKETS.exec(this.#text)) {
      if (found[0] === opener) depth += 1;
      if (found[0] === closer && --depth === 0) return this.#closedAt(found.index, 1);
    }
    return this.#closedAt(-1, 0);
  }

  #add(node: Markup, holdsMore: boolean): void {
    (this.#open.at(-1)?.children ?? this.top).push(node);
    if (holdsMore && this.#open.length < DEEPEST_ELEMENT) this.#open.push(node);
  }

  #closeElement(name: string): void {
    const at = this.#open.findLastIndex((node) => node.kind === 'element' && node.name === name);
    if (at >= 0) this.#open.length = at;
  }

  #closeBlock(): void {
    const at = this.#open.findLastIndex(({ kind }) => kind === 'code');
    if (at >= 0) this.#open.length = at;
  }

  #code(): void {
    const mark = this.#dialect.blocks === 'svelte' ? this.#take(SVELTE_BLOCK) : '';
    const span = this.#dialect.braces === '{' ? this.#balanced('{') : this.#upTo('}}');
    if (/^[:/]/.test(mark)) this.#closeBlock();
    if (mark.startsWith('/')) return;
    this.#add({ kind: 'code', keyword: mark.slice(1) || undefined, span, children: [] }, /^[#:]/.test(mark));
  }

  #angularBlock(): boolean {
    const keyword = this.#take(ANGULAR_BLOCK).slice(1).trim();
    if (keyword === 'let') this.#add({ kind: 'code', keyword, span: this.#upTo(';'), children: [] }, false);
    else if (keyword) {
      const span = this.#skips('(') ? this.#balanced('(') : { start: this.#at, end: this.#at };
      if (this.#take(/\s*\{/y)) this.#add({ kind: 'code', keyword, span, children: [] }, true);
    }
    return keyword !== '';
  }

  #element(): void {
    const start = this.#at;
    const name = this.#take(TAG_NAME);
    if (!name) return;
    const element: Element = {
      kind: 'element',
      name,
      span: { start, end: this.#at },
      attributes: [],
      children: [],
    };
    while (this.#at < this.#text.length && !this.#skips('>')) {
      const attribute = this.#attribute();
      if (attribute) element.attributes.push(attribute);
      else this.#at += 1;
    }
    const isEmpty = this.#text[this.#at - 2] === '/' || VOID.test(name);
    const isRaw = name === 'script' || name === 'style' || this.#dialect.isRaw?.(element, this.#open.length);
    if (isRaw && !isEmpty) element.raw = this.#upTo(`</${name}`);
    this.#add(element, !isEmpty && !isRaw);
  }

  #attribute(): Attribute | undefined {
    const start = this.#at;
    const hasBraces = this.#dialect.braces === '{';
    if (hasBraces && this.#skips('{'))
      return { name: '', span: { start, end: start }, code: [this.#balanced('{')] };
    const name = this.#take(ATTRIBUTE_NAME);
    if (!name) return undefined;
    const attribute: Attribute = { name, span: { start, end: this.#at }, code: [] };
    if (!this.#take(EQUALS)) return attribute;
    const quote = this.#take(/["']/y);
    const valueStart = this.#at;
    // Astro has no code within quotes.
    const holdsCode = hasBraces && (!quote || this.#dialect.blocks === 'svelte');
    const isEnd = (character: string): boolean => (quote ? character === quote : /[\s>]/.test(character));
    while (this.#at < this.#text.length && !isEnd(this.#text.charAt(this.#at))) {
      if (holdsCode && this.#skips('{')) attribute.code.push(this.#balanced('{'));
      else this.#at += 1;
    }
    attribute.value = { start: valueStart, end: this.#at };
    if (!this.#skips(quote)) this.#regions.broken(valueStart);
    return attribute;
  }
}

export function markupIn(regions: Regions, span: Span, dialect: Dialect): Markup[] {
  const reader = new MarkupReader(regions, span, dialect);
  reader.read();
  return reader.top;
}

export function attributeOf(element: Element, name: string): Attribute | undefined {
  return element.attributes.find((attribute) => attribute.name === name);
}

export function elementsNamed(markup: Markup[], name: string): Element[] {
  return markup.filter((node): node is Element => node.kind === 'element' && node.name === name);
}
