/** A token as a header can carry it. The owner's may be any string, and the server knows both spellings. */
export function headerSafe(token: string): string {
  const trimmed = token.trim();
  return /^[ -~]*$/.test(trimmed) ? trimmed : encodeURIComponent(trimmed);
}
