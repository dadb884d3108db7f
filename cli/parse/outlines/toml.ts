import type { Entry, OutlineFormat } from './outline';

const TABLE = /^\s*(\[\[?([^\]]+)\]\]?)\s*(#.*)?$/;
const KEY = /^\s*((?:[\w.-]|"[^"]*"|'[^']*')+)\s*=/;
const STRING_OR_COMMENT = /"""[\s\S]*?"""|'''[\s\S]*?'''|(?<!\\)"(?:[^"\\\n]|\\.)*"|'[^'\n]*'|#.*/g;

export const toml: OutlineFormat = {
  name: 'toml',
  files: /\.toml$/i,
  entries(lines, source) {
    const bare = source.replace(STRING_OR_COMMENT, (text) => text.replace(/[^\n]+/g, '')).split('\n');
    const entries: Entry[] = [];
    let keyDepth = 0;
    let openBrackets = 0;
    for (const [index, text] of lines.entries()) {
      const code = bare[index] ?? '';
      const isInValue = openBrackets > 0 || code.trim() === '';
      openBrackets += code.split(/[[{]/).length - code.split(/[\]}]/).length;
      if (isInValue) continue;
      const [, signature, table] = TABLE.exec(text) ?? [];
      const name = table ?? KEY.exec(text)?.[1];
      if (!name) continue;
      entries.push({
        name: name.replace(/["']/g, '').trim(),
        kind: 'key',
        line: index + 1,
        depth: table ? 0 : keyDepth,
        signature,
      });
      if (table) keyDepth = 1;
    }
    return entries;
  },
};
