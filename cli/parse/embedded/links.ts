import { HOLE } from '../../../worker/core/address-facts';
import { NONE } from '../../../worker/core/facts';
import { urlPathOf } from '../frameworks/reading/url-paths';
import type { Regions } from './regions';

const LINK = /\s(href|to|action|routerLink|hx-(?:get|post|put|patch|delete))="(\/(?!\/)[^"\n]{0,300})"/g;
const INSERTED = /<%.*?%>|\{[{%].*?[%}]\}|\{.*?\}/g;

/** A path in a link or a form is a mention of its route. One that htmx requests is a call. */
export function readLinks({ file, source }: Regions): void {
  for (const { 1: attribute = '', 2: url = '', index } of source.text.matchAll(LINK)) {
    const name = urlPathOf([url.replace(INSERTED, HOLE)]);
    const method = attribute.startsWith('hx-') ? attribute.slice(3).toUpperCase() : undefined;
    const place = { line: source.lineAt(index + 1), owner: file.owner?.index ?? NONE };
    if (name)
      file.addresses.uses.push({ kind: 'route', name, ...place, method, isMention: !method || undefined });
  }
}
