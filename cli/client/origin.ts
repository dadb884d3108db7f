/** The session and the folder that a request comes from. */
export interface Origin {
  session?: string;
  cwd?: string;
}

/** Headers carry only ASCII. */
export function headersOf({ session, cwd }: Origin): Record<string, string> {
  return {
    ...(session && { 'x-sheaf-session': encodeURIComponent(session.toWellFormed()) }),
    ...(cwd && { 'x-sheaf-cwd': encodeURIComponent(cwd.toWellFormed()) }),
  };
}
