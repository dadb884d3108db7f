// The English phrases by which extraction tells a sentence's kind. Other languages are ranked without them.

function anyOf(...phrases: string[]): RegExp {
  return new RegExp(`\\b(?:${phrases.join('|')})\\b`, 'i');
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

/** From a user, these are rulings. From the assistant they are mostly advice. */
export const RULING = anyOf(
  "never|always|must|should(?:n't)?|do not|don't|prefer|want|need|avoid|make sure|only|use|remember|stop|ha(?:s|ve) to",
);

export const REASON = anyOf(
  'because|since|so that|so (?:we|it|the|they|you)|due to|otherwise|the reason|that way',
  'to (?:avoid|prevent|keep|ensure)|avoiding|for (?:consistency|safety|speed|performance|compatibility)',
  '(?:which|this|that) (?:means|avoids|keeps|prevents|lets|makes)',
);

/** How a sentence begins that explains the one before it. */
export const EXPLANATION =
  /^(?:because|otherwise|that way|the reason|reason:|(?:this|that|it) (?:way|is because|means|avoids|keeps|prevents|lets|gives|saves|needs|has|was|is|will)|it's)\b/i;

export const FINDING = anyOf(
  'root cause|the (?:issue|problem|cause|bug|culprit) (?:is|was)|turn(?:s|ed) out|caused by',
  'takeaway|in short|conclusion|bottom line|caveat|gotcha|note(?=:)',
);

/** A heading over what the writer thought mattered most. */
export const KEY_HEADING = anyOf('key|summary|decisions?|approach|takeaways?|important|findings');

export const OUTCOME = anyOf(
  'added|fixed|implemented|created|removed|deleted|renamed|updated|changed|replaced|moved|migrated|refactored|switched',
  'committed|merged|released|deployed|wrote|converted|configured|dropped|now|tests? pass(?:es|ed)?',
);

export const UNFINISHED = anyOf(
  'todo(?! list)|still (?:needs?|open|fails?|failing|to (?:do|be done)|missing|have to|untested)|not yet|left to|next steps?|next(?=:)|open(?=:)',
  "remains? (?:to|open)|remaining (?:work|tasks?|issues?|items?)|follow[- ]up|open (?:question|issue|item)s?|unresolved|blocked|tomorrow|next time|haven't",
);

export const REQUEST =
  /^(?:please|can|could|would|let's|now|first|add|fix|make|write|create|implement|update|change|remove|refactor|help|run|check|find|build|move|rename|investigate|explain|list|show)\b|\b(?:please|let's|maybe also)\b/i;

/** The assistant saying what it is about to do. */
export const NARRATION =
  /^(?:(?:now|first|next|then),? )?(?:let me|let's|i(?:'ll| will| need to|'m going to| should| have) (?!use\b|go with|keep|switch|\w+ed\b)|here(?:'s| is| are)|would you|do you want|shall i|want me)/i;

export const COURTESY = /\bthank(?:s| you)\b|\byou're (?:welcome|(?:absolutely )?right)\b|\blet me know\b/i;

export const FILLER =
  /^(?:(?:ok(?:ay)?|so|well|good|great|perfect|excellent|interesting|sure|alright|actually|also|fair enough|got it)(?:[,!.]| -)(?: |$)){1,4}(?:so )?/i;

/** A user accepting what was just proposed. */
export const ASSENT =
  /^(?:ok(?:ay)?|yes|yeah|yep|sure|agreed|fine|sounds good|go ahead|do it|lgtm|let's do)\b/i;

/** A name in code, a path, a number or a proper noun: what a later reader cannot guess. */
export const SPECIFIC = /`[^`]{1,80}`|\w[./_]\w|\d+|(?<=[\p{Ll},] ?)\p{Lu}\p{L}+/gu;
