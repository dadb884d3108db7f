CREATE EXTENSION IF NOT EXISTS vector;

CREATE TABLE memories (
  space text NOT NULL,
  project text NOT NULL,
  author text NOT NULL,
  -- A hash, so that storing the same thing again changes nothing.
  id text NOT NULL,
  short_id text NOT NULL,
  -- What postings point at: a quarter of the id's size, and in the order of arrival.
  serial bigint GENERATED ALWAYS AS IDENTITY UNIQUE,
  kind text NOT NULL CHECK (kind IN ('note', 'passage', 'summary', 'document')),
  text text NOT NULL,
  tokens integer NOT NULL,
  speaker text,
  -- Empty when unknown, so that such passages still have neighbours.
  session text NOT NULL,
  document text,
  -- A passage's place in its session, or a chunk's in its document.
  position integer,
  branch text,
  said_at timestamptz NOT NULL,
  pinned boolean NOT NULL,
  superseded_by text,
  sources text[] NOT NULL,
  files text[] NOT NULL,
  ties jsonb NOT NULL,
  details jsonb NOT NULL,
  -- Each search term with its count, and the sum of the counts.
  terms jsonb NOT NULL,
  length integer NOT NULL,
  embedding halfvec,
  -- The signs of the first dimensions. Its fixed width lets one index serve every model.
  sketch bit(512),
  embedding_model text NOT NULL DEFAULT '',
  PRIMARY KEY (space, project, id)
);
CREATE INDEX ON memories (space, project, short_id);
CREATE INDEX ON memories (space, project, said_at);
CREATE INDEX ON memories (space, project, embedding_model);
CREATE INDEX ON memories (space, project, session, author, position) WHERE kind = 'passage';
CREATE INDEX ON memories (space, project, kind, said_at) WHERE kind <> 'passage';
CREATE INDEX ON memories (space, project, document) WHERE document IS NOT NULL;
CREATE INDEX ON memories (space, project, superseded_by) WHERE superseded_by IS NOT NULL;
CREATE INDEX memories_sketch ON memories USING hnsw (sketch bit_hamming_ops);

CREATE TABLE documents (
  space text NOT NULL,
  project text NOT NULL,
  author text NOT NULL,
  name text NOT NULL,
  hash text NOT NULL,
  text text NOT NULL,
  tokens integer NOT NULL,
  added_at timestamptz NOT NULL,
  PRIMARY KEY (space, project, name),
  UNIQUE (space, project, hash)
);

-- The ids of what was forgotten, so that a transcript sent again does not bring it back.
CREATE TABLE tombstones (
  space text NOT NULL,
  project text NOT NULL,
  author text NOT NULL,
  id text NOT NULL,
  PRIMARY KEY (space, project, id)
);

-- An inverted index of our own: ts_rank has no IDF, and row-level security keeps @@ from using GIN.
-- The key is in the order of impact, so a search reads only the best postings of a common term.
CREATE TABLE postings (
  memory bigint NOT NULL,
  impact smallint NOT NULL,
  shared boolean NOT NULL,
  space text COLLATE "C" NOT NULL,
  project text COLLATE "C" NOT NULL,
  author text NOT NULL,
  term text COLLATE "C" NOT NULL,
  PRIMARY KEY (space, project, term, impact, memory) INCLUDE (shared, author)
);

-- How many memories hold each term. Every memory holds the empty term, which gives the project's size.
CREATE TABLE term_counts (
  space text COLLATE "C" NOT NULL,
  project text COLLATE "C" NOT NULL,
  author text NOT NULL,
  term text COLLATE "C" NOT NULL,
  holders integer NOT NULL,
  total_length bigint NOT NULL,
  PRIMARY KEY (space, project, term, author)
) WITH (fillfactor = 70);

-- BM25's weight for a term in a memory, with a fixed usual length so that it never needs rewriting.
CREATE FUNCTION impact_of(frequency integer, length integer) RETURNS smallint
LANGUAGE sql IMMUTABLE
RETURN (220 * frequency / (frequency + 1.2 * (0.6 + 0.4 * length / 30.0::float8)))::smallint;

