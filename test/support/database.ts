import { answerNeon } from '../../cli/local/database/postgres';

/** The bindings that let the Worker's own code query `postgres` from a test. `rewrite` may change each request. */
export function bindingsFor(postgres, rewrite = (body) => body) {
  const fetch = async (_url, { body }) => {
    const { status, json } = await answerNeon(postgres, rewrite(body));
    return Response.json(json, { status });
  };
  return {
    SHEAF_DB_URL: 'postgresql://a:b@database.invalid/c',
    SHEAF_EMBEDDING_MODEL: 'none',
    DATABASE: { fetch },
  };
}
