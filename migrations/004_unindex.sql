-- A removed memory's postings are found by their whole keys. Left to join the three tables in any order, the planner
-- may read every posting of each term, which takes seconds in a project with 10,000 commits.
CREATE OR REPLACE FUNCTION unindex_memories() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
  WITH gone AS MATERIALIZED (
    SELECT space, project, key AS term, impact_of(value::integer, length) AS impact, serial AS memory
    FROM removed, jsonb_each_text(terms)
  )
  DELETE FROM postings
  USING gone
  WHERE (postings.space, postings.project, postings.term, postings.impact, postings.memory)
    = (gone.space, gone.project, gone.term, gone.impact, gone.memory);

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
