import { SELF } from '../../core/facts';
import type { Library } from '../languages/rules';
import { type Outside, outside, substitute, type Value } from './values';

interface LibraryType {
  generics: string[];
  members: Map<string, Value>;
}

const ALSO = '...';

function parseList(tokens: string[], closer: string): Value[] {
  const items: Value[] = [];
  while (tokens.length > 0 && tokens[0] !== closer) items.push(parseType(tokens));
  tokens.shift();
  return items;
}

function parseType(tokens: string[]): Value {
  const name = tokens.shift() ?? '?';
  if (name === '?') return undefined;
  if (name === '(') {
    const hasReceiver = tokens[0] === 'this' && Boolean(tokens.shift());
    const parameters = parseList(tokens, ')');
    const self = hasReceiver ? parameters.shift() : undefined;
    const result = parseType(tokens);
    const receiver = self && (() => self);
    return {
      kind: 'function',
      parameters: () => parameters,
      result: () => result,
      receiver,
      isOutside: true,
    };
  }
  // The prefix keeps the library's type parameters apart from the repo's.
  if (/^[A-Z]$/.test(name) || name === SELF)
    return { kind: 'variable', name: `'${name}`, bound: () => undefined, isUnknown: true };
  if (tokens[0] !== '<') return outside(name);
  tokens.shift();
  return outside(name, parseList(tokens, '>'));
}

function parseLibrary(library: Library): Map<string, LibraryType> {
  const types = new Map<string, LibraryType>();
  for (const [heads, entries] of Object.entries(library)) {
    const members = Object.entries(entries).flatMap(([names, text]) => {
      const type = parseType(text.replaceAll('=>', '').match(/\w+|[()<>?]/g) ?? []);
      return names.split(' ').map((name): [string, Value] => [name, type]);
    });
    for (const head of heads.replaceAll(', ', ',').split(' ')) {
      const [name = '', ...generics] = head.split(/[<,>]/).filter(Boolean);
      types.set(name, { generics, members: new Map([...(types.get(name)?.members ?? []), ...members]) });
    }
  }
  return types;
}

const parsed = new WeakMap<Library, Map<string, LibraryType>>();

function typesIn(library: Library): Map<string, LibraryType> {
  const types = parsed.get(library) ?? parseLibrary(library);
  parsed.set(library, types);
  return types;
}

/** Whether any of the language's own types is known to have a member. */
export function isLibraryName(library: Library | undefined, name: string): boolean {
  return library !== undefined && [...typesIn(library).values()].some(({ members }) => members.has(name));
}

/** A member of one of the language's own types. `self` is the receiver, which may be derived from it. */
export function libraryMember(
  library: Library | undefined,
  owner: Outside,
  name: string,
  self: Value,
): Value {
  if (!library) return undefined;
  const type = typesIn(library).get(owner.name);
  if (!type) return undefined;
  const types = new Map(type.generics.map((generic, at) => [`'${generic}`, owner.args[at]])).set(
    `'${SELF}`,
    self,
  );
  if (type.members.has(name)) return substitute(type.members.get(name), types);
  const also = substitute(type.members.get(ALSO), types);
  return also?.kind === 'outside' ? libraryMember(library, also, name, self) : undefined;
}
