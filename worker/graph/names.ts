import type { AddressKind } from '../core/address-facts';
import { type Definition, type ExpressionId, type Facts, NONE, WHOLE_MODULE } from '../core/facts';

// The keys under which a snapshot indexes a file. Each is one token of letters, digits and `_$#`.

function token(text: string): string {
  return text.replace(/[^\p{L}\p{N}_$]/gu, '_');
}

/** The name under which constructors are found, apart from the type whose name they share. */
export const CONSTRUCTOR = '[new]';

export function memberName({ name, role }: Definition): string {
  return role === 'constructor' ? CONSTRUCTOR : name;
}

/** For a member that is declared outside its type. With no `member`, for the type's conformances. */
export function attachedKey(type: string, member = ''): string {
  return `${token(type)}#${token(member)}`;
}

/** For an extension, whatever its receiver. */
export function extensionKey(name: string): string {
  return `$#$${token(name)}`;
}

/** For a definition in a namespace. With no `name`, for the namespace itself. */
export function namespaceKey(namespace: string, name = ''): string {
  return `${token(namespace)}##${token(name)}`;
}

/** For a file that has `sharedOpens`. */
export const SHARED_OPENS = '####';

/** For a file that declares addresses of a kind, or among the used names for one that uses some. */
export function addressKey(kind: AddressKind | 'mount'): string {
  return `#####${kind}`;
}

/** Before a used name: for a file that derives a type from that name, or passes it on under another. */
export const DERIVING = '######';

export function packageKey(name: string): string {
  return `###${token(name)}`;
}

/** For the importers of a module, by the last part of the specifier or the path. */
export function moduleKey(specifier: string): string {
  const parts = specifier
    .replace(/(\.(vue|svelte|astro|html))?(\.([cm]?[jt]sx?|d\.ts|h|hpp|hh|rb|php))?$/, '')
    .split(/[/.:\\]/);
  return `#${token(parts.findLast(Boolean) ?? '')}`;
}

/** For the importers of a package, by the first part of the specifier. A relative one has none. */
export function packageRootKey(specifier: string): string | undefined {
  const root = /^(?:node:)?@?([\w-]+)/.exec(specifier)?.[1];
  return root && `##${token(root)}`;
}

/** The keys of the specifiers that may name a file: its own name, its folders', and a bare `..`. */
export function moduleKeysOf(path: string): string[] {
  const parts = path.replace(/(\.d)?\.\w+$/, '').split('/');
  const isEntry = /^(index|main|mod|lib|__init__)$/.test(parts.at(-1) ?? '') || path.endsWith('.go');
  return [...(isEntry ? [...parts.slice(-3), ''] : parts.slice(-1))].map(moduleKey);
}

/** The name that an expression ends in, before any alias in this file. A default import goes by its module. */
export function finalName(facts: Facts, id: ExpressionId | undefined): string | undefined {
  const expression = facts.expressions[id ?? NONE];
  switch (expression?.[0]) {
    case 'name':
    case 'provided':
    case 'builtin':
      return expression[1];
    case 'namespace':
      return expression[1].split('.').at(-1);
    case 'member':
      return expression[2] === 'default' ? finalName(facts, expression[1]) : expression[2];
    case 'within': {
      const isImport = facts.expressions[expression[3]]?.[0] === 'import';
      return isImport ? finalName(facts, expression[3]) : expression[2];
    }
    case 'definition':
      return facts.definitions[expression[1] ?? NONE]?.name;
    case 'import': {
      const { from = '', name = '*' } = facts.imports[expression[1]] ?? {};
      return name === '*' || name === 'default' ? moduleKey(from) : name;
    }
    case 'super': {
      const type = facts.expressions[expression[1]];
      return type?.[0] === 'definition'
        ? finalName(facts, facts.definitions[type[1] ?? NONE]?.bases?.[0])
        : undefined;
    }
    case 'variable':
      return expression[1] === 'Self' ? finalName(facts, expression[2]) : undefined;
    case 'call':
    case 'new':
    case 'instance':
    case 'either':
      return finalName(facts, expression[1]);
    default:
      return undefined;
  }
}

