// The English phrases by which extraction tells a sentence's kind. Other languages are ranked without them.

/** Some models and keyboards curl every apostrophe. */
export function cue(pattern: RegExp | string, flags = 'i'): RegExp {
  return new RegExp(new RegExp(pattern).source.replaceAll("'", "['’]"), flags);
}

function anyOf(...phrases: string[]): RegExp {
  return cue(`\\b(?:${phrases.join('|')})\\b`);
}

export const CHOICE = anyOf(
  '(?:we|i) decide|decided|decision(?=:| is| was)|chose|chosen|opt(?:ed)? for|settled? on|agreed|picked|ruled out|(?:we|i) rejected',
  "(?:go|going|went|stick|sticking|stay|staying) with|let's (?:also )?(?:do|use|go|make|keep|drop|switch|try|move|migrate|store|put)",
  "we(?:'ll|'re going to| will| should| must| won't| use| keep| are going to)|i(?:'ll| will) (?:use|keep|switch)|from now on",
  'recommend(?:ed|ation)?|(?:best|better|simplest|right) (?:option|approach|way|choice|solution) (?:is|would)',
  'the (?:fix|solution|plan|approach|rule) (?:is|was) (?:to|that)|(?:approach|solution|fix|rule|convention)(?=:)',
);

/** One thing in place of another. It marks a decision only beside an act, since any opinion may compare. */
export const CONTRAST = anyOf(
  'instead|rather than|in favou?r of|no longer|switch(?:ed|ing)? (?:\\S+ ){0,3}to',
  '(?:replac|swapp)(?:e|ed|ing) (?:\\S+ ){1,6}(?:with|for)|(?:migrat|chang|mov)(?:ed|ing) (?:from )?(?:\\S+ ){0,5}to',
);

