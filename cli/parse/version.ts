/** Set by the build from the extractor's own code, so facts of another extractor are never reused. */
export const EXTRACTOR_VERSION: string =
  (globalThis as { SHEAF_EXTRACTOR?: string }).SHEAF_EXTRACTOR ?? 'source';
