import type { DefinitionKind } from '../../../worker/core/facts';
import type { Entry, OutlineFormat } from './outline';

const BLOCK = /^\s*(model|view|type|enum)\s+(\w+)\s*\{/;
const FIELD = /^\s*(\w+)(?:\s+(\w+(?:\[\])?\??))?/;
const MAPPED = /@map\(\s*(?:name:\s*)?"(\w+)"/;
const KINDS: Record<string, DefinitionKind> = { enum: 'enum', type: 'type' };

/** A signature ends in `@map(name)` where the database has another name for it. */
export const prisma: OutlineFormat = {
  name: 'prisma',
  files: /\.prisma$/i,
  entries(lines) {
    const entries: Entry[] = [];
    let block: Entry | undefined;
    for (const [index, text] of lines.entries()) {
      const line = index + 1;
      if (/^\s*\/\//.test(text)) continue;
      const [, word = '', name] = BLOCK.exec(text) ?? [];
      const stored = MAPPED.exec(text)?.[1];
      const mapping = stored ? ` @map(${stored})` : '';
      const [, field, type] = FIELD.exec(text) ?? [];
      if (name) {
        block = { name, kind: KINDS[word] ?? 'table', line, depth: 0, signature: name };
        entries.push(block);
      } else if (block && field) {
        const signature = `${type ? `${field} ${type}` : field}${mapping}`;
        entries.push({ name: field, kind: 'field', line, end: line, depth: 1, signature });
      } else if (block && /^\s*\}/.test(text)) {
        block.end = line;
        block = undefined;
      } else if (block) {
        block.signature += mapping;
      }
    }
    return entries;
  },
};
