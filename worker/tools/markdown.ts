/** A line of prose, or a section's lines with its heading first. */
export type Block = string | string[];

/** Prose may quote a path or a note, which must not become a link, a tag or a mention. */
function escaped(text: string): string {
  return text
    .replace(/[\\`*[\]<>|~&#!]|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu, '\\$&')
    .replace(/@(?=\w)/g, '@\u200b');
}

function fenced(lines: string[]): string {
  const text = lines.join('\n');
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${lines.some((line) => line.startsWith('@@ ')) ? 'diff' : ''}\n${text}\n${fence}`;
}

/** The first block is the title. Places stand in fences, where source needs no escape. */
export function markdownOf(blocks: Block[]): string {
  const paragraphs = blocks.flatMap((block, at) => {
    if (typeof block === 'string') return at === 0 ? `### ${escaped(block)}` : escaped(block);
    const [heading, ...lines] = block;
    if (heading === undefined) return [];
    return [`**${escaped(heading)}**`, ...(lines.length > 0 ? [fenced(lines)] : [])];
  });
  return paragraphs.join('\n\n');
}
