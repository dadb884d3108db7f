import { posix } from 'node:path';
import { CLASS_OF, ELEMENT } from '../../../worker/core/facts';
import { blanked } from '../conditionals';
import { type Draft, instance, member } from '../drafts';
import { useAddress } from '../frameworks/reading/addresses';
import { typescript } from '../languages/typescript';
import type { EmbeddedFormat } from './format';
import { type Attribute, type Code, type Markup, markupIn } from './markup';
import type { Regions, Span } from './regions';
import { expression } from './script';

/** The export through which a template finds its component's class. */
export function classOfTemplate(path: string): string {
  return `${CLASS_OF}${posix.basename(path)}`;
}

const SIGNS =
  /\s(?:\*ng[A-Z]|\[\(?[\w.-]+\)?\]=|\([\w.]+\)=)|@(?:if|for|switch) ?\(|<(?:router-outlet|ng-content|app-)/;
const TOKENS = /'[^']*'|"[^"]*"|\|\||\|\s*([\w$]+)|[:([{)\]}]/g;
const LOOP = /^\s*(?:let\s+)?([\w$]+)\s+of\s([\s\S]*)/d;
const ALIAS = /^([\s\S]*?)(?:^|\s)as\s+([\w$]+)\s*$/d;
const BINDING = /^\s*let\s+([\w$]+)/d;
const KEYWORD = /^\s*(?:track(?:By)?|else|then|context|when)\b\s*:?([\s\S]*)/d;

/** Visits an expression. A pipe is a use of its name, and its arguments are read as further items of a list. */
function piped(regions: Regions, span: Span | undefined): Draft {
  if (!span) return undefined;
  const isPiped = [false];
  const code = regions.text(span).replace(TOKENS, (token: string, pipe: string | undefined, at: number) => {
    if (pipe) {
      const end = span.start + at + token.length;
      useAddress('filter', [pipe], regions.token({ start: end - pipe.length, end }), regions.file);
      isPiped[isPiped.length - 1] = true;
      return blanked(token);
    }
    if ('([{'.includes(token)) isPiped.push(false);
    else if (')]}'.includes(token) && isPiped.length > 1) isPiped.pop();
    // Unlike a comma, this operator can also stand in an object's value.
    return token === ':' && isPiped.at(-1) ? '^' : token;
  });
  const value = expression(regions, span, code);
  return isPiped[0] ? undefined : value;
}

function clausesOf(regions: Regions, span: Span): Span[] {
  return Array.from(regions.text(span).matchAll(/(?:'[^']*'|[^;])+/g), ({ 0: text, index }) => ({
    start: span.start + index,
    end: span.start + index + text.length,
  }));
}

/** What `*ngFor` and `@for` and their kin take, such as `let item of items; index as at`. */
function readClauses(regions: Regions, span: Span): void {
  const bind = (name: Span | undefined, value?: Draft): void =>
    regions.file.bind(name && regions.text(name), value);
  let subject: Draft;
  for (const [at, clause] of clausesOf(regions, span).entries()) {
    const [item, items] = regions.match(clause, LOOP);
    const [local] = regions.match(clause, BINDING);
    const [named = clause, alias] = regions.match(items ?? clause, ALIAS);
    if (items) bind(item, member(piped(regions, alias ? named : items), ELEMENT));
    else if (local) bind(local);
    else if (at === 0) subject = piped(regions, named);
    else piped(regions, regions.match(clause, KEYWORD)[0]);
    bind(alias, at === 0 || named.start === named.end || !regions.text(named).trim() ? subject : undefined);
  }
}

function readAttribute(regions: Regions, { name, span, value }: Attribute): void {
  const directive = /^[[*]?([a-z]+[A-Z]\w*)\]?$/.exec(name)?.[1];
  if (directive) useAddress('tag', [directive], regions.token(span), regions.file);
  if (!value || name.startsWith('*')) return;
  if (name.startsWith('(')) for (const statement of clausesOf(regions, value)) piped(regions, statement);
  else if (name.startsWith('[')) piped(regions, value);
  else if (regions.text(value).includes('{{'))
    readMarkup(regions, markupIn(regions, value, { braces: '{{' }));
}

function readCode(regions: Regions, { keyword, span, children }: Code): void {
  if (keyword === 'let') {
    const [name, value] = regions.match(span, /^\s*([\w$]+)\s*=([\s\S]*)/d);
    regions.file.bind(name && regions.text(name), piped(regions, value));
    return;
  }
  regions.file.scoped(() => {
    if (!keyword) piped(regions, span);
    else if (!/^(?:defer|placeholder|loading)$/.test(keyword)) readClauses(regions, span);
    readMarkup(regions, children);
  });
}

function readMarkup(regions: Regions, markup: Markup[]): void {
  const { file } = regions;
  for (const node of markup) {
    if (node.kind === 'code') {
      readCode(regions, node);
      continue;
    }
    for (const { name } of node.attributes) file.bind(/^#(\w+)/.exec(name)?.[1], undefined, 'hoisted');
    file.scoped(() => {
      if (node.name.includes('-')) useAddress('tag', [node.name], regions.token(node.span), file);
      for (const { name, value } of node.attributes) {
        if (value && name.startsWith('*')) readClauses(regions, value);
        file.bind(/^let-(\w+)/.exec(name)?.[1], undefined);
      }
      for (const attribute of node.attributes) readAttribute(regions, attribute);
      readMarkup(regions, node.children);
    });
  }
}

/** Reads a template, in which a bare name is a member of `component`. */
export function readAngularTemplate(regions: Regions, span: Span, component: Draft): void {
  regions.file.scoped(() => {
    regions.file.open(component);
    regions.file.bind('this', component);
    readMarkup(regions, markupIn(regions, span, { braces: '{{', blocks: 'angular' }));
  });
}

export const angular: EmbeddedFormat = {
  name: 'angular',
  files: /\.html$/,
  fits: (source, title) =>
    title.endsWith('.component.html') || (SIGNS.test(source) && !/<html\b|\{%/i.test(source)),
  kind: 'template',
  title: (path) => posix.basename(path),
  language: () => typescript,
  read(regions, title) {
    const span = { start: 0, end: regions.source.text.length };
    readAngularTemplate(regions, span, instance(['provided', classOfTemplate(title)]));
  },
};
