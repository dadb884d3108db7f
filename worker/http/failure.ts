import { asSheafError, SheafError } from '../core/errors';
import { logFailure } from '../log';

/** An error as the caller may see it. An unexpected one goes to the log instead. */
export function failureOf(error: unknown): SheafError {
  const known = asSheafError(error);
  if (known) return known;
  logFailure('request', error);
  return new SheafError('internal', "Sheaf failed unexpectedly. Try again; the server's log has the cause.");
}
