import type {
  Address,
  AddressFacts,
  AddressUse,
  HeldText,
  Mount,
  Text,
} from '../../worker/core/address-facts';
import { HOLE } from '../../worker/core/address-facts';
import { NONE } from '../../worker/core/facts';
import { redact } from '../../worker/core/redact';
import type { Draft } from './drafts';
import type { ExpressionTable } from './expression-table';

const LONGEST_PIECE = 300;

function finishedText(text: Text<Draft>, table: ExpressionTable): Text {
  return text.map((piece) => {
    if (typeof piece === 'string') return redact(piece).slice(0, LONGEST_PIECE);
    const id = table.add(piece);
    return id === NONE ? HOLE : id;
  });
}

function unlessEmpty<Item>(items: Item[]): Item[] | undefined {
  return items.length > 0 ? items : undefined;
}

/** The addresses that frameworks have reported about a file, still as drafts. Their texts leave it redacted. */
export class AddressFindings {
  readonly declared: Address<Draft>[] = [];
  readonly uses: AddressUse<Draft>[] = [];
  readonly mounts: Mount<Draft>[] = [];
  readonly texts: HeldText<Draft>[] = [];
  /** The file is a table of routes, or its tests declare their own. Its URLs are then no uses. */
  hasOwnRoutes = false;

  toFacts(table: ExpressionTable): AddressFacts {
    const id = (draft: Draft): number | undefined => draft && table.add(draft);
    const text = (pieces: Text<Draft>): Text => finishedText(pieces, table);
    const uses = this.uses.filter(({ kind }) => kind !== 'route' || !this.hasOwnRoutes);
    return {
      addresses: unlessEmpty(
        this.declared.map((each) => ({
          ...each,
          name: text(each.name),
          handler: id(each.handler),
          router: id(each.router),
        })),
      ),
      addressUses: unlessEmpty(uses.map((each) => ({ ...each, name: text(each.name) }))),
      mounts: unlessEmpty(
        this.mounts.map((each) => ({
          ...each,
          router: table.add(each.router),
          prefix: text(each.prefix),
          on: id(each.on),
        })),
      ),
      texts: unlessEmpty(this.texts.map(([definition, key, pieces]) => [definition, key, text(pieces)])),
    };
  }
}
