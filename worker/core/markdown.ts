const FENCE = /^\s*(`{3,}(?!`)(?=[^`]*$)|~{3,})/;
const HASH_HEADING = /^ {0,3}(#{1,6})[ \t]+(\S.*)/;
const UNDERLINE = /^ {0,3}(=+|-+)\s*$/;
const PLAIN_LINE = /^ {0,3}[^\s#>*+|<-]/;

interface Heading {
  title: string;
  /** From 1 to 6. */
  level: number;
  /** Its line's index. */
  index: number;
  /** The index of the line after it and its underline. */
  next: number;
}

/** A heading may end in its anchor, or in closing hashes. */
function titleOf(text: string): string {
  return text
    .trim()
    .replace(/ (\{ ?#[^{}]*\}|#+)$/, '')
    .trim();
}

/** Front matter ends in a line that would pass for an underline. */
function endOfFrontMatter(lines: string[]): number {
  const isRule = (line = ''): boolean => line.trimEnd() === '---';
  return isRule(lines[0]) ? lines.findIndex((line, index) => index > 0 && isRule(line)) : -1;
}

/** The headings of a Markdown text, outside its front matter and its code. */
export function headingsOf(lines: string[]): Heading[] {
  const headings: Heading[] = [];
  let fence: string | undefined;
  for (let index = endOfFrontMatter(lines) + 1; index < lines.length; index += 1) {
    const text = lines[index] ?? '';
    const mark = FENCE.exec(text)?.[1];
    if (fence || mark) {
      if (!fence) fence = mark;
      else if (mark?.startsWith(fence) && text.trim() === mark) fence = undefined;
      continue;
    }
    const [, hashes, title] = HASH_HEADING.exec(text) ?? [];
    const underline = UNDERLINE.exec(lines[index + 1] ?? '')?.[1];
    if (hashes && title) {
      headings.push({ title: titleOf(title), level: hashes.length, index, next: index + 1 });
    } else if (underline && PLAIN_LINE.test(text) && !UNDERLINE.test(text)) {
      headings.push({ title: titleOf(text), level: underline[0] === '=' ? 1 : 2, index, next: index + 2 });
    }
  }
  return headings;
}