-- Triggers keep the index, so no way of adding or removing a memory can leave its words behind.
-- A memory's text is never updated: it is deleted and inserted.
CREATE FUNCTION index_memories() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO postings (space, project, author, term, impact, memory, shared)
  SELECT space, project, author, key, impact_of(value::integer, length), serial, kind <> 'passage'
  FROM added, jsonb_each_text(terms);

  INSERT INTO term_counts AS known (space, project, author, term, holders, total_length)
  SELECT space, project, author, term, count(*), sum(length)
  FROM added, jsonb_object_keys(terms || '{"": 1}') AS term
  GROUP BY space, project, author, term
  ON CONFLICT (space, project, term, author) DO UPDATE
  SET holders = known.holders + excluded.holders, total_length = known.total_length + excluded.total_length;
  RETURN NULL;
END $$;

CREATE FUNCTION unindex_memories() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  DELETE FROM postings
  USING removed, jsonb_each_text(removed.terms)
  WHERE (postings.space, postings.project, term, impact, memory)
    = (removed.space, removed.project, key, impact_of(value::integer, length), serial);

  MERGE INTO term_counts AS known
  USING (
    SELECT space, project, author, term, count(*) AS holders, sum(length) AS total_length
    FROM removed, jsonb_object_keys(terms || '{"": 1}') AS term
    GROUP BY space, project, author, term
  ) AS gone
  ON (known.space, known.project, known.term, known.author) = (gone.space, gone.project, gone.term, gone.author)
  WHEN MATCHED AND known.holders <= gone.holders THEN DELETE
  WHEN MATCHED THEN UPDATE
  SET holders = known.holders - gone.holders, total_length = known.total_length - gone.total_length;
  RETURN NULL;
END $$;

CREATE TRIGGER index_memories AFTER INSERT ON memories
REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION index_memories();
CREATE TRIGGER unindex_memories AFTER DELETE ON memories
REFERENCING OLD TABLE AS removed FOR EACH STATEMENT EXECUTE FUNCTION unindex_memories();

-- Made in SQL, because a role from Neon's console can bypass row-level security.
DO $$
BEGIN
  CREATE ROLE sheaf_worker NOLOGIN NOBYPASSRLS;
EXCEPTION WHEN duplicate_object OR unique_violation THEN
  -- Roles belong to the cluster, so another database may have made it.
  NULL;
END $$;
GRANT sheaf_worker TO CURRENT_USER;

-- Supabase keeps pgvector in a schema of its own, which a new role can't use.
DO $$
DECLARE
  home regnamespace := (SELECT extnamespace FROM pg_extension WHERE extname = 'vector');
BEGIN
  IF NOT has_schema_privilege('sheaf_worker', home, 'USAGE') THEN
    EXECUTE format('GRANT USAGE ON SCHEMA %s TO sheaf_worker', home);
  END IF;
END $$;
GRANT SELECT, INSERT, UPDATE, DELETE ON memories, documents, tombstones, postings, term_counts TO sheaf_worker;

-- Supabase also opens new tables to its web API. With no policy, this one is its owner's alone.
ALTER TABLE IF EXISTS sheaf_migrations ENABLE ROW LEVEL SECURITY;
ALTER TABLE memories ENABLE ROW LEVEL SECURITY;
ALTER TABLE documents ENABLE ROW LEVEL SECURITY;
ALTER TABLE tombstones ENABLE ROW LEVEL SECURITY;
ALTER TABLE postings ENABLE ROW LEVEL SECURITY;
ALTER TABLE term_counts ENABLE ROW LEVEL SECURITY;

-- The sub-selects make Postgres read each setting once a query, not once a row.
CREATE POLICY visible ON memories USING (
  space = (SELECT current_setting('sheaf.space', true))
  AND (
    kind <> 'passage'
    OR author = (SELECT current_setting('sheaf.person', true))
    OR (SELECT current_setting('sheaf.everyone', true) = 'true')
  )
);
CREATE POLICY visible ON postings USING (
  space = (SELECT current_setting('sheaf.space', true))
  AND (
    shared
    OR author = (SELECT current_setting('sheaf.person', true))
    OR (SELECT current_setting('sheaf.everyone', true) = 'true')
  )
);
CREATE POLICY visible ON documents USING (space = (SELECT current_setting('sheaf.space', true)));
CREATE POLICY visible ON tombstones USING (space = (SELECT current_setting('sheaf.space', true)));
CREATE POLICY visible ON term_counts USING (space = (SELECT current_setting('sheaf.space', true)));
