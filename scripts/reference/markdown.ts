export function table(head: string[], rows: string[][]): string {
  const cell = (text: string): string => text.replaceAll('|', '\\|').replace(/\s*\n\s*/g, ' ');
  return [head, head.map(() => '---'), ...rows]
    .map((cells) => `| ${cells.map(cell).join(' | ')} |`)
    .join('\n');
}

/** A page, with a note that keeps people from editing it. */
export function page(title: string, source: string, blocks: string[]): string {
  const note = `<!-- Made from ${source} by \`npm run docs\`. -->`;
  return `${[`# ${title}`, note, ...blocks.filter(Boolean)].join('\n\n')}\n`;
}
