/**
 * English words whose forms a stemmer can't relate, each with those forms. A form that is more often another
 * word, such as "left" or "bit", is not here.
 */
const FORMS = `
  begin began begun, bind bound, break broke broken, bring brought, build built, buy bought, catch caught,
  child children, choose chose chosen, come came, draw drew drawn, drink drank drunk, drive drove driven,
  eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown, foot feet,
  forget forgot forgotten, freeze froze frozen, get got gotten, give gave given, go went gone goes,
  grow grew grown, hang hung, hear heard, hide hid hidden, hold held, index indices, keep kept,
  know knew known, lead led, lose lost, make made, man men, mean meant, meet met, mouse mice,
  override overrode overridden, overwrite overwrote overwritten, pay paid, person people, rebuild rebuilt,
  rewrite rewrote rewritten, ride rode ridden, run ran, say said, see saw seen, sell sold, send sent,
  show shown, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood,
  steal stole stolen, stick stuck, swim swam, take took taken, teach taught, tell told, think thought,
  throw threw thrown, understand understood, wake woke woken, wear wore worn, win won, woman women,
  write wrote written`;

export const BASE_FORMS: ReadonlyMap<string, string> = new Map(
  FORMS.split(',').flatMap((entry) => {
    const [base = '', ...forms] = entry.trim().split(' ');
    return forms.map((form) => [form, base] as const);
  }),
);
