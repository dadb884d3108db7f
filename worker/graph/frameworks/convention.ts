import type { AddressKind } from '../../core/address-facts';
import type { WholeAddress, WholeUse } from '../addresses/address';
import type { Snapshot } from '../snapshot';

/** An address that a file has by its place. It is the file's own, unless an export or a definition is named. */
export interface PlacedAddress extends Pick<WholeAddress, 'name' | 'method' | 'isPage'> {
  exported?: string;
  index?: number;
}

/** What a framework makes of a file's path, which facts don't know. */
export interface Convention {
  /** Its fixture has this name. */
  name: string;
  kind: AddressKind;
  /** The paths that `addressesOf` is asked about. */
  files: RegExp;
  addressesOf?(path: string, snapshot: Snapshot): PlacedAddress[];
  /** The prefix of the routes that a file declares. */
  prefixOf?(path: string): string | undefined;
  /** What a use means, where an equal name is not the rule. It gives nothing for a use that is not its own. */
  choose?(use: WholeUse, candidates: WholeAddress[]): WholeAddress[] | undefined;
}

/** One route for each export that is named after a method. */
export function exportedMethods(name: string, path: string, snapshot: Snapshot): PlacedAddress[] {
  return (snapshot.facts(path)?.exports ?? [])
    .filter(([exported]) => /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/.test(exported))
    .map(([method]) => ({ name, method, exported: method }));
}

/** The URL of a folder. A name in parentheses only groups files. */
export function urlOfFolder(folder: string): string {
  const parts = folder.split('/').filter((part) => part !== '' && !/^\(.*\)$/.test(part));
  return `/${parts.join('/')}`;
}
