import { posix } from 'node:path';
import { pascalCase } from '../../../worker/core/casing';
import { type Draft, member } from '../drafts';
import type { Language } from '../language';
import { destructure } from '../languages/typescript/patterns';
import type { SyntaxNode } from '../syntax';
import type { Regions, Span } from './regions';

// What the formats whose regions are JavaScript share.

const PATH = /^\s*(?:[\w$]+\??\.)*([\w$]+)\s*$/d;

/** A component goes by its file's name, and an index file by its folder's. */
export function componentName(path: string): string {
  const { name, dir } = posix.parse(path.replace(/\.(?:client|server|global)(?=\.vue$)/, ''));
  return pascalCase(name === 'index' ? posix.basename(dir) : name) || 'Index';
}

export function parseScript(regions: Regions, span: Span, { prepare }: Language): SyntaxNode {
  const code = regions.text(span);
  return regions.parse(prepare?.(code) ?? code, span.start);
}

/** Visits an expression and returns its value. `code` stands in for text that is not quite JavaScript. */
export function expression(regions: Regions, span: Span | undefined, code?: string): Draft {
  const text = code ?? (span && regions.text(span));
  if (!span || !text?.trim()) return undefined;
  // The array lets it be an object, a spread or only a comment.
  const root = regions.parse(`[${text}\n]`, span.start - 1);
  const list = root.first?.first;
  return regions.file.visitAll(list?.type === 'array' ? list.children : root.children)[0];
}

/** What runs on an event: statements, or the name of a function, which the framework calls. */
export function handler(regions: Regions, span: Span): void {
  const [name] = regions.match(span, PATH);
  const { file } = regions;
  const code = regions.text(span);
  if (/^\s*(?:\{|function\b)/.test(code)) return void expression(regions, span);
  const statements = regions.parse(code, span.start);
  const path = name && statements.first?.first;
  if (path) file.call(path.field('property') ?? path, file.visit(path));
  else file.visitChildren(statements);
}

/** Binds a list of names or patterns, as a function's parameters are written. The first holds `value`. */
export function bindPatterns(regions: Regions, span: Span | undefined, value?: Draft): void {
  if (!span) return;
  const arrow = regions.parse(`(${regions.text(span)})=>0`, span.start - 1).first?.first;
  for (const [at, parameter] of (arrow?.field('parameters')?.children ?? []).entries()) {
    const type = regions.file.visit(parameter.field('type'));
    destructure(
      parameter.field('pattern') ?? parameter,
      type ?? (at === 0 ? value : undefined),
      regions.file,
    );
  }
}

/** Records a tag such as `<Card>` or `<Menu.Item>` as a call of what the script has under that name. */
export function useComponent(regions: Regions, span: Span): void {
  const [head = '', ...members] = regions.text(span).split('.');
  const name = regions.token({ start: span.end - (members.at(-1) ?? head).length, end: span.end });
  regions.file.call(name, members.reduce(member, regions.file.lookup(head)));
}
