import { type messages, type PGlite, protocol } from '@electric-sql/pglite';
import type { Query, QueryResult } from './postgres';

/**
 * Runs queries as one transaction, in one call to Postgres: it commits at the `sync`, or rolls back at the first
 * error. PGlite's own `query` makes six calls for each, and converts values that Neon's protocol wants as text.
 */
export async function runPipeline(database: PGlite, queries: Query[]): Promise<QueryResult[]> {
  const { parse, bind, describe, execute, sync } = protocol.serialize;
  const sent = queries.flatMap(({ query, params }) => [
    parse({ text: query }),
    bind({ values: params }),
    describe({ type: 'P' }),
    execute({}),
  ]);
  const reply = await database.runExclusive(() => database.execProtocol(Buffer.concat([...sent, sync()])));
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
