const HASH_COMMENTS = /\.(pyi?|rb|rake|sh|bash|ya?ml|toml|pl|r|exs?|jl|mk)$|(^|\/)Makefile$/i;
const SLASH_COMMENTS =
  /\.([cm]?[jt]sx?|go|rs|java|kts?|scala|swift|cs|php|cc?|cpp|cxx|hh?|hpp|hxx|dart|zig)$/i;

function countOf(line: string, quote: string): number {
  return line.split(quote).length - 1;
}

/** Which lines of a body are blank, comments or docstrings. Lines inside a long string are never noise. */
export function noiseIn(path: string, lines: string[]): boolean[] {
  const hasHashes = HASH_COMMENTS.test(path);
  const hasSlashes = SLASH_COMMENTS.test(path);
  const longQuotes = hasHashes ? ['"""', "'''"] : ['`', '"""'];
  let open: { closer: string; isNoise: boolean } | undefined;
  let previous = '';
  return lines.map((raw) => {
    const line = raw.trim();
    if (open) {
      const { closer, isNoise } = open;
      if (!line.includes(closer)) return isNoise;
      open = undefined;
      return isNoise && line.endsWith(closer);
    }
    if (line === '' || (hasHashes && line.startsWith('#')) || (hasSlashes && line.startsWith('//')))
      return true;
    if (hasSlashes && line.startsWith('/*')) {
      if (!line.includes('*/')) open = { closer: '*/', isNoise: true };
      return open !== undefined || line.indexOf('*/') === line.length - 2;
    }
    const isDocstring = hasHashes && previous.endsWith(':') && /^r?("""|''')/.test(line);
    const closer = longQuotes.find((quote) => countOf(line, quote) % 2 === 1);
    if (closer && (hasHashes || hasSlashes)) open = { closer, isNoise: isDocstring };
    previous = line;
    return isDocstring;
  });
}
