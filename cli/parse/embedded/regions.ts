import type { Extraction } from '../extraction';
import { type SourceText, SyntaxNode } from '../syntax';

/** Offsets in the whole file. */
export interface Span {
  start: number;
  end: number;
}

/** Reads parts of a file as code. Every node keeps its place in the whole file. */
export class Regions {
  readonly file: Extraction;
  readonly source: SourceText;
  /** The first line that could not be read. */
  brokenAt: number | undefined;

  constructor(file: Extraction, source: SourceText) {
    this.file = file;
    this.source = source;
  }

  text({ start, end }: Span): string {
    return this.source.text.slice(start, end);
  }

  /** A name in the markup, as a node at which a definition or a use can be recorded. */
  token({ start, end }: Span): SyntaxNode {
    return new SyntaxNode('identifier', undefined, start, end, undefined, this.source);
  }

  /** Matches a pattern that has the `d` flag, and gives the span of each group that took part. */
  match(span: Span, pattern: RegExp): (Span | undefined)[] {
    const groups = pattern.exec(this.text(span))?.indices?.slice(1) ?? [];
    return groups.map((group) => group && { start: span.start + group[0], end: span.start + group[1] });
  }

  /** Parses `code` as if it stood at `offset`. It may differ from the file's text there, apart from its names. */
  parse(code: string, offset: number): SyntaxNode {
    const { root, hasError } = this.file.parse(code, this.source, offset);
    if (hasError) this.broken(firstError(root)?.start ?? offset);
    return root;
  }

  broken(offset: number): void {
    this.brokenAt = Math.min(this.brokenAt ?? Infinity, this.source.lineAt(offset));
  }
}

/** The first node that the parser gave up on, or the gap where it missed a token. */
function firstError(root: SyntaxNode): SyntaxNode | undefined {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (node.type === 'ERROR' || node.start === node.end) return node;
    for (const child of node.children.toReversed()) pending.push(child);
  }
  return undefined;
}
