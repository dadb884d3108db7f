import { type DefinitionKind, NONE } from '../core/facts';
import type { EdgeRecord, GraphRecord, NodeRecord, RecordKind } from '../core/graph-records';
import { labelOf } from './addresses/address';
import type { CodeSymbol, Graph, SymbolId } from './graph';

const NODE_KIND: Record<DefinitionKind, NodeRecord['kind']> = {
  class: 'Class',
  interface: 'Interface',
  enum: 'Enum',
  type: 'Type',
  module: 'Module',
  function: 'Function',
  method: 'Function',
  component: 'Function',
  template: 'Function',
  table: 'Type',
  field: 'Field',
  constant: 'Constant',
  heading: 'Section',
  key: 'Section',
  suite: 'Test',
  test: 'Test',
};

function idOf({ path, qualifiedName, line }: CodeSymbol): string {
  return `${path}#${qualifiedName}:${line}`;
}

function edgeTo(
  kind: EdgeRecord['kind'],
  use: { path: string; line: number; name: string; address?: string },
  from: CodeSymbol | undefined,
  to: CodeSymbol,
): EdgeRecord {
  const { path: file, line, name, address } = use;
  return {
    kind,
    file,
    line,
    name,
    address,
    defFile: to.path,
    defLine: to.line,
    from: from ? idOf(from) : file,
    to: idOf(to),
  };
}

function addressesOf(graph: Graph, id: SymbolId): string[] | undefined {
  const labels = new Set(graph.addresses.of(id).map(labelOf));
  return labels.size > 0 ? [...labels] : undefined;
}

function* definitionRecords(graph: Graph, symbol: CodeSymbol): Generator<GraphRecord> {
  const { kind, qualifiedName: name, path: file, line, start, end, signature, doc } = symbol;
  const addresses = addressesOf(graph, symbol);
  yield {
    kind: NODE_KIND[kind],
    id: idOf(symbol),
    name,
    file,
    line,
    start,
    end,
    form: kind,
    signature,
    doc,
    addresses,
  };
  yield edgeTo('CONTAINS', symbol, graph.symbol({ path: file, index: symbol.parent }), symbol);
}

function* importRecords(graph: Graph, file: string): Generator<GraphRecord> {
  for (const { line, specifier: name, target } of graph.importsOf(file)) {
    const defFile = target !== undefined && graph.snapshot.has(target) ? target : undefined;
    const to = defFile ?? (target === undefined ? `package:${name}` : `folder:${target}`);
    if (!defFile) yield { kind: 'Module', id: to, name: target ?? name };
    yield { kind: 'IMPORTS', file, line, name, defFile, from: file, to };
  }
}

/** A file's nodes and the edges that leave them, apart from TESTED_BY. Only what `kinds` needs is resolved. */
export function* fileRecords(graph: Graph, path: string, kinds: Set<RecordKind>): Generator<GraphRecord> {
  const symbols = graph.symbolsIn(path);
  const { language, lines } = graph.snapshot.facts(path) ?? {};
  const at = (id: SymbolId | undefined): CodeSymbol | undefined => id && graph.symbol(id);
  const addresses = addressesOf(graph, { path, index: NONE });
  yield { kind: 'File', id: path, name: path, file: path, start: 1, end: lines, language, addresses };
  for (const symbol of symbols) yield* definitionRecords(graph, symbol);
  if (kinds.has('IMPORTS') || kinds.has('Module')) yield* importRecords(graph, path);
  for (const call of kinds.has('CALLS') ? graph.callsIn(path) : []) {
    const target = at(call.target);
    if (target) yield edgeTo('CALLS', call, call.caller, target);
  }
  for (const reference of kinds.has('REFERENCES') ? graph.referencesIn(path) : []) {
    const target = at(reference.target);
    if (target) yield { ...edgeTo('REFERENCES', reference, reference.user, target), use: reference.kind };
  }
  for (const type of kinds.has('INHERITS') ? symbols : []) {
    if (!['class', 'interface', 'enum', 'type'].includes(type.kind)) continue;
    for (const base of graph.supertypes(type))
      yield edgeTo('INHERITS', { ...type, name: base.name }, type, base);
  }
}

export function testRecords(graph: Graph, symbol: CodeSymbol): EdgeRecord[] {
  if (symbol.role === 'setup' || !['function', 'method', 'class'].includes(symbol.kind)) return [];
  return graph
    .tests(symbol)
    .map(({ test, distance }) => ({ ...edgeTo('TESTED_BY', symbol, symbol, test), distance }));
}
