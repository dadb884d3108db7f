import { census } from './census';
import { findCode } from './context';
import { findDecisions } from './decisions';
import { edit } from './edit';
import { folders } from './folders';
import { graphPage } from './graph-page';
import { map } from './map';
import { profile, routeList } from './profile';
import { read } from './read';
import { related } from './relations';
import { review } from './review';
import { search } from './search';
import { findFormerNames, tiesOfText, whereabouts } from './ties';

/** Each takes a view of one checkout and plain arguments, and returns plain JSON. */
export const QUERIES = {
  // It answers nothing. Asking it waits for the link, and gives the notices.
  freshness: () => ({}),
  census,
  graphPage,
  folders,
  profile,
  routeList,
  edit,
  map,
  read,
  related,
  review,
  search,
  findDecisions,
  findFormerNames,
  tiesOfText,
  whereabouts,
  findCode,
};

export type QueryName = keyof typeof QUERIES;
