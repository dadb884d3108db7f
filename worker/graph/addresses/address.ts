import type { AddressKind, AddressUse } from '../../core/address-facts';
import type { SymbolId } from '../resolve/values';

/** An address with its whole name, which may have been put together from several files. */
export interface WholeAddress {
  kind: AddressKind;
  /** For a route, its path. */
  name: string;
  method?: string;
  alias?: string;
  /** Each way to write `alias` with the namespaces around it, as in `shop:cart`. */
  fullAliases?: string[];
  /** The files that mount its router and the routers above that, from the inside out. */
  mountedIn?: string[];
  /** A route that a browser opens, as against one that code requests. */
  isPage?: boolean;
  /** Where it is declared. */
  path: string;
  line: number;
  /** The definition that declares it, or the file. */
  symbol: SymbolId;
  /** What a use of it runs. It is `symbol` unless that names another. */
  handler: SymbolId;
}

/** A use of an address, with its text filled in from other files. */
export interface WholeUse extends Omit<AddressUse, 'name'> {
  name: string;
  path: string;
}

/** `PUT /items/{id}`, or `job send-mail`. */
export function labelOf({ kind, method, name }: Pick<WholeAddress, 'kind' | 'method' | 'name'>): string {
  return `${kind === 'route' ? (method ?? 'ANY') : kind} ${name}`;
}
