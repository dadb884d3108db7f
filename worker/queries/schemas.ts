import { foldedName } from '../core/nearness';
import type { CodeSymbol, Graph } from '../graph/graph';

const SCHEMA_LANGUAGES = new Set<string | undefined>(['prisma', 'sql', 'rails-schema']);

/** Whether a symbol is a table, a column or another part of a database's schema. */
export function isInSchema({ snapshot }: Graph, { path }: CodeSymbol): boolean {
  return SCHEMA_LANGUAGES.has(snapshot.facts(path)?.language);
}

/** Whether `name` is a column's after the model of its table, as `Story.title` is for `stories.title`. */
export function isColumnOfModel(graph: Graph, column: CodeSymbol, name: string): boolean {
  const model = foldedName(name.split('.').at(-2) ?? '');
  const table = foldedName(column.qualifiedName.slice(0, -column.name.length));
  const tables = [model, `${model}s`, `${model}es`, model.replace(/y$/, 'ies')];
  return tables.includes(table) && isInSchema(graph, column);
}

/** What else code calls a part of a Prisma schema: a model's property on the client, and its name in SQL. */
export function otherNamesOf({ path, kind, name, signature }: CodeSymbol): string[] {
  if (!path.endsWith('.prisma')) return [];
  const property = kind === 'table' ? [name.charAt(0).toLowerCase() + name.slice(1)] : [];
  return [...property, ...(/@map\((\w+)\)/.exec(signature)?.slice(1) ?? [])];
}
