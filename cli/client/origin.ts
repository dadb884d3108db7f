/** The session and the folder that a request comes from. */
export interface Origin {
  session?: string;
  cwd?: string;
  /** The checkout's id. On CI's machines many checkouts have the same folder. */
  checkout?: string;
}

/** Headers carry only ASCII. */
export function headersOf({ session, cwd, checkout }: Origin): Record<string, string> {
  return {
    ...(checkout && { 'x-sheaf-checkout': checkout }),
    ...(session && { 'x-sheaf-session': encodeURIComponent(session.toWellFormed()) }),
    ...(cwd && { 'x-sheaf-cwd': encodeURIComponent(cwd.toWellFormed()) }),
  };
}
