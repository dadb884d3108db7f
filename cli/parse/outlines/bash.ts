import type { Entry, OutlineFormat } from './outline';

const FUNCTION = /^(\s*)(?:function\s+([\w:.-]+)(?:\s*\(\))?|([\w:.-]+)\s*\(\))\s*(?:[{(]|$)/;
const VARIABLE = /^(?:export |readonly |declare -\w+ )?([A-Z_][A-Z\d_]*)=/;
const HERE_DOCUMENT = /(?<!<)<<-?\s*["'\\]?([A-Za-z_]\w*)/;

export const bash: OutlineFormat = {
  name: 'bash',
  files: /\.(sh|bash|zsh)$/i,
  entries(lines) {
    const entries: Entry[] = [];
    const open: Entry[] = [];
    let terminator: string | undefined;
    for (const [index, text] of lines.entries()) {
      const line = index + 1;
      if (terminator) {
        if (text.trim() === terminator) terminator = undefined;
        continue;
      }
      if (/^\s*#/.test(text)) continue;
      terminator = HERE_DOCUMENT.exec(text)?.[1];

      const innermost = open.at(-1);
      if (innermost && text.search(/\S/) === innermost.depth && /^\s*[})]/.test(text)) {
        innermost.end = line;
        open.pop();
      }
      const [, indent = '', keyworded, name = keyworded] = FUNCTION.exec(text) ?? [];
      const variable = open.length === 0 && VARIABLE.exec(text)?.[1];
      if (variable) entries.push({ name: variable, kind: 'constant', line, end: line, depth: 0 });
      if (!name) continue;
      const entry: Entry = { name, kind: 'function', line, depth: indent.length, signature: `${name}()` };
      entries.push(entry);
      if (/\}\s*(#.*)?$/.test(text)) entry.end = line;
      else open.push(entry);
    }
    return entries;
  },
};
