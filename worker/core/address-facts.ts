/** The ways in which a framework reaches a definition without naming it. */
export const ADDRESS_KINDS = ['route', 'job', 'event', 'template', 'tag', 'filter'] as const;
export type AddressKind = (typeof ADDRESS_KINDS)[number];

/** Stands for a part of a text that only the running program knows. */
export const HOLE = '…';

/** A string in pieces. Each piece that is not text is an expression, which may name one of `texts`. */
export type Text<Value = number> = (string | Value)[];

/** `Value` is an index into the file's expressions, or in the parser a draft of one. */
export interface Address<Value = number> {
  kind: AddressKind;
  /** For a route, its path below `router`. */
  name: Text<Value>;
  line: number;
  /** The definition that has the address, or NONE for the file. */
  definition: number;
  /** What runs, if that is not the definition itself. */
  handler?: Value;
  /** A route without one takes every method. */
  method?: string;
  router?: Value;
  /** What code calls a route, as Rails' `story_path` does. */
  alias?: string;
}

export interface AddressUse<Value = number> {
  kind: AddressKind;
  name: Text<Value>;
  line: number;
  /** The definition that holds the use, or NONE. */
  owner: number;
  method?: string;
  /** It names the address and does not itself call it, as a link or a constant does. */
  isMention?: boolean;
  /** `name` is a route's alias. */
  isAlias?: boolean;
}

/** Puts a router's routes below a prefix. A router is a definition, a file, or what `ROUTER` names. */
export interface Mount<Value = number> {
  router: Value;
  prefix: Text<Value>;
  /** The router that takes them. Without it the prefix is the router's own, wherever it is mounted. */
  on?: Value;
  /** The prefix is used in place of the router's own. */
  replaces?: boolean;
  /** What stands before the names of its routes, with the sign that joins them: `shop:` or `auth.`. */
  namespace?: string;
  /** It holds only if the router is mounted nowhere else. */
  isFallback?: boolean;
  /** In place of `router`: the routers in this folder beside the file, each below the path of its own folder. */
  folder?: string;
}

/** Starts the name of a `builtin` that is a router of one file, which no definition holds. */
export const ROUTER = '[router]';
/** Starts the name of a `builtin` that is the router of a whole application. */
export const APPLICATION = '[application]';
/** The whole text of a URL on another host. */
export const ELSEWHERE = '//';

/** The path that a constant holds or a function returns, or with a key that one of its entries does. */
export type HeldText<Value = number> = [definition: number, key: string, text: Text<Value>];

export interface AddressFacts {
  addresses?: Address[];
  addressUses?: AddressUse[];
  mounts?: Mount[];
  texts?: HeldText[];
}
