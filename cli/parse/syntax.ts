/** A text that nodes point into. A part that is parsed again shares the whole file's. */
export class SourceText {
  readonly text: string;
  readonly #lineStarts: number[] = [0];
  /** Comments are kept out of the tree, so that a rule can count children. From end offset to start. */
  readonly comments = new Map<number, number>();

  constructor(text: string) {
    this.text = text;
    for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1))
      this.#lineStarts.push(at + 1);
  }

  lineAt(offset: number): number {
    let low = 0;
    let high = this.#lineStarts.length;
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.#lineStarts[middle] ?? 0) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }
}

const NO_CHILDREN: SyntaxNode[] = [];

/** A node of a syntax tree as a plain object. Reading tree-sitter's own nodes costs a call into WASM each time. */
export class SyntaxNode {
  readonly type: string;
  /** The field under which its parent holds it. */
  readonly fieldName: string | undefined;
  readonly start: number;
  readonly end: number;
  readonly parent: SyntaxNode | undefined;
  readonly source: SourceText;
  /** Named nodes, and tokens that fill a field. Never comments. */
  children: SyntaxNode[] = NO_CHILDREN;
  #tokens: string[] | undefined;

  constructor(
    type: string,
    fieldName: string | undefined,
    start: number,
    end: number,
    parent: SyntaxNode | undefined,
    source: SourceText,
  ) {
    this.type = type;
    this.fieldName = fieldName;
    this.start = start;
    this.end = end;
    this.parent = parent;
    this.source = source;
  }

  get text(): string {
    return this.source.text.slice(this.start, this.end);
  }

  get line(): number {
    return this.source.lineAt(this.start);
  }

  /** The line of the last character. */
  get endLine(): number {
    return this.source.lineAt(Math.max(this.end - 1, this.start));
  }

  get first(): SyntaxNode | undefined {
    return this.children[0];
  }

  get last(): SyntaxNode | undefined {
    return this.children.at(-1);
  }

  field(name: string): SyntaxNode | undefined {
    for (const child of this.children) if (child.fieldName === name) return child;
    return undefined;
  }

  fields(name: string): SyntaxNode[] {
    return this.children.filter((child) => child.fieldName === name);
  }

  child(type: string): SyntaxNode | undefined {
    for (const child of this.children) if (child.type === type) return child;
    return undefined;
  }

  childrenOf(type: string): SyntaxNode[] {
    return this.children.filter((child) => child.type === type);
  }

  /** Whether a keyword or an operator stands directly in this node. Brackets, commas and dots are not kept. */
  has(token: string): boolean {
    return this.#tokens?.includes(token) ?? false;
  }

  /** A keyword in this node as a node of its own, for a name or a call that has no other. */
  token(keyword: RegExp): SyntaxNode | undefined {
    const found = keyword.exec(this.text);
    if (!found) return undefined;
    const start = this.start + found.index;
    return new SyntaxNode(found[0], undefined, start, start + found[0].length, this, this.source);
  }

  addChild(child: SyntaxNode): void {
    if (this.children === NO_CHILDREN) this.children = [child];
    else this.children.push(child);
  }

  addToken(token: string): void {
    this.#tokens ??= [];
    this.#tokens.push(token);
  }
}
