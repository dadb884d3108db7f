import { SheafError } from './errors';
import { LIMITS } from './limits';

/** The refusal of a checkout that is over the limit on files. */
export function tooManyFiles(root: string): SheafError {
  return new SheafError(
    'too_large',
    `${root} has more than ${LIMITS.filesPerCheckout.toLocaleString('en')} files. Leave some out with "exclude" in .sheaf.json.`,
  );
}
