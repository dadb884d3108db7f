import { ELSEWHERE, HOLE } from '../../../../worker/core/address-facts';
import { isLoopback } from '../../../../worker/core/addresses';
import { type DraftText, sketchOf } from './texts';

const ORIGIN = /^(?:(?:https?|wss?):)?\/\/(?:[^/@]*@)?(\[[^\]]*\]|[^/:?#]*)[^/?#]*/;
/** The hosts that test clients make up. */
const TEST_HOST = /^(testserver|test|0\.0\.0\.0)$/;
const PATH = /^[\p{L}\d_\-./~@:%{}[\]*+,=$!…]*$/u;
/** A part of a path that is a value and no name: an address, a token, a hash or a long number. */
const OPAQUE = /[^/]+(?:@|%40)[^/]*|(?<=^|\/)(?:(?=[^/]*\d)[^/]{16,}|[^/]{41,}|\d{5,})(?=\/|$)/g;

function isOwnHost(host: string): boolean {
  return host === '' || host === HOLE || isLoopback(host) || TEST_HOST.test(host);
}

/** Whether source text holds a URL on someone else's host. */
export function namesOtherHost(source: string): boolean {
  return [...source.matchAll(/https?:\/\/([\w.-]+)/g)].some(([, host = '']) => !isOwnHost(host));
}

/** The pieces of a text from one offset of its sketch to another. */
function between(text: DraftText, start: number, end: number): DraftText {
  let offset = 0;
  return text.flatMap((piece): DraftText => {
    const from = offset;
    offset += typeof piece === 'string' ? piece.length : HOLE.length;
    if (offset <= start || from >= end) return [];
    return [typeof piece === 'string' ? piece.slice(Math.max(start - from, 0), end - from) : piece];
  });
}

/**
 * What may leave the machine of a text that is a URL: its path, without host, query or fragment, and with a
 * hole for each part that looks like a value. A URL on another host gives ELSEWHERE, and other text nothing.
 */
export function urlPathOf(text: DraftText): DraftText | undefined {
  const sketch = sketchOf(text);
  const [origin = '', host = ''] = ORIGIN.exec(sketch) ?? [];
  if (origin && !isOwnHost(host)) return [ELSEWHERE];
  const query = sketch.search(/[?#]/);
  const end = query < 0 ? sketch.length : query;
  const path = sketch.slice(origin.length, end);
  if (!PATH.test(path) || path.length > 300) return undefined;
  // Before the first slash, only a variable base may stand.
  if (!/^…*(\/|$)/.test(path) || (path === '' && !origin)) return undefined;
  const pieces = between(text, origin.length, end);
  // A bare origin is a base that adds nothing.
  if (pieces.length === 0) return [''];
  return pieces.map((piece) => (typeof piece === 'string' ? piece.replace(OPAQUE, HOLE) : piece));
}
