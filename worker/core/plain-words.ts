/** What a line of code or a regex has, and a sentence lacks. */
const CODE_SIGNS = /[=;{}[\]<>|\\^$*]|\.\+/;

/** Whether a query reads as words that describe code: it has several, and is no code or regex. */
export function isPlainWords(query: string): boolean {
  return /\p{L}\S*\s+\S*\p{L}/u.test(query.slice(0, 200)) && !CODE_SIGNS.test(query);
}
