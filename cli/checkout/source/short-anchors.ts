// A hash of three characters takes three or four tokens on every line. Text shows a word that stands for it.

/** With the colon before it, each is one o200k token. */
const WORDS =
  'add any def get int key maj max min new nil not nth num red req set str url utf web www Add Get Int Set The YES'.split(
    ' ',
  );

/** By file and line, the hashes that were handed out, oldest first and parted by spaces. */
const handedOut = new Map<string, string[]>();

function hashesAt(file: string, line: number): string[] {
  return handedOut.get(file)?.[line]?.split(' ') ?? [];
}

/** The first hash picks the first word, so that neighbours differ and a miscopied number is refused. */
function wordAt(hashes: string[], index: number): string | undefined {
  return WORDS[(Number.parseInt(hashes[0] ?? '', 36) + index) % WORDS.length];
}

/** A word for each hash, from line `start` on. None is used twice at a line: when they run out, the hash is shown. */
export function shortenAnchors(file: string, start: number, anchors: string[]): string[] {
  const lines = handedOut.get(file) ?? [];
  handedOut.set(file, lines);
  return anchors.map((hash, offset) => {
    const hashes = hashesAt(file, start + offset);
    if (!hashes.includes(hash)) {
      if (hashes.length === WORDS.length) return hash;
      hashes.push(hash);
      lines[start + offset] = hashes.join(' ');
    }
    return wordAt(hashes, hashes.indexOf(hash)) ?? hash;
  });
}

/** The hash that a word stands for at a line. Anything else is taken to be a hash already. */
export function hashMeant(file: string, line: number, word: string): string {
  const hashes = hashesAt(file, line);
  return hashes.find((_, index) => wordAt(hashes, index) === word) ?? word;
}
