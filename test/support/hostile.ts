import { setImmediate } from 'node:timers/promises';
import { createContext, Script } from 'node:vm';
import fc from 'fast-check';

const SEED = 9;
const SHORT = 8000;
const GROWTH = 8;
/** Below this, a short text is not worth trying at length. Quadratic work on it takes several times as long. */
const SUSPECT_MS = 10;
/** Linear work grows 8 times, and quadratic work 64 times. */
const MOST_GROWTH = 24;
const NOTICEABLE_MS = 300;
const HANG_MS = 20_000;

const CALL = new Script('read(text)');
const context = createContext();

/** A parser, and the pieces that mean something to it. */
export interface Target {
  read(text: string): unknown;
  tokens: string[];
  /** The limit on its input, if that is short. */
  longest?: number;
}

/** A text that starts one way, repeats a unit, and ends another way. */
type Shape = [start: string, unit: string, end: string];

/** CPU time, so that a busy machine changes nothing. Only the VM's timeout can stop a regex that backtracks. */
async function cpuMs({ read }: Target, [start, unit, end]: Shape, length: number): Promise<number> {
  const text = start + unit.repeat(length / unit.length) + end;
  const before = process.cpuUsage();
  await CALL.runInContext(Object.assign(context, { read, text }), { timeout: HANG_MS });
  return process.cpuUsage(before).user / 1000;
}

async function isTooSlow(target: Target, shape: Shape): Promise<boolean> {
  const short = await cpuMs(target, shape, target.longest ?? SHORT);
  if (target.longest) return short > NOTICEABLE_MS;
  if (short < SUSPECT_MS) return false;
  return (await cpuMs(target, shape, SHORT * GROWTH)) > Math.max(short * MOST_GROWTH, NOTICEABLE_MS);
}

function shapesOf(tokens: string[], count: number): Shape[] {
  const run = (minLength: number, maxLength: number): fc.Arbitrary<string> =>
    fc.string({ unit: fc.constantFrom(...tokens), minLength, maxLength });
  const drawn = fc.sample(fc.tuple(run(0, 3), run(1, 3), run(0, 1)), {
    seed: SEED,
    numRuns: count,
    unbiased: true,
  });
  return [...tokens.map((token): Shape => ['', token, '§']), ...drawn];
}

/** The first few texts on which a parser throws, or takes time that grows faster than the text. */
export async function faultsOf(target: Target, count: number): Promise<string[]> {
  const faults: string[] = [];
  for (const shape of shapesOf(target.tokens, count)) {
    try {
      // A pause to collect garbage or to compile does not come twice.
      if ((await isTooSlow(target, shape)) && (await isTooSlow(target, shape)))
        faults.push(`${JSON.stringify(shape)} is slow`);
    } catch (error) {
      faults.push(`${JSON.stringify(shape)} gives ${error}`);
    }
    if (faults.length >= 2) break;
    // Lets the test runner report.
    await setImmediate();
  }
  const soups = fc.string({ unit: fc.constantFrom(...target.tokens), maxLength: 40, size: 'max' });
  await fc.assert(
    fc.asyncProperty(soups, async (text) => void (await target.read(text))),
    { seed: SEED, numRuns: count },
  );
  return faults;
}
