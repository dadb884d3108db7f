import { startingPoints } from './context';
import { read } from './read';
import { related } from './related';
import { review } from './review';
import { search } from './search';

/** Each takes a view of one checkout and plain arguments, and returns plain JSON. */
export const QUERIES = {
  read,
  related,
  review,
  search,
  startingPoints,
};

export type QueryName = keyof typeof QUERIES;
