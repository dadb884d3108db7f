import type { Entry, OutlineFormat } from './outline';

const TABLE = /^\s*create_(?:table|view)[ (]+["':](?:\w+\.)?(\w+)/;
const COLUMN = /^\s*t\.(?!index|\w+_constraint)(\w+)[ (]+["':](\w+)/;

export const railsSchema: OutlineFormat = {
  name: 'rails-schema',
  files: /(^|\/)db\/(\w+_)?schema\.rb$/,
  entries(lines) {
    const entries: Entry[] = [];
    let table: Entry | undefined;
    for (const [index, text] of lines.entries()) {
      const line = index + 1;
      const name = TABLE.exec(text)?.[1];
      const [, type, column] = COLUMN.exec(text) ?? [];
      if (name) {
        table = { name, kind: 'table', line, end: line, depth: 0 };
        entries.push(table);
      } else if (table && column) {
        const signature = `${column} ${type}`;
        entries.push({ name: column, kind: 'field', line, end: line, depth: 1, signature });
        table.end = line;
      } else if (table && /^\s*end\b/.test(text)) {
        table.end = line;
        table = undefined;
      }
    }
    return entries;
  },
};
