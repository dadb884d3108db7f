/** The literals that a match must hold, as re2js works them out of a regex. */
export interface Literals {
  type: number;
  str: string;
  subs: Literals[];
}

/** Its `type` says whether it is the literal `str`, all of `subs`, or any of them. */
export const [LITERAL, ALL, ANY] = [1, 2, 3];
