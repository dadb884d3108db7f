import type { EdgeRecord, GraphRecord } from '../../worker/core/graph-records';

/** Writes one export. It may remember what it has written. */
interface GraphWriter {
  head: string;
  write(record: GraphRecord): string;
  tail: string;
}

function jsonLines(): GraphWriter {
  const packages = new Set<string>();
  const write = (record: GraphRecord): string => {
    // A package comes with each file that imports it.
    if ('id' in record && record.file === undefined) {
      if (packages.has(record.id)) return '';
      packages.add(record.id);
    }
    return `${JSON.stringify(record)}\n`;
  };
  return { head: '', write, tail: '' };
}

/** A drawing has one arrow of a kind between two nodes, and only the nodes that an arrow touches. */
function drawing(
  node: (key: string, label: string) => string,
  arrow: (from: string, to: string, kind: string) => string,
): GraphWriter['write'] {
  const keys = new Map<string, string>();
  const arrows = new Set<string>();
  const draw = ({ from, to, kind }: EdgeRecord): string => {
    let text = '';
    for (const id of [from, to]) {
      if (keys.has(id)) continue;
      const key = `n${keys.size}`;
      keys.set(id, key);
      text += node(key, id.replace(/\s+/g, ' '));
    }
    const line = arrow(keys.get(from) ?? '', keys.get(to) ?? '', kind);
    if (arrows.has(line)) return text;
    arrows.add(line);
    return text + line;
  };
  return (record) => ('from' in record ? draw(record) : '');
}

function dot(): GraphWriter {
  const write = drawing(
    (key, label) => `  ${key} [label="${label.replace(/["\\]/g, '\\$&')}"];\n`,
    (from, to, kind) => `  ${from} -> ${to} [label="${kind}"];\n`,
  );
  return { head: 'digraph sheaf {\n  rankdir=LR;\n  node [shape=box];\n', write, tail: '}\n' };
}

function mermaid(): GraphWriter {
  const write = drawing(
    (key, label) => `  ${key}["${label.replace(/["#<>&`]/g, (mark) => `#${mark.charCodeAt(0)};`)}"]\n`,
    (from, to, kind) => `  ${from} -->|${kind}| ${to}\n`,
  );
  return { head: 'flowchart LR\n', write, tail: '' };
}

export const GRAPH_FORMATS = { jsonl: jsonLines, dot, mermaid };
