/**
 * A comment for a frequent statement whose best plan does not depend on its parameters. The embedded Postgres
 * then plans it once, where planning under row-level security takes several times as long as running it.
 */
export const KEEP_PLAN = '/* keep plan */';
