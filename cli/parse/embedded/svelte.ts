import { AWAITED, ELEMENT } from '../../../worker/core/facts';
import { type Draft, member } from '../drafts';
import type { Language, Rule } from '../language';
import { typescript } from '../languages/typescript';
import type { EmbeddedFormat } from './format';
import { type Attribute, type Code, elementsNamed, type Markup, markupIn } from './markup';
import type { Regions } from './regions';
import { bindPatterns, componentName, expression, handler, parseScript, useComponent } from './script';

const EACH = /^([\s\S]*)\sas\s(?!const\b)([^(]*)(?:\(([\s\S]*)\))?\s*$/d;
const AWAIT = /^([\s\S]*?)(?:\s(?:then|catch)\b(?!\()([\s\S]*))?$/d;
const SNIPPET = /^\s*([\w$]+)[^(]*\(([\s\S]*)\)\s*$/d;
const DIRECTIVE = /^(?:use|transition|in|out|animate):([\w$]+)/d;
const SHORTHAND = /^(?:bind|class|style):([\w$]+)$/d;

/** `$count` reads the store `count`. */
const identifier: Rule = (node, file) => {
  const isStore = node.text.startsWith('$') && !file.isBound(node.text) && file.isBound(node.text.slice(1));
  if (!isStore) return file.mention(node, file.lookup(node.text));
  return void file.mention(node, file.lookup(node.text.slice(1)));
};

const language: Language = { ...typescript, rules: { ...typescript.rules, identifier } };

function readAttribute(regions: Regions, { name, span, value, code }: Attribute): void {
  const [action] = regions.match(span, DIRECTIVE);
  if (action) useComponent(regions, action);
  if (!value) expression(regions, regions.match(span, SHORTHAND)[0]);
  if (name.startsWith('let:')) bindPatterns(regions, code[0] ?? regions.match(span, /:([\w$]+)$/d)[0]);
  else for (const part of code) (/^on[:a-z]/.test(name) ? handler : expression)(regions, part);
}

function readSnippet(regions: Regions, { span, children }: Code): void {
  const [name, parameters] = regions.match(span, SNIPPET);
  if (!name) return;
  const end = children.reduce(endOf, span.end);
  const range = regions.token({ start: span.start, end });
  const declared = regions.file.define({ kind: 'function', name: regions.token(name), range });
  regions.file.inside(declared, () => {
    bindPatterns(regions, parameters);
    readMarkup(regions, children);
  });
}

function endOf(end: number, node: Markup): number {
  const attribute = node.kind === 'element' ? node.attributes.at(-1) : undefined;
  return node.children.reduce(endOf, Math.max(end, node.span.end, attribute?.value?.end ?? 0));
}

/** Reads the head of a block, and returns what it awaits. */
function readHead(regions: Regions, { keyword, span }: Code, awaited: Draft): Draft {
  if (keyword === 'each') {
    const [items = regions.match(span, /^([\s\S]*?)(?:,\s*\w+\s*)?$/d)[0], names, key] = regions.match(
      span,
      EACH,
    );
    bindPatterns(regions, names, member(expression(regions, items), ELEMENT));
    expression(regions, key);
  } else if (keyword === 'await') {
    const [promise, names] = regions.match(span, AWAIT);
    const result = member(expression(regions, promise), AWAITED);
    bindPatterns(regions, names, result);
    return result;
  } else if (keyword === 'then' || keyword === 'catch') {
    bindPatterns(regions, span, keyword === 'then' ? awaited : undefined);
  } else {
    expression(regions, keyword === 'else' ? regions.match(span, /^\s*if\b([\s\S]*)/d)[0] : span);
  }
  return undefined;
}

function readMarkup(regions: Regions, markup: Markup[]): void {
  const { file } = regions;
  let awaited: Draft;
  for (const node of markup) {
    if (node.kind === 'code' && node.keyword === 'snippet') readSnippet(regions, node);
    else if (node.kind === 'code' && node.keyword === 'const') {
      const [names, value] = regions.match(node.span, /^([^=]*)=([\s\S]*)/d);
      bindPatterns(regions, names, expression(regions, value));
    } else {
      file.scoped(() => {
        if (node.kind === 'code') awaited = readHead(regions, node, awaited);
        else {
          if (/^[A-Z]|\./.test(node.name)) useComponent(regions, node.span);
          for (const attribute of node.attributes) readAttribute(regions, attribute);
        }
        readMarkup(regions, node.children);
      });
    }
  }
}

export const svelte: EmbeddedFormat = {
  name: 'svelte',
  files: /\.svelte$/i,
  kind: 'component',
  title: componentName,
  language: () => language,
  read(regions) {
    const markup = markupIn(
      regions,
      { start: 0, end: regions.source.text.length },
      { braces: '{', blocks: 'svelte' },
    );
    for (const { raw } of elementsNamed(markup, 'script'))
      if (raw) regions.file.visitChildren(parseScript(regions, raw, language));
    readMarkup(regions, markup);
  },
};
