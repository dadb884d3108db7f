import type { Definition, Facts, Import, ReferenceKind, Traits, Use } from '../../worker/core/facts';
import { NONE } from '../../worker/core/facts';
import { AddressFindings } from './address-findings';
import type { Draft } from './drafts';
import { ExpressionTable } from './expression-table';
import type { Language } from './language';
import type { SyntaxNode } from './syntax';

/** What a rule may say of a definition, when it defines it or later. */
export interface Typing extends Traits {
  value?: Draft;
  bases?: Draft[];
  parameters?: Draft[];
  receiver?: Draft;
}

/** A definition that is being read. */
export interface Declared extends Typing {
  readonly index: number;
  /** The definition as a value. */
  readonly draft: Draft;
  readonly definition: Definition;
}

export interface Mention {
  name: SyntaxNode;
  value: Draft;
  owner: number;
  kind: ReferenceKind;
}

export type Extracted = Omit<Facts, 'language' | 'lines' | 'tokens' | 'hash'>;

function unlessEmpty<Item>(items: Item[] | undefined): Item[] | undefined {
  return items?.length ? items : undefined;
}

function distinct<Row extends unknown[]>(rows: Row[]): Row[] {
  return [...new Map(rows.map((row) => [row.join(' '), row])).values()];
}

function finished(declared: Declared, table: ExpressionTable): Definition {
  const known = (draft: Draft): number | undefined => {
    const id = table.add(draft);
    return id === NONE ? undefined : id;
  };
  const { definition, parameters, required } = declared;
  // JSON leaves out what is undefined.
  definition.value = known(declared.value);
  definition.receiver = known(declared.receiver);
  definition.bases = unlessEmpty(declared.bases?.flatMap((base) => known(base) ?? []));
  definition.parameters = unlessEmpty(parameters?.map((parameter) => table.add(parameter)));
  definition.generics = unlessEmpty(declared.generics);
  definition.required = required === parameters?.length ? undefined : required;
  definition.role = declared.role;
  definition.variadic = declared.variadic || undefined;
  definition.fallback = declared.fallback || undefined;
  definition.partial = declared.partial || undefined;
  definition.labels = unlessEmpty(declared.labels);
  definition.isExtension = declared.isExtension || undefined;
  definition.isMacro = declared.isMacro || undefined;
  definition.isStatic = declared.isStatic || undefined;
  definition.hidden = declared.hidden || undefined;
  return definition;
}

/** All that the rules have reported about a file, still as drafts. */
export class Findings {
  readonly definitions: Declared[] = [];
  readonly imports: Import[] = [];
  readonly exports = new Map<string, Draft>();
  readonly reexports: Draft[] = [];
  readonly opens: Draft[] = [];
  readonly sharedOpens: Draft[] = [];
  readonly calls: { name: SyntaxNode; callee: Draft; owner: number }[] = [];
  readonly mentions: Mention[] = [];
  readonly addresses = new AddressFindings();
  readonly conformances: { line: number; type: Draft; base: Draft }[] = [];

  toFacts({ overloads = false, ambientNames, autoImported, sharing }: Language): Extracted {
    const hasFreeNames = ambientNames || sharing === 'namespace' || this.opens.length > 0;
    const table = new ExpressionTable(overloads, (name) => hasFreeNames || autoImported?.test(name) === true);
    const ids = (drafts: Draft[]): number[] | undefined =>
      unlessEmpty([...new Set(drafts.map((draft) => table.add(draft)))]);
    const references = this.mentions
      .filter(({ value, kind }) => table.mayNameDefinition(value, kind === 'write'))
      .map(({ name, value, owner, kind }): Use => [name.line, name.text, table.add(value), owner, kind]);
    return {
      definitions: this.definitions.map((declared) => finished(declared, table)),
      imports: this.imports,
      calls: distinct(
        this.calls.map(({ name, callee, owner }) => [name.line, name.text, table.add(callee), owner]),
      ),
      references: distinct(references.filter(([, , value]) => value !== NONE)),
      exports: unlessEmpty([...this.exports].map(([name, value]) => [name, table.add(value)])),
      reexports: ids(this.reexports),
      opens: ids(this.opens),
      sharedOpens: ids(this.sharedOpens),
      conformances: unlessEmpty(
        this.conformances.map(({ line, type, base }) => [line, table.add(type), table.add(base)]),
      ),
      ...this.addresses.toFacts(table),
      expressions: table.expressions,
    };
  }
}
