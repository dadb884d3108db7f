/** Takes the cursor back, and wipes its line. */
export const CLEAR_LINE = '\r\x1b[K';

/** Runs `work`, which may `show` one line on stderr if that is a terminal. The line is wiped at the end. */
export function withProgress<Result>(
  work: (show: (text: string) => void) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  const show = (text: string): void => {
    if (stderr.isTTY) stderr.write(CLEAR_LINE + text.slice(0, (stderr.columns || 80) - 1));
  };
  return work(show).finally(() => show(''));
}