/** A rule from the user that outlasts the task in hand. */
export const RULING = cue(
  /\b(?:from now on|in (?:the )?future|going forward|every time|(?:i|we) prefer|must)\b|(?:^|[,:;–—-] |\b(?:please|and|but|so|you should|we) )(?:never|always|(?:don't|do not)(?! (?:worry|know|think|see|have|do anything|need|like|understand)\b)|stop \w+ing|avoid|only use|remember (?:to|that))\b|(?:^|^no[,.!]? |please )(?:we )?use\b.*\b(?:not|instead|rather)\b|^no[,.!]? (?:we )?use\b/,
);

/** A user picking one way among several. */
export const PICK = anyOf(
  "(?:we|i)(?:'ve| have)? (?:decided?|chose|picked|agreed|settled|opted)|decision(?=:| is| was)",
  'instead(?! of)|(?:go|switch) back to',
  "(?:go|going|went|stick|sticking|stay|staying) with|let's (?:just )?(?:do|use|keep)|we(?:'ll| will)? (?:use|keep)",
);

/** The assistant offering a way, which is no decision until the user takes it. */
export const PROPOSAL = anyOf(
  "recommend(?:ed|ation)?|suggest|propose|would|could|might|i'd|if you (?:like|want|prefer)",
);
export const OPTIONS = /\b(?:options?|alternatives?)\b/i;

/** The result of a check, which the next one replaces. */
export const MEASURE =
  /\b(?:tests?|specs?|checks?|build|suite|lint\w*|ci)\b[^.]{0,40}\b(?:pass|fail|green|red\b|broken)|\b(?:passing|failing) tests?|\b\d+ (?:tests?|examples|passed|passing|failed|failing|failures|errors)\b|\d%[^.]{0,20}coverage|coverage[^.]{0,20}\d%/i;

/** How things stand for the moment. */
export const PASSING = anyOf(
  'waiting|in progress|still|currently|for now|so far|at the moment|is running|ready',
);

/** A guess on the way, which the work then confirms or refutes. */
export const GUESS = anyOf('probably|likely|seems?|appears?|suspect|maybe|perhaps|i think');

/** How a statement begins. What a user says otherwise is mostly an order, in whatever language. */
export const STATEMENT =
  /^(?:i|we|my|our|the|an?|it|its|this|that|these|those|there|he|she|they|you)\b|^(?:\S+ ){1,3}(?:is|are|was|were|has|have)\b/i;

export const NEGATION = cue(/\b(?:not|never|no longer)\b|n't\b/);

export const REASON = anyOf(
  'because|since|so that|so (?:we|it|the|they|you)|due to|otherwise|the reason|that way',
  'to (?:avoid|prevent|keep|ensure)|avoiding|for (?:consistency|safety|speed|performance|compatibility)',
  '(?:which|this|that) (?:means|avoids|keeps|prevents|lets|makes)',
);

/** How a sentence begins that explains the one before it. */
export const EXPLANATION = cue(
  /^(?:because|otherwise|that way|the reason|reason:|(?:this|that|it) (?:way|is because|means|avoids|keeps|prevents|lets|gives|saves|needs|has|was|is|will)|it's)\b/,
);

export const FINDING = anyOf(
  'root cause|the (?:issue|problem|cause|bug|culprit) (?:is|was)|turn(?:s|ed) out|caused by',
  'takeaway|in short|conclusion|bottom line|caveat|gotcha|note(?=:)',
);

/** A heading over what the writer thought mattered most. */
export const KEY_HEADING = anyOf('key|summary|decisions?|approach|takeaways?|important|findings');

const CHANGES =
  'added|fixed|implemented|created|removed|deleted|renamed|updated|changed|replaced|moved|migrated|refactored|switched|committed|merged|pushed|released|deployed|wrote|converted|configured|dropped|reverted|enabled|upgraded';

/** Work that was done, as opposed to a sentence that only has such a word in it. */
export const OUTCOME = cue(
  [
    `(?:^|[:–—-] |\\b(?:i|we)(?:'ve| have)? (?:\\w+ly |also |just )?|successfully |\\b(?:is|are|was|were|been|each) (?:now |all )?)(?:${CHANGES})\\b`,
    `^(?:\\S+ ){1,7}(?:complete|completed|done|finished|committed|merged|fixed)\\b(?:[.!:]?$| (?:into|cleanly|successfully)\\b)`,
    '\\bnow \\w+(?:s|ed)\\b',
  ].join('|'),
);

/** A heading over a list of such work. */
export const WORK_HEADING = anyOf(CHANGES, 'changes|modified|accomplished|new features');
export const CHOICE_HEADING = anyOf('decisions?|approach');

export const UNFINISHED = anyOf(
  'todo(?! list)|still (?:needs?|open|fails?|failing|to (?:do|be done)|missing|have to|untested)|not yet|left to|next steps?|next(?=:)|open(?=:)',
  "remains? (?:to|open)|remaining (?:work|tasks?|issues?|items?)|follow[- ]up|open (?:question|issue|item)s?|unresolved|blocked|tomorrow|next time|haven't|ready (?:for|to)|you(?:'ll| will)? (?:still )?need to|checklist",
);

export const REQUEST = cue(
  /(?:^|[,:;–—-] |\b(?:then|and|so|now|first|just) )(?:can|could|would|add|fix|make|write|create|implement|update|change|remove|delete|refactor|help|run|check|find|build|move|rename|investigate|explain|list|show|have each|give|tell|use|try|look|review|commit|push|deploy|test|set|switch|replace|revert|migrate|convert|examine|propose|hand|ask|port|upgrade|install)\b|^\/\w|\b(?:please|let's|maybe also|(?:i|we) (?:want|need|should|would like)|i'd like|we're going to)\b/,
);

/** The assistant saying what it is about to do. */
export const NARRATION = cue(
  /^(?:(?:now|first|next|then),? )?(?:let me|let's|i(?:'ll| will| need to|'m going to| should| have) (?!use\b|go with|keep|switch|\w+ed\b)|here(?:'s| is| are)|would you|do you want|shall i|want me)/,
);

export const COURTESY = cue(
  /\bthank(?:s| you)\b|\byou're (?:welcome|(?:absolutely )?right)\b|\blet me know\b/,
);

export const FILLER =
  /^(?:(?:ok(?:ay)?|so|well|good|great|perfect|excellent|interesting|sure|alright|actually|also|fair enough|got it|fine|yes(?: please)?|to be (?:fair|clear))(?:[,!.:]| -)(?: |$)){1,4}(?:so |and )?/i;

/** A user accepting what was just proposed. */
export const ASSENT = cue(
  /^(?:ok(?:ay)?|yes|yeah|yep|sure|agreed|fine|sounds good|go ahead|do it|lgtm|let's do|go on|continue|proceed)\b/,
);

/** A name in code, a path, a number or a proper noun: what a later reader cannot guess. */
export const SPECIFIC = /`[^`]{1,80}`|\w[./_]\w|\d+|(?<=[\p{Ll},] ?)\p{Lu}\p{L}+/gu;
