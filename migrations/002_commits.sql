ALTER TABLE memories DROP CONSTRAINT memories_kind_check;
ALTER TABLE memories ADD CONSTRAINT memories_kind_check
  CHECK (kind IN ('note', 'passage', 'summary', 'document', 'commit')) NOT VALID;
