/**
 * Who acts, in which project, and from where. It is plain data with no rights in it, so an object may keep it
 * for later work. What a token may do is in `Caller`, and what memory may be read is in `Reach`.
 */
export interface Identity {
  space: string;
  project: string;
  person: string;
  /** The end user of an app that acts as `person`. The id means nothing under anyone else. */
  user?: string;
  session?: string;
  /** The working directory, which decides the checkout. */
  cwd?: string;
}

/** Keeps only the identity of something wider, such as a request's scope. */
export function identityOf<Wider extends Identity>(wider: Wider): Identity & Pick<Wider, 'session'> {
  const { space, project, person, user, session, cwd } = wider;
  return { space, project, person, user, session, cwd };
}

/** Something that is known to happen inside a session. */
export type InSession<Who extends Identity = Identity> = Who & { session: string };

/** No name may hold a control character, so no person's name is also that of an end user. */
export const HOLDER_SEPARATOR = '\x1f';

/** Whose sessions, threads and words these are: the person's, or one of their end users'. It is a storage format. */
export function holderOf({ person, user }: { person: string; user?: string | null }): string {
  return user ? person + HOLDER_SEPARATOR + user : person;
}

export function partsOfHolder(holder: string): Pick<Identity, 'person' | 'user'> {
  const [person = '', user] = holder.split(HOLDER_SEPARATOR);
  return { person, user };
}

/** Picks holders. A field that is left out matches any, and an empty `user` only the person themselves. */
export interface HolderFilter {
  person?: string;
  user?: string;
}

export function isHeldBy(filter: HolderFilter, holder: string): boolean {
  const { person, user = '' } = partsOfHolder(holder);
  return (filter.person ?? person) === person && (filter.user ?? user) === user;
}

/** Whatever of some holders' holds a text, in any case. */
export type HeldWords = HolderFilter & { text: string };
