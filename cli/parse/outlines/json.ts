import { visit } from 'jsonc-parser';
import type { Entry, OutlineFormat } from './outline';

export const json: OutlineFormat = {
  name: 'json',
  files: /\.json[c5]?$/i,
  entries(_lines, source) {
    const entries: Entry[] = [];
    /** The open objects and lists, each with the key that it is the value of. */
    const open: { key?: Entry; items: number }[] = [];
    let pending: Entry | undefined;

    const startValue = (): Entry | undefined => {
      const container = open.at(-1);
      if (container) container.items += 1;
      const key = pending;
      pending = undefined;
      return key;
    };
    const finish = (key: Entry | undefined, shape: string, line: number): void => {
      if (key) Object.assign(key, { end: line + 1, signature: `${key.name}: ${shape}` });
    };
    const begin = (): void => void open.push({ key: startValue(), items: 0 });
    const closer = (brackets: string) => (_offset: number, _length: number, line: number) => {
      const closed = open.pop();
      finish(closed?.key, `${brackets[0]}${closed?.items}${brackets[1]}`, line);
    };

    visit(source, {
      onObjectProperty(name, _offset, _length, line) {
        pending = { name, kind: 'key', line: line + 1, depth: open.length };
        entries.push(pending);
      },
      onLiteralValue: (value, _offset, _length, line) =>
        finish(startValue(), value === null ? 'null' : typeof value, line),
      onObjectBegin: begin,
      onArrayBegin: begin,
      onObjectEnd: closer('{}'),
      onArrayEnd: closer('[]'),
    });
    return entries;
  },
};
