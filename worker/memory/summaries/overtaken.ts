import { countShared, termSetOf } from '../overlap';
import * as cues from './cues';
import type { Judged } from './judge';

const THING = '(?:the |that |this |our |my |an? |old |using )*(`[^`]{1,60}`|[\\w./@-]+(?: [\\w./@-]+){0,2})';
const GIVING_UP =
  'delet(?:e|ed)|remov(?:e|ed)|drop(?:ped)?|revert(?:ed)?|abandon(?:ed)?|scrap(?:ped)?|ditch(?:ed)?|refused|roll(?:ed)? back|rip(?:ped)? out|g[ia]ve up on|g[eo]t rid of';

/** The ways to say that something was given up. Each captures what. */
const REVERSALS = [
  `\\b(?:${GIVING_UP}|instead of|rather than|no longer (?:uses?|needs?)|no more|stop using|(?:don't|do not) use|away from|replac(?:e|ed|es|ing)(?! (?:by|with)))\\b ${THING}`,
  `\\b(?:switch|migrat|mov|chang)\\w* (?:\\S+ ){0,3}from ${THING}(?= to\\b)`,
  `(\`[^\`]{1,60}\`|[\\w./@-]+)(?: approach| idea)? (?:didn't work|did not work|(?:is|was|has been) (?:now )?(?:gone|deleted|removed|dropped|reverted|abandoned|replaced))`,
].map((form) => cues.cue(form, 'gi'));

/** A user taking back what was just done, without naming it. */
const UNDOING = cues.cue(
  /\b(?:(?:revert|undo|scrap|drop|forget|roll back) (?:that|this|it)\b(?! \w{4})|(?:that|this|it) (?:didn't|did not|doesn't) (?:work|help|fix))/,
);

const AFTER_THING =
  / (?:and|with|for|to|in|from|because|since|as|so|but|on|of|by|which|that|is|was|it)\b.*|\.(?: .*)?$/;
const NAME = /`[^`]+`|\S*\w[./_]\w\S*|\S*\p{Lu}\S*/u;

interface Statement {
  judged: Judged;
  terms: Set<string>;
  /** The terms that hold no digit. */
  words: Set<string>;
  isMeasure: boolean;
  givesUp: { name?: string; terms: Set<string> }[];
}

function statementOf(judged: Judged): Statement {
  const { text } = judged;
  const terms = termSetOf(text);
  const isMeant = !text.endsWith('?') && (judged.worth > 0 || !cues.PROPOSAL.test(text));
  const things = isMeant ? REVERSALS.flatMap((form) => [...text.matchAll(form)]) : [];
  const givesUp = things
    .filter(({ index }) => !/(?:n['’]t|not|never) $/i.test(text.slice(0, index)))
    .map(({ 1: phrase = '' }) => {
      const thing = phrase.startsWith('`') ? phrase : phrase.replace(AFTER_THING, '');
      const name = NAME.exec(thing)?.[0];
      return { name, terms: termSetOf(name ?? thing) };
    })
    // One plain word is too little to know a thing by.
    .filter(({ name, terms }) => terms.size >= (name ? 1 : 2));
  const isMeasure = judged.part !== 'user' && judged.worth > 0 && cues.MEASURE.test(text);
  return { judged, terms, words: new Set([...terms].filter((term) => !/\d/.test(term))), isMeasure, givesUp };
}

const holdsAll = (terms: Set<string>, wanted: Set<string>): boolean =>
  countShared(wanted, terms) === wanted.size;

/** Whether `later` says the same with another number, or says the opposite. */
function corrects(later: Statement, earlier: Statement): boolean {
  if (earlier.words.size < 3) return false;
  const share = countShared(earlier.words, later.words) / earlier.words.size;
  if (share < 0.5) return false;
  const isOpposite = cues.NEGATION.test(earlier.judged.text) !== cues.NEGATION.test(later.judged.text);
  if (isOpposite) return share >= 0.8 || (earlier.judged.part === 'user' && later.judged.part === 'user');
  return (
    later.judged.worth > 0 &&
    share === 1 &&
    earlier.terms.size - countShared(earlier.terms, later.terms) === 1
  );
}

/** Whether the user, in answer to `earlier`, takes it back or wants it done another way. */
function overrules(later: Statement, earlier: Statement): boolean {
  const { text, part, exchange } = later.judged;
  const isInAnswer = exchange === earlier.judged.exchange + 1;
  if (part !== 'user' || earlier.judged.part === 'user' || !isInAnswer) return false;
  return (
    UNDOING.test(text) || (/\binstead\b(?! of)/i.test(text) && countShared(earlier.words, later.words) > 0)
  );
}

/** Whether `later` reports as done what `earlier` left open. */
function closes({ judged, terms }: Statement, earlier: Statement): boolean {
  if (earlier.judged.section !== 'Open' || judged.section !== 'Done' || judged.worth === 0) return false;
  return countShared(earlier.terms, terms) >= Math.max(2, earlier.terms.size * 0.4);
}

function outdates(later: Statement, earlier: Statement): boolean {
  // One account may give the results of several checks.
  if (later.judged.turn === earlier.judged.turn) return false;
  if (earlier.isMeasure && later.isMeasure) return true;
  const isStatement = !later.judged.text.endsWith('?');
  return closes(later, earlier) || overrules(later, earlier) || (isStatement && corrects(later, earlier));
}

/** A request stays what was asked, whatever came of it. */
function isLasting({ section, text }: Judged): boolean {
  return (
    section === 'Notes' ||
    section === 'Dropped' ||
    (section === 'Asked' && (text.endsWith('?') || cues.REQUEST.test(text)))
  );
}

/** The `candidates` that nothing later in `all` overtakes, and the names of what was given up. */
export function whatStands(
  all: Judged[],
  candidates: Set<Judged>,
): { standing: Judged[]; dropped: string[] } {
  const statements = all.map(statementOf);
  const lastWork = all.findLast(({ part }) => part === 'ending')?.turn ?? -Infinity;
  const dropped = new Map<string, Set<string>>();
  const standing = statements.filter((earlier, place) => {
    const { judged, terms, givesUp } = earlier;
    if (!candidates.has(judged)) return false;
    if (isLasting(judged)) return true;
    const isPassing = judged.part === 'work' && judged.section !== 'Decided' && judged.section !== 'Open';
    if (isPassing && judged.turn < lastWork && cues.PASSING.test(judged.text)) return false;
    const after = statements.slice(place + 1);
    const reversal = after
      .filter((later) => later.judged.turn > judged.turn)
      .flatMap((later) => later.givesUp)
      .find(
        (thing) => holdsAll(terms, thing.terms) && !givesUp.some((own) => holdsAll(own.terms, thing.terms)),
      );
    if (reversal?.name) dropped.set(reversal.name, reversal.terms);
    return !reversal && !after.some((later) => outdates(later, earlier));
  });
  // A thing that the session took up again, or that only lost a part, is spoken of after it was given up.
  const isGone = (terms: Set<string>): boolean =>
    statements
      .findLast((each) => holdsAll(each.terms, terms))
      ?.givesUp.some((thing) => holdsAll(thing.terms, terms)) ?? false;
  return {
    standing: standing.map(({ judged }) => judged),
    dropped: [...dropped].filter(([, terms]) => isGone(terms)).map(([name]) => name),
  };
}
