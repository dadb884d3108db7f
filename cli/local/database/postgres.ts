import { messageOf } from '../../../worker/core/errors';

export interface Query {
  query: string;
  params: (string | null)[];
}

/** A result as Neon's HTTP protocol has it: every value is text. */
export interface QueryResult {
  fields: { name: string; dataTypeID: number }[];
  rows: unknown[][];
  rowCount: number;
}

/** A Postgres that the local server offers to the Worker in place of Neon. */
export interface Postgres {
  transaction(queries: Query[]): Promise<QueryResult[]>;
  close(): Promise<void>;
}

/** Answers one request of `@neondatabase/serverless`. */
export async function answerNeon(
  postgres: Pick<Postgres, 'transaction'>,
  body: string,
): Promise<{ status: number; json: unknown }> {
  const request: Query | { queries: Query[] } = JSON.parse(body);
  try {
    if ('queries' in request) {
      return { status: 200, json: { results: await postgres.transaction(request.queries) } };
    }
    return { status: 200, json: (await postgres.transaction([request]))[0] };
  } catch (error) {
    return { status: 400, json: { message: messageOf(error), code: (error as { code?: string }).code } };
  }
}
