import { type HeldWords, isHeldBy } from '../../core/identity';
import type { Whose } from '../../project/session-index';
import type { Addition, Plan } from './step';

/** What to take out of a project's threads. */
export interface Scrubbing {
  memories: string[];
  /** In every version. One with a holder is an end user's, and only in their threads. */
  documents: { name: string; holder?: string }[];
  /** Sessions that lost a passage. A fold is not written word for word, so all of theirs go, and their forks'. */
  sessions: Whose[];
  /** Also whatever holds this text, in the threads of these holders. */
  words?: HeldWords;
}

type Row = { id: string; person: string; project: string; details: string };

const DESCENDED = `
  WITH RECURSIVE line (id) AS (
    SELECT steps.id
    FROM json_each(?2) AS given JOIN steps
      ON project = ?1 AND person = given.value ->> 'person' AND session = given.value ->> 'id'
    UNION
    SELECT steps.id FROM line JOIN steps ON steps.parent = line.id
  )
  SELECT id FROM line`;

/** A step that rewrites holds a copy of all that its thread was given, in any project. */
const WITH_ADDITIONS = `
  SELECT id, person, project, details
  FROM steps
  WHERE (project = ? OR rewrites) AND json_array_length(details, '$.plan.additions') > 0`;

/** Empties the additions that hold forgotten words. Each keeps its place, to say that the prefix has changed. */
export function scrub(sql: SqlStorage, project: string, scrubbing: Scrubbing): void {
  const { words, sessions } = scrubbing;
  const memories = new Set(scrubbing.memories);
  const descended = new Set(
    sql
      .exec<{ id: string }>(DESCENDED, project, JSON.stringify(sessions))
      .toArray()
      .map(({ id }) => id),
  );
  const holdsWords = (row: Row, hash: string): boolean => {
    if (!words || row.project !== project || !isHeldBy(words, row.person)) return false;
    const { text } = sql
      .exec<{ text: string }>('SELECT text FROM texts WHERE project = ? AND hash = ?', project, hash)
      .one();
    return text.toLowerCase().includes(words.text.toLowerCase());
  };
  const showsDocument = (row: Row, { pin, documents = [] }: Addition): boolean =>
    row.project === project &&
    scrubbing.documents.some(
      ({ name, holder = row.person }) =>
        holder === row.person && (name === pin?.name || documents.includes(name)),
    );
  const isForgotten = (row: Row, addition: Addition): boolean =>
    !addition.forgottenAt &&
    (addition.memories?.some((id) => memories.has(id)) ||
      showsDocument(row, addition) ||
      (addition.kind === 'summary' && descended.has(row.id)) ||
      holdsWords(row, addition.text));

  const forgottenAt = Date.now();
  const emptied = new Set<string>();
  for (const row of sql.exec<Row>(WITH_ADDITIONS, project).toArray()) {
    const details: { plan: Plan } = JSON.parse(row.details);
    const forgotten = new Set(details.plan.additions.filter((addition) => isForgotten(row, addition)));
    if (forgotten.size === 0) continue;
    details.plan.additions = details.plan.additions.map((addition) => {
      const { kind, history } = addition;
      return forgotten.has(addition) ? { kind, history, text: '', tokens: 0, forgottenAt } : addition;
    });
    sql.exec('UPDATE steps SET details = ? WHERE id = ?', JSON.stringify(details), row.id);
    emptied.add(row.project);
  }
  for (const name of emptied) {
    sql.exec(
      `DELETE FROM texts
       WHERE project = ?1 AND hash NOT IN (
         SELECT addition.value ->> 'text' FROM steps, json_each(details, '$.plan.additions') AS addition WHERE project = ?1
       )`,
      name,
    );
  }
}
