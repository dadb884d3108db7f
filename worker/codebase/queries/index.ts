import { read } from './read';
import { related } from './related';
import { search } from './search';

/** Each takes a view of one checkout and plain arguments, and returns plain JSON. */
export const QUERIES = {
  read,
  related,
  search,
};

export type QueryName = keyof typeof QUERIES;
