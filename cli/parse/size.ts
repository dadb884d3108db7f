// Counting the tokens of every file would take a third of a cold sync, so a file's size is estimated.

const [SPACE, BREAK, LOWER, UPPER, DIGIT, SIGN, ALPHABETIC, WIDE] = [0, 1, 2, 3, 4, 5, 6, 7];

/**
 * The tokens that a character adds, by its class (column) and that of the one before it (row). Fitted to
 * o200k by least squares on 567 files of code, data and prose from eight public repos.
 */
// biome-ignore format: a table
const COSTS = Float64Array.of(
  0.00, 0.18, 0.44, 0.00, 1.23, 0.47, 1.17, 0.53,
  1.30, 0.00, 0.68, 2.00, 0.96, 0.91, 0.59, 0.03,
  0.34, 1.12, 0.05, 0.05, 0.70, 0.43, 0.00, 1.54,
  0.00, 1.64, 0.65, 0.13, 2.10, 0.95, 0.59, 0.94,
  0.65, 2.42, 1.34, 1.06, 0.24, 0.82, 0.50, 0.54,
  0.84, 0.00, 0.95, 0.15, 1.30, 0.18, 1.78, 1.19,
  0.28, 1.09, 1.24, 0.46, 0.50, 0.34, 0.05, 0.60,
  0.17, 1.66, 0.94, 0.90, 0.54, 0.39, 0.74, 0.69,
);

const ASCII_CLASSES = Uint8Array.from({ length: 128 }, (_, code) => {
  const character = String.fromCharCode(code);
  if (code <= 32) return character === '\n' ? BREAK : SPACE;
  if (/\d/.test(character)) return DIGIT;
  return /[a-z]/.test(character) ? LOWER : /[A-Z]/.test(character) ? UPPER : SIGN;
});

/** About how many tokens a file has. Budgets never rest on it: they use `countTokens`. */
export function sizeInTokens(text: string): number {
  let tokens = 0;
  let previous = BREAK;
  for (let at = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    const current = code < 0x80 ? (ASCII_CLASSES[code] as number) : code < 0x800 ? ALPHABETIC : WIDE;
    tokens += COSTS[previous * 8 + current] as number;
    previous = current;
  }
  return Math.ceil(tokens);
}
