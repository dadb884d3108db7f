import { asSheafError, messageOf } from '../../worker/core/errors';
import { isCode } from '../../worker/core/file-roles';
import { formatBytes, LIMITS } from '../../worker/core/limits';
import { decodeText } from '../system/text';
import { bareFacts, extractFacts } from './extract';
import type { Span } from './literals';
import { searchTermsOf } from './search-terms';
import { type FileContent, keyOf, readSource } from './source';

export interface ParseJob {
  root: string;
  path: string;
  size: number;
  /** The content, for a file of another commit. Otherwise it is read from disk. */
  bytes?: Uint8Array;
  /** Why the file is to be listed and not parsed. */
  skip?: string;
}

export interface Parsed {
  path: string;
  /** Of the content that was parsed, which may be newer than the scan. Absent if the file can't be read. */
  key?: string;
  /** The line to upload. */
  line: string;
  /** Why the file is only listed, or read only in part. */
  skipped?: string;
}

interface Outcome {
  json: string;
  terms?: string;
  skipped?: string;
}

function readContent({ root, path, size, bytes }: ParseJob): FileContent | undefined {
  if (bytes) return { bytes: Buffer.from(bytes), size };
  try {
    return readSource(root, path);
  } catch {
    return undefined;
  }
}

async function outcomeOf({ path, skip }: ParseJob, { bytes, size }: FileContent): Promise<Outcome> {
  const text = decodeText(bytes);
  const tooLarge = size > LIMITS.sourceBytes ? `over ${formatBytes(LIMITS.sourceBytes)}` : undefined;
  if (text === undefined) {
    const skipped = tooLarge ?? (isCode(path) ? 'it holds NUL bytes, as a binary file does' : undefined);
    return { json: JSON.stringify({ ...bareFacts(''), nature: 'binary' }), skipped };
  }
  if (tooLarge) {
    const start = bareFacts(text);
    const tokens = Math.ceil((start.tokens * size) / bytes.length);
    return { json: JSON.stringify({ ...start, lines: 0, tokens }), skipped: tooLarge };
  }
  const listed = (skipped: string): Outcome => ({ json: JSON.stringify(bareFacts(text)), skipped });
  if (skip) return listed(skip);
  // Git and ripgrep see one line in such a file, so no line number in it could be trusted.
  if (isCode(path) && !text.includes('\n') && text.trimEnd().includes('\r'))
    return listed('its lines end in CR alone: save it with LF or CRLF');
  try {
    const literals: Span[] = [];
    const facts = await extractFacts(path, text, literals);
    if (facts.nature === 'minified' && isCode(path)) return listed('minified');
    const json = JSON.stringify(facts);
    const terms = searchTermsOf(path, text, facts, literals);
    const skipped = facts.brokenAt
      ? `line ${facts.brokenAt} does not parse, so it is read in part and searched as text`
      : undefined;
    if (Buffer.byteLength(json) + Buffer.byteLength(terms) <= LIMITS.factsBytes)
      return { json, terms, skipped };
    return listed(`its facts are over ${formatBytes(LIMITS.factsBytes)}`);
  } catch (error) {
    // A trap leaves the parser's memory unfit for the next file, and a SheafError is not this file's fault.
    if (error instanceof WebAssembly.RuntimeError || asSheafError(error)) throw error;
    return listed(error instanceof RangeError ? 'nested too deeply' : messageOf(error));
  }
}

export async function runJob(job: ParseJob): Promise<Parsed> {
  const { path } = job;
  const source = readContent(job);
  if (!source) return { path, line: '' };
  const key = keyOf(path, source);
  const outcome = await outcomeOf(job, source);
  const skipped = outcome.skipped?.replace(/\s+/g, ' ').slice(0, 200);
  return { path, key, skipped, line: `${key} ${outcome.json}\t${outcome.terms ?? ''}\t${skipped ?? ''}` };
}
