// An export is JSON lines: a heading, records that each name their project, and an end.

export const EXPORT_FORMAT = 1;

export const EXPORT_END = { type: 'end' };

/** `person` made the export. Their records become the importer's, who may have another name there. */
export function exportHeading(person: string): object {
  return { type: 'sheaf-export', format: EXPORT_FORMAT, person };
}
