import { typedName } from '../launcher';

/** Sheaf's own message, with each `sheaf …` in backticks spelled as this person can run it. */
export function runnable(message: string): string {
  return message.replaceAll('`sheaf ', () => `\`${typedName()} `);
}
