import type { Entry, OutlineFormat } from './outline';

const FENCE = /^\s*(`{3,}(?=[^`]*$)|~{3,})/;
const HASH_HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)/;
const UNDERLINE = /^ {0,3}(=+|-+)\s*$/;
const PLAIN_LINE = /^ {0,3}[^\s#>*+|<-]/;

function heading(text: string, depth: number, line: number): Entry {
  // A heading may end in its anchor, or in closing hashes.
  const name = text
    .trim()
    .replace(/ (\{ ?#[^{}]*\}|#+)$/, '')
    .trim();
  return { name, kind: 'heading', line, depth, signature: `${'#'.repeat(depth)} ${name}` };
}

export const markdown: OutlineFormat = {
  name: 'markdown',
  files: /\.(mdx?|markdown)$/i,
  entries(lines) {
    const entries: Entry[] = [];
    const frontMatterEnd = lines[0] === '---' ? lines.indexOf('---', 1) : -1;
    let fence: string | undefined;
    for (const [index, text] of lines.entries()) {
      if (index <= frontMatterEnd) continue;
      const mark = FENCE.exec(text)?.[1];
      if (fence || mark) {
        if (!fence) fence = mark;
        else if (mark?.startsWith(fence) && text.trim() === mark) fence = undefined;
        continue;
      }
      const [, hashes, title] = HASH_HEADING.exec(text) ?? [];
      const underline = UNDERLINE.exec(lines[index + 1] ?? '')?.[1];
      if (hashes && title) entries.push(heading(title, hashes.length, index + 1));
      else if (underline && PLAIN_LINE.test(text))
        entries.push(heading(text, underline[0] === '=' ? 1 : 2, index + 1));
    }
    return entries;
  },
};
