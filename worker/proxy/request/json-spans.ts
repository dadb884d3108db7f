import { closingQuote } from '../../core/json-depth';

/** Where a value stands in a JSON text. Editing by spans keeps every other byte, and integers past 2^53. */
export interface Span {
  start: number;
  end: number;
}

function trimmed(json: string, start: number, end: number): Span {
  const text = json.slice(start, end);
  return { start: end - text.trimStart().length, end: start + text.trimEnd().length };
}

export function wholeOf(json: string): Span {
  return trimmed(json, 0, json.length);
}

/** The items of the array at `container`, or the keys and values of the object in turn. `json` must be valid. */
export function itemsOf(json: string, container: Span): Span[] {
  const items: Span[] = [];
  let depth = 0;
  let start = container.start;
  const endItem = (at: number): void => {
    items.push(trimmed(json, start, at));
    start = at + 1;
  };
  for (let at = container.start; at < container.end; at += 1) {
    const character = json[at];
    if (character === '"') {
      at = closingQuote(json, at);
    } else if (character === '{' || character === '[') {
      if (++depth === 1) start = at + 1;
    } else if (character === '}' || character === ']') {
      if (--depth === 0) endItem(at);
    } else if (depth === 1 && (character === ',' || character === ':')) {
      endItem(at);
    }
  }
  return items.filter((item) => item.start < item.end);
}

export function fieldOf(json: string, object: Span, name: string): Span | undefined {
  if (json[object.start] !== '{') return undefined;
  const items = itemsOf(json, object);
  const key = items.findLastIndex(
    (item, index) => index % 2 === 0 && JSON.parse(json.slice(item.start, item.end)) === name,
  );
  return key < 0 ? undefined : items[key + 1];
}

/** `json` with each span replaced by its text. Spans must not overlap, and those at one place keep their order. */
export function spliced(json: string, edits: [Span, string][]): string {
  let result = '';
  let copied = 0;
  for (const [{ start, end }, text] of edits.toSorted(([left], [right]) => left.start - right.start)) {
    result += json.slice(copied, start) + text;
    copied = end;
  }
  return result + json.slice(copied);
}

/** The JSON text of an object without some of its fields. */
export function withoutFields(json: string, ...names: string[]): string {
  const items = itemsOf(json, wholeOf(json)).map(({ start, end }) => json.slice(start, end));
  const kept = items.flatMap((key, index) =>
    index % 2 === 1 || names.includes(JSON.parse(key)) ? [] : `${key}:${items[index + 1]}`,
  );
  return `{${kept.join(',')}}`;
}
