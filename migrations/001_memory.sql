CREATE EXTENSION IF NOT EXISTS vector;

CREATE TABLE memories (
  space text NOT NULL,
  project text NOT NULL,
  author text NOT NULL,
  -- A hash of the content, so that storing it again changes nothing.
  id text NOT NULL,
  kind text NOT NULL CHECK (kind IN ('note', 'passage', 'summary', 'document')),
  text text NOT NULL,
  speaker text,
  session text,
  branch text,
  said_at timestamptz NOT NULL,
  -- The number of search terms, for BM25.
  length integer NOT NULL,
  embedding vector,
  embedding_model text,
  PRIMARY KEY (space, project, id)
);

-- An inverted index of our own: ts_rank has no IDF, and row-level security keeps @@ from using GIN.
CREATE TABLE postings (
  space text NOT NULL,
  project text NOT NULL,
  author text NOT NULL,
  term text NOT NULL,
  memory text NOT NULL,
  frequency integer NOT NULL,
  PRIMARY KEY (space, project, term, memory)
);

-- Made in SQL, because a role from Neon's console can bypass row-level security.
DO $$
BEGIN
  CREATE ROLE sheaf_worker NOLOGIN NOBYPASSRLS;
EXCEPTION WHEN duplicate_object OR unique_violation THEN
  -- Roles belong to the cluster, so another database may have made it.
  NULL;
END $$;
GRANT sheaf_worker TO CURRENT_USER;
GRANT SELECT, INSERT, UPDATE, DELETE ON memories, postings TO sheaf_worker;

ALTER TABLE memories ENABLE ROW LEVEL SECURITY;
ALTER TABLE postings ENABLE ROW LEVEL SECURITY;
CREATE POLICY one_space ON memories USING (space = current_setting('sheaf.space', true));
CREATE POLICY one_space ON postings USING (space = current_setting('sheaf.space', true));
