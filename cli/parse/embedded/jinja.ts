import { posix } from 'node:path';
import { NONE } from '../../../worker/core/facts';
import { member } from '../drafts';
import type { Declared } from '../findings';
import { useAddress } from '../frameworks/reading/addresses';
import { python } from '../languages/python';
import type { SyntaxNode } from '../syntax';
import type { EmbeddedFormat } from './format';
import type { Regions, Span } from './regions';

// Jinja and Django's templates. Django's is not Python, so both are read word by word.

const OPENER = /\{[{%#]/g;
const CLOSERS: Record<string, string> = { '{{': '}}', '{%': '%}', '{#': '#}' };
const STATEMENT = /^[-+\s]*(\w+)\s*(?:([\w-]+)|["']([\w./:-]+)["'])?/d;
const WORDS = /"[^"]*"|'[^']*'|\burl_for\(\s*["']([\w.]+)["']|\|\s*(\w+)|\b([A-Za-z_]\w*)((?:\.\w+)*)(\()?/g;
const OWN_TAGS =
  /^(?:if|elif|else|for|empty|with|set|load|static|csrf_token|(?:block)?trans(?:late)?|call|end\w*)$/;
/** Go's templates and Thymeleaf's lie in folders of the same name. */
const OTHER_DIALECT = /\{\{-?\s*(?:\.\w|define "|template "|end\s*-?\}\})|\bth:\w+=/;

interface Tag extends Span {
  isStatement: boolean;
}

function tagsIn(regions: Regions): Tag[] {
  const { text } = regions.source;
  const tags: Tag[] = [];
  OPENER.lastIndex = 0;
  for (let found = OPENER.exec(text); found; found = OPENER.exec(text)) {
    const start = found.index + 2;
    const end = text.indexOf(CLOSERS[found[0]] ?? '', start);
    if (end < 0) {
      regions.broken(start);
      break;
    }
    const literal = found[0] === '{%' && /^[-+\s]*(raw|verbatim|comment)\b/.exec(text.slice(start, end))?.[1];
    OPENER.lastIndex = literal ? text.indexOf(`end${literal}`, end) + 1 || text.length : end + 2;
    if (found[0] !== '{#' && !literal) tags.push({ start, end, isStatement: found[0] === '{%' });
  }
  return tags;
}

function useRoute(alias: string, at: SyntaxNode, { file }: Regions): void {
  const owner = file.owner?.index ?? NONE;
  file.addresses.uses.push({
    kind: 'route',
    name: [alias],
    line: at.line,
    owner,
    isAlias: true,
    isMention: true,
  });
}

/** The context is not known here. Django calls any attribute that it can, so each is a possible call. */
function readWords(regions: Regions, span: Span): void {
  const { file } = regions;
  for (const { 1: route, 2: filter, 3: head, 4: path = '', 5: isCalled, index } of regions
    .text(span)
    .matchAll(WORDS)) {
    let start = span.start + index;
    const token = (name: string): SyntaxNode => regions.token({ start, end: start + name.length });
    if (route) useRoute(route, token(route), regions);
    if (filter) useAddress('filter', [filter], token(filter), file);
    if (!head) continue;
    let value = file.isBound(head) ? file.lookup(head) : undefined;
    if (isCalled && !path) file.call(token(head), file.lookup(head));
    start += head.length + 1;
    for (const name of path.split('.').slice(1)) {
      value = member(value, name);
      if (!/^\d/.test(name)) file.call(token(name), value);
      start += name.length + 1;
    }
  }
}

function readImport(regions: Regions, keyword: string, from: SyntaxNode, rest: string): void {
  const { file } = regions;
  if (keyword === 'import') file.declare(/\bas\s+(\w+)/.exec(rest)?.[1], file.import(from.text, '*', from));
  else {
    for (const [, name = '', alias = name] of rest.matchAll(/(?:\bimport|,)\s+(\w+)(?:\s+as\s+(\w+))?/g))
      file.declare(alias, file.import(from.text, name, from));
  }
}

function readStatement(regions: Regions, tag: Tag): void {
  const [head, , quoted] = regions.match(tag, STATEMENT);
  if (!head) return;
  const keyword = regions.text(head);
  const rest = { start: head.end, end: tag.end };
  const name = quoted && regions.token(quoted);
  if (/^(?:extends|include|import|from)$/.test(keyword)) {
    if (name) useAddress('template', [name.text], name, regions.file);
    if (name && /^(?:import|from)$/.test(keyword)) readImport(regions, keyword, name, regions.text(rest));
  } else if (keyword === 'url') {
    if (name) useRoute(name.text, name, regions);
  } else if (!OWN_TAGS.test(keyword)) useAddress('tag', [keyword], regions.token(head), regions.file);
  readWords(regions, rest);
}

/** By the tag that opens a block or a macro: its name, and where it ends. */
function partsOf(regions: Regions, tags: Tag[]): Map<Tag, { name: Span; end: number; isMacro: boolean }> {
  const parts: ReturnType<typeof partsOf> = new Map();
  const open: { end: number }[] = [];
  for (const tag of tags.filter(({ isStatement }) => isStatement)) {
    const [head, name] = regions.match(tag, STATEMENT);
    const keyword = head && regions.text(head);
    if (name && (keyword === 'block' || keyword === 'macro')) {
      const part = { name, end: tag.end, isMacro: keyword === 'macro' };
      parts.set(tag, part);
      open.push(part);
    } else if (keyword === 'endblock' || keyword === 'endmacro')
      Object.assign(open.pop() ?? {}, { end: tag.end });
  }
  return parts;
}

export const jinja: EmbeddedFormat = {
  name: 'jinja',
  files: /\.(?:jinja2?|j2)$|(?:^|\/)(?:templates|jinja2)\/.*\.(?:html?|txt|xml)$/,
  fits: (source, title) => !title.endsWith('.component.html') && !OTHER_DIALECT.test(source),
  kind: 'template',
  title: (path) => /(?:^|\/)(?:templates|jinja2)\/(.*)/.exec(path)?.[1] ?? posix.basename(path),
  language: () => python,
  read(regions) {
    const { file } = regions;
    const tags = tagsIn(regions);
    const parts = partsOf(regions, tags);
    const macros: { declared: Declared; end: number }[] = [];
    for (const tag of tags) {
      const part = parts.get(tag);
      if (part) {
        const [name, range] = [regions.token(part.name), regions.token({ start: tag.start, end: part.end })];
        const declared = file.define({ kind: part.isMacro ? 'function' : 'heading', name, range });
        if (part.isMacro) macros.push({ declared, end: part.end });
        continue;
      }
      const read = (): void => (tag.isStatement ? readStatement : readWords)(regions, tag);
      const macro = macros.at(-1);
      // What a block uses, its template uses: nothing calls a block.
      if (macro && tag.end < macro.end) file.owning(macro.declared, read);
      else read();
    }
  },
};
