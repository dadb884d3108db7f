-- An app's end user, whose id counts only under the author. Empty for the author's own words.
ALTER TABLE memories ADD end_user text NOT NULL DEFAULT '';
ALTER TABLE documents ADD end_user text NOT NULL DEFAULT '';
-- Who replaced, restored or pinned it, and when.
ALTER TABLE memories ADD changes jsonb NOT NULL DEFAULT '[]';
-- Tells a note that was saved again from one that a restore brought back. Null where it is not known.
ALTER TABLE tombstones ADD forgotten_at timestamptz;

CREATE INDEX ON memories (space, project, end_user) WHERE end_user <> '';

-- One name for a person, or for one of their end users, as `holderOf` in worker/core/identity.ts makes it.
CREATE FUNCTION holder_of(author text, end_user text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE WHEN end_user = '' THEN author ELSE author || chr(31) || end_user END;

-- Each end user has names and texts of their own, apart from the project's.
CREATE FUNCTION shelf_of(author text, end_user text) RETURNS text
LANGUAGE sql IMMUTABLE
RETURN CASE WHEN end_user = '' THEN '' ELSE holder_of(author, end_user) END;

ALTER TABLE documents DROP CONSTRAINT documents_pkey, DROP CONSTRAINT documents_space_project_hash_key;
ALTER TABLE documents ADD shelf text NOT NULL GENERATED ALWAYS AS (shelf_of(author, end_user)) STORED;
ALTER TABLE documents ADD PRIMARY KEY (space, project, name, shelf), ADD UNIQUE (space, project, hash, shelf);

-- A posting is `shared` if some setting short of sharing passages lets others read its memory. It only points
-- there, and the memory's own policy decides.
CREATE OR REPLACE FUNCTION index_memories() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  INSERT INTO postings (space, project, author, term, impact, memory, shared)
  SELECT space, project, holder_of(author, end_user), key, impact_of(value::integer, length), serial,
    end_user = '' AND (kind <> 'passage' OR speaker IS NOT DISTINCT FROM 'closing notes')
  FROM added, jsonb_each_text(terms);

  INSERT INTO term_counts AS known (space, project, author, term, holders, total_length)
  SELECT space, project, author, term, count(*), sum(length)
  FROM added, jsonb_object_keys(terms || '{"": 1}') AS term
  GROUP BY space, project, author, term
  ON CONFLICT (space, project, term, author) DO UPDATE
  SET holders = known.holders + excluded.holders, total_length = known.total_length + excluded.total_length;
  RETURN NULL;
END $$;

UPDATE postings SET shared = true
WHERE memory IN (SELECT serial FROM memories WHERE kind = 'passage' AND speaker = 'closing notes');

-- Notes and documents are for all. What was said, and its summary, is its holder's until the project shares that
-- kind with the team. Every other kind, and what was given to end_session, is the team's. End users are not of
-- the team, and nothing shares what is theirs.
ALTER POLICY visible ON memories USING (
  space = (SELECT current_setting('sheaf.space', true))
  AND (
    (author = (SELECT current_setting('sheaf.person', true)) AND end_user = (SELECT current_setting('sheaf.user', true)))
    OR (end_user = '' AND kind IN ('note', 'document'))
    OR (
      end_user = '' AND (SELECT current_setting('sheaf.user', true) = '')
      AND (
        kind NOT IN ('passage', 'summary')
        OR (kind = 'passage' AND speaker = 'closing notes')
        OR kind = ANY ((SELECT string_to_array(current_setting('sheaf.shared', true), ','))::text[])
      )
    )
    OR (SELECT current_setting('sheaf.everyone', true) = 'true')
  )
);

ALTER POLICY visible ON postings USING (
  space = (SELECT current_setting('sheaf.space', true))
  AND (
    shared
    OR author = (SELECT holder_of(current_setting('sheaf.person', true), current_setting('sheaf.user', true)))
    OR (
      (SELECT current_setting('sheaf.user', true) = '' AND current_setting('sheaf.shared', true) LIKE '%passage%')
      AND strpos(author, chr(31)) = 0
    )
    OR (SELECT current_setting('sheaf.everyone', true) = 'true')
  )
);

ALTER POLICY visible ON documents USING (
  space = (SELECT current_setting('sheaf.space', true))
  AND (
    end_user = ''
    OR (author = (SELECT current_setting('sheaf.person', true)) AND end_user = (SELECT current_setting('sheaf.user', true)))
    OR (SELECT current_setting('sheaf.everyone', true) = 'true')
  )
);

-- An end user reads the project's notes and documents, and changes only their own.
CREATE FUNCTION may_change(end_user text) RETURNS boolean
LANGUAGE sql STABLE
RETURN end_user = current_setting('sheaf.user', true) OR current_setting('sheaf.everyone', true) = 'true';

CREATE POLICY inserts_own ON memories AS RESTRICTIVE FOR INSERT WITH CHECK (may_change(end_user));
CREATE POLICY updates_own ON memories AS RESTRICTIVE FOR UPDATE USING (may_change(end_user));
CREATE POLICY deletes_own ON memories AS RESTRICTIVE FOR DELETE USING (may_change(end_user));
CREATE POLICY inserts_own ON documents AS RESTRICTIVE FOR INSERT WITH CHECK (may_change(end_user));
CREATE POLICY deletes_own ON documents AS RESTRICTIVE FOR DELETE USING (may_change(end_user));

-- Ends a transaction whose premise no longer holds. The Worker sends all of its statements at once.
CREATE FUNCTION refuse(reason text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
  RAISE EXCEPTION '%', reason USING ERRCODE = 'SH409';
END $$;
