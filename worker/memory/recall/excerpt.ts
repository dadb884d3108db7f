import { clip, countTokens } from '../../core/budget';
import { termSetOf } from '../overlap';

/** After a line or a sentence. The pieces join to the whole text again. */
const BOUNDARY = /(?<=\n|[.!?] |[。！？])(?!\n)/;
const GAP = '… ';

interface Piece {
  text: string;
  place: number;
  score: number;
}

/** The sentences of a text, each scored by the weights of the query's terms that it holds. */
function piecesOf(text: string, weights: Map<string, number>): Piece[] {
  return text.split(BOUNDARY).map((piece, place) => {
    const score = [...termSetOf(piece)].reduce((sum, term) => sum + (weights.get(term) ?? 0), 0);
    return { text: piece, place, score };
  });
}

/** Takes pieces in the order given while they fit, and writes them in the text's order with each gap marked. */
function joined(preferred: Piece[], count: number, budget: number): string {
  const taken = new Map<number, string>();
  let left = budget - 1;
  for (const { text, place } of preferred) {
    const cost = countTokens(text, left) + (taken.has(place - 1) || taken.has(place + 1) ? 0 : 2);
    if (cost > left && taken.size > 0) break;
    taken.set(place, cost > left ? clip(text, left - 2) : text);
    left -= cost;
  }
  const places = [...taken.keys()].sort((first, second) => first - second);
  const body = places.map((place) => (place === 0 || taken.has(place - 1) ? '' : GAP) + taken.get(place));
  return body.join('').trimEnd() + (places.length === 0 || left < 0 || taken.has(count - 1) ? '' : ' …');
}

/** The sentences that best match a query and those nearest to them, verbatim, in about `budget` tokens. */
export function excerptOf(text: string, weights: Map<string, number>, budget: number): string {
  const pieces = piecesOf(text, weights);
  const matches = pieces
    .filter(({ score }) => score > 0)
    .sort((left, right) => right.score - left.score)
    .slice(0, 20);
  // What follows a match explains it more often than what comes before.
  const pull = (match: Piece, place: number): number =>
    match.score * (place >= match.place ? 0.7 : 0.45) ** Math.abs(place - match.place);
  const spread = pieces.map((piece) => ({
    ...piece,
    score: Math.max(0, ...matches.map((match) => pull(match, piece.place))),
  }));
  return joined(
    spread.sort((left, right) => right.score - left.score),
    pieces.length,
    budget,
  );
}

/**
 * What a summary adds to the text that is shown anyway. That is all of it when it repeats nothing and fits.
 * Otherwise it is the sentences that are new, and that match the query about as well as any does.
 */
export function newsIn(
  summary: string,
  weights: Map<string, number>,
  isShown: (sentence: string) => boolean,
  budget: number,
): string {
  const pieces = piecesOf(summary, weights);
  const fresh = pieces.filter(({ text }) => !isShown(text.replace(/^(- |\w+: )/, '')));
  if (fresh.length === pieces.length && countTokens(summary, budget) <= budget) return summary;
  const best = pieces.reduce((most, { score }) => Math.max(most, score), 0);
  const wanted = fresh
    .filter(({ score }) => score >= best / 2)
    .sort((left, right) => right.score - left.score);
  return joined(wanted, pieces.length, budget);
}
