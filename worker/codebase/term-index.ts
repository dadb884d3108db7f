// A token is `term=count`, so one index row per file holds the frequencies too, and a range scan finds a term.
export const TERMS_SCHEMA = `
  CREATE VIRTUAL TABLE facts_terms USING fts5(
    terms, content = '', contentless_delete = 1, detail = none, tokenize = "ascii tokenchars '=_'"
  );
  CREATE VIRTUAL TABLE facts_term_counts USING fts5vocab(facts_terms, instance)`;

export function indexTerms(sql: SqlStorage, factsId: number, terms: string): void {
  if (terms) sql.exec('INSERT INTO facts_terms (rowid, terms) VALUES (?, ?)', factsId, terms);
}

/** The facts that hold a search term: how often, and the size of their file in tokens. */
export function factsHolding(
  sql: SqlStorage,
  term: string,
): { key: string; count: number; tokens: number }[] {
  return sql
    .exec<{ key: string; count: number; tokens: number }>(
      `SELECT key, tokens, CAST(substr(term, length(?1) + 2) AS INTEGER) AS count
       FROM facts_term_counts JOIN facts ON facts.id = doc
       WHERE term >= ?1 || '=' AND term <= ?1 || '>'`,
      term,
    )
    .toArray();
}