/** The name of the type that a member is declared for, when that is outside the type. */
export function receiverName(facts: Facts, { receiver }: Definition): string | undefined {
  return receiver === undefined ? undefined : (finalName(facts, receiver) ?? '');
}

/** Each name that this file passes on under another. */
export function aliasesIn(facts: Facts): [name: string, alias: string, value: ExpressionId][] {
  const aliases: [string, string, ExpressionId][] = [];
  const add = (alias: string, id: ExpressionId | undefined): void => {
    const kind = facts.expressions[id ?? NONE]?.[0];
    const name = kind === 'call' || kind === 'new' || kind === 'builtin' ? undefined : finalName(facts, id);
    if (name && (name !== alias || alias === 'default'))
      aliases.push([name, alias === WHOLE_MODULE ? 'default' : alias, id ?? NONE]);
  };
  for (const [alias, id] of facts.exports ?? []) add(alias, id);
  for (const { kind, name, value } of facts.definitions) {
    const isInstance = facts.expressions[value ?? NONE]?.[0] === 'instance';
    if (kind === 'type' || ((kind === 'constant' || kind === 'field') && !isInstance)) add(name, value);
  }
  for (const expression of facts.expressions) {
    if (expression[0] !== 'record') continue;
    const [, keys, ...values] = expression;
    for (const [at, key] of keys.split(' ').entries()) {
      if (facts.expressions[values[at] ?? NONE]?.[0] !== 'instance') add(key, values[at]);
    }
  }
  return aliases;
}

function definedNames(facts: Facts): Set<string> {
  const names = new Set<string>();
  const namespaces = new Set<string>();
  for (const definition of facts.definitions) {
    const { name, namespace } = definition;
    names.add(name);
    const receiver = receiverName(facts, definition);
    if (definition.isExtension) names.add(extensionKey(name));
    else if (receiver !== undefined) names.add(attachedKey(receiver, memberName(definition)));
    if (namespace === undefined) continue;
    names.add(namespaceKey(namespace, name));
    namespaces.add(namespace);
  }
  for (const namespace of namespaces) {
    const parts = namespace.split('.');
    for (let count = 1; count <= parts.length; count++)
      names.add(namespaceKey(parts.slice(0, count).join('.')));
  }
  for (const [, type] of facts.conformances ?? []) names.add(attachedKey(finalName(facts, type) ?? ''));
  for (const { kind } of facts.addresses ?? []) names.add(addressKey(kind));
  if (facts.mounts) names.add(addressKey('mount'));
  if (facts.sharedOpens ?? facts.manifest?.opens) names.add(SHARED_OPENS);
  if (facts.manifest?.name) names.add(packageKey(facts.manifest.name));
  return names;
}

function derivedNames(facts: Facts): (string | undefined)[] {
  const bases = [
    ...facts.definitions.flatMap(({ bases = [] }) => bases),
    ...(facts.conformances ?? []).map(([, , base]) => base),
  ];
  return [...bases.map((id) => finalName(facts, id)), ...aliasesIn(facts).map(([name]) => name)];
}

/** The names under which a snapshot must index a file. */
export function indexedNames(facts: Facts): { defined: string[]; used: string[] } {
  const used = new Set<string | undefined>();
  for (const [, name, callee] of facts.calls) used.add(name).add(finalName(facts, callee));
  for (const [, , value] of facts.references) used.add(finalName(facts, value));
  for (const { from, name } of facts.imports) used.add(moduleKey(from)).add(moduleKey(name)).add(name);
  for (const { from } of facts.imports) used.add(packageRootKey(from));
  for (const { kind } of facts.addressUses ?? []) used.add(addressKey(kind));
  for (const name of derivedNames(facts)) if (name) used.add(name).add(DERIVING + name);
  return { defined: [...definedNames(facts)], used: [...used].filter((name) => name !== undefined) };
}
