// The English phrases by which extraction tells a sentence's kind. Other languages are ranked without them.

function anyOf(...phrases: string[]): RegExp {
  return new RegExp(`\\b(?:${phrases.join('|')})\\b`, 'i');
}

export const CHOICE = anyOf(
  'decid(?:e|ed|ing)|decision|chose|chosen|opt(?:ed)? for|settled? on|agreed?|picked',
  "(?:go|going|went|stick|sticking|stay|staying) with|let's (?:do|use|go|make|keep|drop|switch|try)",
  "we(?:'ll| will| should| must| won't| are going to)|from now on|instead|rather than|in favou?r of",
  'switch(?:ed|ing)? (?:\\S+ ){0,3}to|replac(?:e|ed|ing) (?:\\S+ ){1,6}with|migrat(?:e|ed|ing) (?:\\S+ ){0,4}to',
  'recommend(?:ed|ation)?|(?:best|better|simplest|right) (?:option|approach|way|choice|solution)',
  'the (?:fix|solution|plan|approach|rule) (?:is|was)|root cause|the (?:issue|problem|cause|bug) (?:is|was)',
);

/** From a user, these are rulings. From the assistant they are mostly advice. */
export const RULING = anyOf(
  "never|always|must|should(?:n't)?|do not|don't|prefer|want|need|keep|avoid|make sure|only|use|remember",
);

export const REASON = anyOf(
  'because|since|so that|so (?:we|it|the|they|you)|due to|to (?:avoid|prevent|keep|ensure)|otherwise|the reason|which (?:means|avoids|keeps)',
);

export const OUTCOME = anyOf(
  'added|fixed|implemented|created|removed|deleted|renamed|updated|changed|replaced|moved|migrated|refactored',
  'committed|merged|released|deployed|wrote|converted|configured|now|pass(?:es|ed|ing)?',
);

export const UNFINISHED = anyOf(
  'to ?do|still (?:needs?|open|fails?|failing|to|missing|have to)|not yet|remain(?:s|ing)|left to|next steps?',
  "follow[- ]up|open (?:question|issue|item)s?|unresolved|blocked|later|tomorrow|next time|haven't|pending",
);

/** The assistant saying what it is about to do, or being polite. */
export const NARRATION =
  /^(?:(?:now|first|next|then|ok(?:ay)?|good|great|perfect|excellent)\b[,!.]? ?)*(?:let me|let's|i(?:'ll| will| need to|'m going to| should| can see| see) (?!use\b|go with|keep|switch)|here(?:'s| is| are)|would you|do you want|shall i|want me|you're (?:absolutely )?right|you're welcome|thanks?|sure\b|$)/i;

/** A user accepting what was just proposed. */
export const ASSENT =
  /^(?:ok(?:ay)?|yes|yeah|yep|sure|agreed|fine|sounds good|go ahead|do it|lgtm|let's do)\b/i;

/** A name in code, a path, a number or a proper noun: what a later reader cannot guess. */
export const SPECIFIC = /`[^`]+`|\w[./_]\w|\d+|(?<=[\p{Ll},] ?)\p{Lu}\p{L}+/gu;
