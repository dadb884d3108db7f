import { clip } from '../core/budget';
import type { Excerpt } from '../core/excerpts';
import { sizeOf } from './outline';
import type { CodeView } from './view';

const MOST_KEYS = 30;
const SAMPLE_TOKENS = 120;

function shapeOf(value: unknown, depth: number): string {
  if (Array.isArray(value)) {
    return value.length > 0 && depth > 0
      ? `[${value.length} × ${shapeOf(value[0], depth - 1)}]`
      : `[${value.length}]`;
  }
  if (value === null || typeof value !== 'object') return value === null ? 'null' : typeof value;
  const entries = Object.entries(value);
  if (depth <= 0) return `{${entries.length} keys}`;
  const shown = entries.slice(0, MOST_KEYS).map(([key, inner]) => `${key}: ${shapeOf(inner, depth - 1)}`);
  const rest = entries.length > MOST_KEYS ? [`… ${entries.length - MOST_KEYS} more`] : [];
  return `{${[...shown, ...rest].join(', ')}}`;
}

function jsonShapes(text: string): string[][] | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return [4, 3, 2, 1, 0].map((depth) => [shapeOf(value, depth)]);
  } catch {
    return undefined;
  }
}

async function readShapeVersions({ reader }: CodeView, path: string): Promise<string[][] | undefined> {
  if (/\.(json|geojson|ipynb)$/i.test(path)) return jsonShapes((await reader?.read({ path })) ?? '');
  if (!/\.(csv|tsv|jsonl|ndjson)$/i.test(path)) return undefined;
  const [head] = (await reader?.excerpts({ ranges: [{ path, start: 1, end: 3 }] })) ?? [];
  if (!head || 'refused' in head) return undefined;
  if (/json/i.test(path.slice(-6)))
    return jsonShapes(head.lines[0] ?? '')?.map(([shape]) => [`each line: ${shape}`]);
  return [head.lines.map((line) => clip(line, SAMPLE_TOKENS))];
}

/** The shape of a table, or of JSON whose keys make no outline: one long line, or a list of records. */
export async function readDataShape(view: CodeView, path: string): Promise<Excerpt | undefined> {
  const versions = await readShapeVersions(view, path);
  const heading = `${path} shape (${sizeOf(view.graph, path)})`;
  return versions && { form: 'outline', path, heading, versions, more: 'Read a part as file:from-to.' };
}
