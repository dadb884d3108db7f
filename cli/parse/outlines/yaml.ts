import type { Entry, OutlineFormat } from './outline';

const KEY = /^( *(?:- +)*)("[^"]*"|'[^']*'|[^\s"'#{[|>&*!%-][^#:]*(?::\S[^#:]*)*?):(?:[ \t]+(.*))?$/;
/** A value that leaves room for members: none, a comment, or only an anchor or a tag. */
const NO_VALUE = /^([&!]\S*\s*)*(#.*)?$/;
const LONGEST_KEY_LINE = 400;

export const yaml: OutlineFormat = {
  name: 'yaml',
  files: /\.ya?ml$/i,
  entries(lines) {
    const entries: Entry[] = [];
    // Lines indented past a key that has a value are more of that value.
    let valueDepth = Number.POSITIVE_INFINITY;
    for (const [index, text] of lines.entries()) {
      const indent = text.search(/\S/);
      if (indent < 0 || indent > valueDepth) continue;
      valueDepth = /^ *- +[|>]/.test(text) ? indent : Number.POSITIVE_INFINITY;
      const [, lead, key, value = ''] = KEY.exec(text.slice(0, LONGEST_KEY_LINE)) ?? [];
      if (lead === undefined || !key) continue;
      entries.push({
        name: key.trim().replace(/^["']|["']$/g, ''),
        kind: 'key',
        line: index + 1,
        depth: lead.length,
      });
      if (!NO_VALUE.test(value)) valueDepth = lead.length;
    }
    return entries;
  },
};
