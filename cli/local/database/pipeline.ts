import { type messages, type PGlite, protocol } from '@electric-sql/pglite';
import { KEEP_PLAN } from '../../../worker/core/kept-plans';
import { shortHash } from '../../system/short-hash';
import type { Query, QueryResult } from './postgres';

/** The names of the statements that this thread's Postgres holds prepared. */
const prepared = new Set<string>();

/** The empty name is for a statement that is used once. */
function nameOf({ query }: Query): string {
  return query.includes(KEEP_PLAN) ? shortHash(query) : '';
}

/**
 * Runs queries as one transaction, in one call to Postgres: it commits at the `sync`, or rolls back at the first
 * error. PGlite's own `query` makes six calls for each, and converts values that Neon's protocol wants as text.
 */
export async function runPipeline(database: PGlite, queries: Query[]): Promise<QueryResult[]> {
  const { close, parse, bind, describe, execute, sync } = protocol.serialize;
  const names = queries.map(nameOf);
  const sent = queries.flatMap(({ query, params }, at) => {
    const name = names[at] as string;
    // A transaction that failed may have got as far as preparing it.
    const preparing = prepared.has(name) ? [] : [close({ type: 'S', name }), parse({ name, text: query })];
    return [...preparing, bind({ statement: name, values: params }), describe({ type: 'P' }), execute({})];
  });
  const reply = await database.runExclusive(() => database.execProtocol(Buffer.concat([...sent, sync()])));
  for (const name of names) if (name) prepared.add(name);
  const results: QueryResult[] = [];
  let fields: QueryResult['fields'] = [];
  let rows: unknown[][] = [];
  for (const message of reply.messages) {
    if (message.name === 'rowDescription') {
      const described = (message as messages.RowDescriptionMessage).fields;
      fields = described.map(({ name, dataTypeID }) => ({ name, dataTypeID }));
    } else if (message.name === 'dataRow') {
      rows.push((message as messages.DataRowMessage).fields);
    } else if (message.name === 'commandComplete') {
      const count = /\d+$/.exec((message as messages.CommandCompleteMessage).text)?.[0];
      results.push({ fields, rows, rowCount: Number(count ?? rows.length) });
      fields = [];
      rows = [];
    }
  }
  return results;
}
