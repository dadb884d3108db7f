/** Where a model is hosted, its date, a longer context and a moving alias say nothing of its family. */
const TRIMMINGS =
  /^.*\/|^([a-z]+\.)+(?=[a-z])|\[.*\]$|-v\d+:\d+$|[-@]20\d\d-?\d\d-?\d\d|-(latest|preview)\b/g;

/** A number that is no size, as `120b` and `32k` are. */
const VERSION_PART = /(?<!\d)\d{1,2}(?![\dbk])/g;

/** `claude-3-5-haiku` and `claude-haiku-4-5` are one family, and their versions sort as text. */
function lineageOf(model: string): { family: string; version: string } {
  const name = model.toLowerCase().replace(TRIMMINGS, '');
  return {
    family: name.replace(VERSION_PART, '').split(/[-.]+/).filter(Boolean).join('-'),
    version: (name.match(VERSION_PART) ?? []).map((part) => part.padStart(2, '0')).join('.'),
  };
}

/** Of `known`, the newest version of the model's family that is not newer than it, or else the oldest. */
export function nearestVersion(model: string, known: string[]): string | undefined {
  const wanted = lineageOf(model);
  if (!wanted.version) return undefined;
  const kin = known
    .map((id) => ({ id, ...lineageOf(id) }))
    .filter(({ family, version }) => family === wanted.family && version)
    .sort((left, right) => Number(left.version > right.version) - Number(left.version < right.version));
  return (kin.findLast(({ version }) => version <= wanted.version) ?? kin[0])?.id;
}
