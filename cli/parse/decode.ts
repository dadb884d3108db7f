/** A file's text with LF line ends, from UTF-8, UTF-16 or Latin-1. Nothing for a binary file. */
export function decodeText(bytes: Buffer): string | undefined {
  return decodeBytes(bytes)?.replaceAll('\r\n', '\n');
}

function decodeBytes(bytes: Buffer): string | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le').decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder('utf-16be').decode(bytes);
  // Git's own test for a binary file.
  if (bytes.subarray(0, 8000).includes(0)) return undefined;
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: false }).decode(bytes);
  } catch {
    return bytes.toString('latin1');
  }
}
