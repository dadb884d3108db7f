import { HOLE } from '../../../worker/core/address-facts';
import { NONE } from '../../../worker/core/facts';
import { urlPathOf } from '../frameworks/reading/url-paths';
import type { Regions } from './regions';

const LINK =
  /\s(:|v-bind:)?(href|to|action|formaction|routerLink|hx-(?:get|post|put|patch|delete))=(["'])((?:<%[^%\n]{0,200}%>|\{[{%][^{}\n]{0,200}\}|(?!\3|<%|\{[{%])[^\n]){1,300})\3/g;
const INSERTED = /<%.*?%>|\{[{%].*?[%}]\}|\$?\{.*?\}/g;
const LITERAL = /^\s*(["'`])(.*?)\1\s*(\+.*)?$/;
const LONGEST_TAG = 500;

/** The value of a bound attribute, if it starts as a literal: `'/items/' + id`. */
function boundText(code: string): string {
  const [, , text = '', rest] = LITERAL.exec(code) ?? [];
  return rest ? text + HOLE : text;
}

/** The method of the form whose `action` stands between two offsets. Rails and Laravel may give another in a field. */
function formMethod(text: string, start: number, end: number): string | undefined {
  const before = /<form\b(?:%>|[^>])*$/.exec(text.slice(Math.max(start - LONGEST_TAG, 0), start))?.[0];
  const [after] = /^(?:%>|[^>])*/.exec(text.slice(end, end + LONGEST_TAG)) ?? [];
  const isOverridden = /name=["']_method/.test(text.slice(end, end + LONGEST_TAG));
  return before && !isOverridden && /\smethod=["']?post\b/i.test(before + after) ? 'POST' : undefined;
}

/** A path in a link is a mention of its route. One that a form posts to, or that htmx requests, is a call. */
export function readLinks({ file, source }: Regions): void {
  for (const found of source.text.matchAll(LINK)) {
    const { 0: whole, 1: isBound, 2: attribute = '', 4: value = '', index } = found;
    const url = (isBound ? boundText(value) : value).replace(INSERTED, HOLE);
    // After a variable base, only a word of its own shows that the path is not part of another.
    const name = /^\/(?!\/)|^…\/\w/.test(url) ? urlPathOf([url]) : undefined;
    if (!name) continue;
    const posted = attribute === 'action' ? formMethod(source.text, index, index + whole.length) : undefined;
    const called = attribute.startsWith('hx-') ? attribute.slice(3).toUpperCase() : posted;
    const method = called ?? (attribute.endsWith('action') ? undefined : 'GET');
    const place = { line: source.lineAt(index + 1), owner: file.owner?.index ?? NONE };
    file.addresses.uses.push({ kind: 'route', name, ...place, method, isMention: !called || undefined });
  }
}
