/** A summary's sections, in order. Every summariser writes this layout, so any can carry on another's. */
const SECTIONS = [
  'Notes',
  'Asked',
  'Decided',
  'Done',
  'Dropped',
  'Learned',
  'Open',
  'Commands',
  'Edited',
] as const;
export type Section = (typeof SECTIONS)[number];

/** The speaker of what was passed to `end_session`. */
export const CLOSING_NOTES = 'closing notes';

export interface Item {
  section: Section;
  text: string;
}

const HEADING = new RegExp(`^[#* ]{0,6}(${SECTIONS.join('|')})\\*{0,2}(?::\\*{0,2} ?(.*)|$)`);

export function writeSummary(items: Item[]): string {
  return SECTIONS.flatMap((section) => {
    const texts = items.filter((item) => item.section === section).map(({ text }) => text);
    if (texts.length < 2) return texts.map((text) => `${section}: ${text}`);
    return [`${section}:`, ...texts.map((text) => `- ${text}`)];
  }).join('\n');
}

/** Lines before any heading count as what was done, so a model's free text is carried on too. */
export function readSummary(summary: string): Item[] {
  const items: Item[] = [];
  let section: Section = 'Done';
  for (const line of summary.split('\n')) {
    const heading = HEADING.exec(line);
    if (heading) section = heading[1] as Section;
    const text = (heading ? (heading[2] ?? '') : line).replace(/^\s*[-*] /, '').trim();
    if (text) items.push({ section, text });
  }
  return items;
}

/** Whether the word at `offset` is part of a decision, and not only of an account of the work. */
export function isDecisionAt(summary: string, offset: number): boolean {
  const section = readSummary(summary.slice(0, offset + 1)).at(-1)?.section;
  return section === 'Decided' || section === 'Notes';
}
