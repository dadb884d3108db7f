import type { Marks } from '../request/conversation';
import type { Contender, Steps } from './steps';

// A history alone does not name a thread: two chats can open with the same words, and each must keep what it
// was given. The answer tells them apart, and where there is none yet, the session and the time.

/** How long after an opening the same words may be a retry of it. */
const RETRY_MS = 10 * 60_000;
/** How long after a whole answer the same opening may be from a client that never received it. */
const LOST_ANSWER_MS = 60_000;

export interface Sighting {
  /** The thread's holder. */
  person: string;
  /** Set to look for an end user's thread among the steps that were stored before end users were told apart. */
  isClaiming?: boolean;
  project: string;
  /** The projects that the token opens, unless it opens all. */
  allowed?: string[];
  /** Only a session that the client named. */
  session?: string;
  /** Oldest first, without the new one. `marks` are of its answer, and `null` says that it got none. */
  earlier: { history: string; marks?: Marks | null }[];
  /** The history of the turn that now waits for an answer. */
  fresh?: string;
  /** The mark of a history that the provider holds. */
  continues?: string;
  /** Whether the client says that it has sent this request before. */
  isRetry: boolean;
}

/** Another project's step is replayed only where the thread has plainly moved, as by `switch_project`. */
function mayUse(
  sighting: Sighting,
  { project, session, is_unclaimed }: Contender,
  isProven = false,
): boolean {
  if (sighting.isClaiming && !is_unclaimed) return false;
  if (project === sighting.project) return true;
  return (isProven || session === sighting.session) && (sighting.allowed?.includes(project) ?? true);
}

function markedStep(
  steps: Steps,
  sighting: Sighting,
  mark?: string,
  isProof?: boolean,
): Contender | undefined {
  if (!mark) return undefined;
  return steps
    .marked(mark, sighting.person, sighting.project, sighting.session)
    .find((step) => mayUse(sighting, step, isProof));
}

function stepOfTurn(
  steps: Steps,
  sighting: Sighting,
  history: string,
  marks?: Marks | null,
): Contender | undefined {
  const marked =
    markedStep(steps, sighting, marks?.signature, true) ??
    markedStep(steps, sighting, marks?.call) ??
    markedStep(steps, sighting, marks?.text);
  if (marked) return marked;

  // The answer was cut short, or the client changed it. A wrong guess costs an unsigned thread one cache miss.
  const { person, project, session } = sighting;
  const candidates = steps.at(history, person, project, session).filter((step) => mayUse(sighting, step));
  // Here a wrong guess would hand one end user what another was given.
  if (sighting.isClaiming) return candidates.find((step) => step.session === session);
  const mayGuess = marks !== null && !marks?.signature;
  return (
    candidates.find((step) => step.session === session) ??
    candidates.find(({ answered }) => !answered) ??
    (mayGuess ? candidates[0] : undefined)
  );
}

/** The step of the latest earlier turn that has one. */
export function lastStep(steps: Steps, sighting: Sighting): Contender | undefined {
  const known = steps.known(
    sighting.person,
    sighting.earlier.map(({ history }) => history),
  );
  for (const { history, marks } of sighting.earlier.toReversed()) {
    const step = known.has(history) ? stepOfTurn(steps, sighting, history, marks) : undefined;
    if (step) return step;
  }
  return markedStep(steps, sighting, sighting.continues, true);
}

export interface Repeats {
  /** The steps that this request may be a retry of, newest first. */
  retried: Contender[];
  /** An opening that was answered a moment ago: either a retry or a new chat. */
  twin?: Contender;
  /** Whether any other step stands at the new turn's history. */
  isContested: boolean;
}

export function repeatsOf(steps: Steps, sighting: Sighting, parent: Contender | undefined): Repeats {
  const { fresh, person, project, session, isRetry } = sighting;
  const rivals = fresh ? steps.at(fresh, person, project, session) : [];
  const siblings = rivals.filter((step) => step.project === project && step.parent === (parent?.id ?? null));
  const ageOf = ({ at }: Contender): number => Date.now() - at;
  const isRetried = (step: Contender): boolean => {
    if (parent) return true;
    if (step.continued || ageOf(step) > RETRY_MS) return false;
    return session ? step.session === session : isRetry || !step.answered;
  };
  return {
    retried: siblings.filter(isRetried),
    twin: session ? undefined : siblings.find((step) => !step.continued && ageOf(step) < LOST_ANSWER_MS),
    isContested: rivals.length > 0,
  };
}
