import { termsOf } from '../../core/terms';

/** What kind of answer an English query wants, as far as its words tell. */
export interface Intent {
  command: boolean;
  /** How the work stands now. */
  state: boolean;
  time: boolean;
}

const COMMAND =
  /\bcommands?\b|\bhow (?:do|did|can|should|to)\b(?: \w+){0,2} (?:run|start|build|test|install|deploy|launch|serve|lint|compile|format|migrate|release|publish|set up|get (?:the |its )?dependencies)\b/i;
const STATE =
  /\b(?:le(?:ft|ave) (?:it |things )?off|where (?:were|are) we|where was i|last (?:time|session)|catch me up|so far|(?:is|s|anything|something|work) (?:still )?(?:left|open|pending|outstanding|remaining|unfinished)|what remains|(?:i|we) still (?:have|need) to|what(?:['’]?s| is) next|next steps?|(?:were we|was i) (?:working on|doing)|(?:where|how) do(?:es)? (?:\w+ ){1,4}stand|(?:current|what(?:['’]?s| is) the) (?:status|state)|did (?:we|i|it|the \w+) finish)\b/gi;
const TIME = /^when\b|\bhow long\b|\b(?:what|which) (?:year|month|day|date|time)\b/i;

export function intentOf(query: string): Intent {
  return {
    command: COMMAND.test(query),
    state: query.search(STATE) >= 0,
    time: TIME.test(query),
  };
}

/** Words around such a question that name no subject. */
const NO_SUBJECT = new Set(
  termsOf(
    'ok okay hi hey hello please remind tell again here now just still back up pick continue resume let work working thing project repo done happen anything else exactly remember',
  ),
);

/** Whether a query asks how things stand and nothing more, as "where did we leave off?" does. */
export function isResuming(query: string): boolean {
  return query.search(STATE) >= 0 && termsOf(query.replace(STATE, ' ')).every((term) => NO_SUBJECT.has(term));
}
