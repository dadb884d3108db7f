const DIGITS = '0123456789abcdefghjkmnpqrstvwxyz';
const MOST_VERSIONS = 200;

/**
 * Three characters for each line, which hash that line and all above it. So a range's last anchor vouches
 * for every line of the range, although an edit names only its two ends.
 */
export function anchorsOf(lines: string[]): string[] {
  let hash = 0x811c9dc5;
  return lines.map((line) => {
    for (let at = 0; at < line.length; at++) hash = Math.imul(hash ^ line.charCodeAt(at), 0x01000193);
    hash = Math.imul(hash ^ (hash >>> 15) ^ 0x0a, 0x85ebca6b);
    return [17, 22, 27].map((shift) => DIGITS[(hash >>> shift) & 31]).join('');
  });
}

interface Version {
  path: string;
  lines: string[];
  anchors: string[];
}

/** A line's number and its hash. */
export type Anchor = [line: number, hash: string];

/** The versions of files whose anchors were handed out, the latest last. */
const versions: Version[] = [];

/** The anchors to show for a file's lines. */
export function handOutAnchors(path: string, lines: string[]): string[] {
  const anchors = anchorsOf(lines);
  const known = versions.findIndex((old) => old.path === path && old.anchors.join() === anchors.join());
  if (known >= 0) versions.splice(known, 1);
  if (versions.push({ path, lines, anchors }) > MOST_VERSIONS) versions.shift();
  return anchors;
}

/**
 * Whether the lines from `start` to `end` are as they were when read. A change above them alters their
 * anchors, so then they are compared with the version that was read.
 */
export function isUnchanged(current: Version, start: Anchor, end: Anchor): boolean {
  const holds = ({ anchors }: Version): boolean =>
    [start, end].every(([line, hash]) => anchors[line - 1] === hash);
  if (holds(current)) return true;
  const read = versions.findLast((old) => old.path === current.path && holds(old));
  if (!read) return false;
  // Where lines have come or gone, a lookalike such as `}` may have moved into the range.
  const margin = read.lines.length === current.lines.length ? 0 : 2;
  const around = ({ lines }: Version): string =>
    JSON.stringify(lines.slice(Math.max(start[0] - 1 - margin, 0), end[0]));
  return around(read) === around(current);
}
