import { blanked } from '../conditionals';
import { tsx } from '../languages/typescript';
import type { EmbeddedFormat } from './format';
import { attributeOf, type Element, type Markup, markupIn } from './markup';
import type { Regions, Span } from './regions';
import { componentName, expression, parseScript, useComponent } from './script';

const FRONT_MATTER = /^\s*---([\s\S]*?)^---/dm;

/** Markup within code is JSX, apart from its comments and the content of its scripts and styles. */
function readCode(regions: Regions, span: Span): void {
  const code = regions
    .text(span)
    .replace(
      /<!--[\s\S]{0,2000}?-->|(?<=<(script|style)\b[^<>]{0,200}[^/]>)[\s\S]{0,9000}?(?=<\/\1>)/g,
      blanked,
    );
  expression(regions, span, code);
}

/** A script runs in the browser, and sees nothing of the front matter. */
function readScript(regions: Regions, script: Element): void {
  const { file } = regions;
  const [from, type] = ['src', 'type'].map((name) => attributeOf(script, name)?.value);
  if (from && regions.text(from).startsWith('.')) file.import(regions.text(from), '*', regions.token(from));
  const { raw } = script;
  if (raw && (!type || /^module$|script$/.test(regions.text(type))))
    file.scoped(() => file.visitChildren(parseScript(regions, raw, tsx)));
}

function readMarkup(regions: Regions, markup: Markup[]): void {
  for (const node of markup) {
    if (node.kind === 'code') {
      readCode(regions, node.span);
      continue;
    }
    if (/^[A-Z]|\./.test(node.name)) useComponent(regions, node.span);
    for (const span of node.attributes.flatMap(({ code }) => code)) readCode(regions, span);
    if (node.name === 'script') readScript(regions, node);
    readMarkup(regions, node.children);
  }
}

export const astro: EmbeddedFormat = {
  name: 'astro',
  files: /\.astro$/i,
  kind: 'component',
  title: componentName,
  language: () => tsx,
  read(regions) {
    const { text } = regions.source;
    const hasScript = text.trimStart().startsWith('---');
    const [script] = hasScript ? regions.match({ start: 0, end: text.length }, FRONT_MATTER) : [];
    if (hasScript && !script) return regions.broken(0);
    if (script) regions.file.visitChildren(parseScript(regions, script, tsx));
    const isRaw = (element: Element): boolean => attributeOf(element, 'is:raw') !== undefined;
    readMarkup(
      regions,
      markupIn(regions, { start: script?.end ?? 0, end: text.length }, { braces: '{', isRaw }),
    );
  },
};
