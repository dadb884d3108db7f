import type { DefinitionKind } from '../../../worker/core/facts';
import { SourceText } from '../syntax';
import type { Entry, OutlineFormat } from './outline';

/** Comments, strings and `$$` bodies. One that is not closed takes the rest of the file. */
const OPAQUE =
  /--.*|\/\*[\s\S]*?(?:\*\/|$)|'(?:[^'\\]|\\[^']|\\'(?![,)\s;])|\\)*(?:'|$)|(\$\w{0,30}\$)[\s\S]*?(?:\1|$)/g;
const TOKEN = /"[^"\n]*"|`[^`\n]*`|\[[\w ]+\]|[\p{L}\p{N}_$]+|[(),.;]/gu;
const MODIFIER =
  /^(or|replace|alter|global|local|temp|temporary|unlogged|virtual|foreign|external|materialized|if|not|exists|only)$/;
const CONSTRAINT =
  /^(constraint|primary|foreign|unique|check|exclude|like|fulltext|spatial|projection|period|partition)$/;
const KINDS = new Map<string | undefined, DefinitionKind>([
  ['table', 'table'],
  ['view', 'table'],
  ['function', 'function'],
  ['procedure', 'function'],
  ['trigger', 'function'],
  ['type', 'type'],
]);

interface Token {
  /** Without its quotes. */
  name: string;
  /** In lower case, and with its quotes, so that a quoted name is no keyword. */
  word: string;
  line: number;
}

/** Splits at each `separator` outside brackets, and stops at a bracket that closes none. */
function splitAt(tokens: Token[], separator: string): Token[][] {
  const parts: Token[][] = [[]];
  let depth = 0;
  for (const token of tokens) {
    depth += Number(token.word === '(') - Number(token.word === ')');
    if (depth < 0) break;
    if (depth === 0 && token.word === separator) parts.push([]);
    else parts.at(-1)?.push(token);
  }
  return parts;
}

function statementsOf(source: string): Token[][] {
  const text = new SourceText(source);
  const code = source.replace(OPAQUE, (opaque) => ' '.repeat(opaque.length));
  const statements: Token[][] = [[]];
  for (const { 0: token, index } of code.matchAll(TOKEN)) {
    const word = token.toLowerCase();
    // A script may leave out its semicolons.
    if (word === 'create') statements.push([]);
    statements.at(-1)?.push({ name: token.replace(/^["`[]|["`\]]$/g, ''), word, line: text.lineAt(index) });
    if (word === ';' || word === 'go') statements.push([]);
  }
  return statements;
}

function columnOf(item: Token[]): Entry[] {
  const [name, type, third, fourth] = item;
  if (!name?.name || CONSTRAINT.test(name.word)) return [];
  // `key` and `index` are also names of columns, whose type has a number in brackets or no brackets.
  const isIndex = type?.word === '(' || (third?.word !== undefined && /^(\(|type|using)$/.test(third.word));
  if (/^(key|index)$/.test(name.word) && isIndex && !/^\d/.test(fourth?.word ?? '')) return [];
  const signature = type ? `${name.name} ${type.name}` : name.name;
  return [{ name: name.name, kind: 'field', line: name.line, end: item.at(-1)?.line, depth: 1, signature }];
}

/** The columns that an `ALTER TABLE` adds, or gives a new name. */
function addedColumns(tokens: Token[]): Entry[] {
  return splitAt(tokens, ',').flatMap(([verb, ...rest]) => {
    const item = rest.filter(({ word }) => !/^(column|if|not|exists|;)$/.test(word));
    if (verb?.word === 'rename') return item[1]?.word === 'to' ? columnOf(item.slice(2)) : [];
    return verb?.word === 'add' && item[0]?.word !== 'index' ? columnOf(item) : [];
  });
}

function entriesOf(tokens: Token[]): Entry[] {
  const verb = tokens[0]?.word;
  if (verb !== 'create' && verb !== 'alter') return [];
  const after = (from: number): number =>
    tokens.findIndex(({ word }, at) => at > from && !MODIFIER.test(word));
  const noun = after(0);
  const kind = KINDS.get(tokens[noun]?.word);
  let at = after(noun);
  while (tokens[at + 1]?.word === '.') at += 2;
  const name = tokens[at];
  if (!kind || !name?.name) return [];
  const rest = tokens.slice(at + 1);
  const entry: Entry = { name: name.name, kind, line: name.line, end: tokens.at(-1)?.line, depth: 0 };
  if (verb === 'alter') {
    const added = kind === 'table' ? addedColumns(rest) : [];
    return added.length > 0 ? [{ ...entry, signature: `${name.name} (altered)` }, ...added] : [];
  }
  const opening = rest.findIndex(({ word }) => word === '(' || word === 'as' || word === 'of');
  const hasColumns = kind === 'table' && rest[opening]?.word === '(';
  return [entry, ...(hasColumns ? splitAt(rest.slice(opening + 1), ',').flatMap(columnOf) : [])];
}

export const sql: OutlineFormat = {
  name: 'sql',
  files: /\.(sql|ddl|pgsql|psql|mysql)$/i,
  entries: (_, source) => statementsOf(source).flatMap(entriesOf),
};
