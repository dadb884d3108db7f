/**
 * Who acts, in which project, and from where. It is plain data with no rights in it, so an object may keep it
 * for later work. What a token may do is in `Caller`, and what memory may be read is in `Reach`.
 */
export interface Identity {
  space: string;
  project: string;
  person: string;
  session?: string;
  /** The working directory, which decides the checkout. */
  cwd?: string;
}

/** Keeps only the identity of something wider, such as a request's scope. */
export function identityOf<Wider extends Identity>(wider: Wider): Identity & Pick<Wider, 'session'> {
  const { space, project, person, session, cwd } = wider;
  return { space, project, person, session, cwd };
}

/** Something that is known to happen inside a session. */
export type InSession<Who extends Identity = Identity> = Who & { session: string };
