import type { CodeSymbol } from '../../graph/graph';
import type { Rename } from './renames';

/** How the calls that were valid for a signature fare with its successor. */
type Fit = 'fits' | 'doubtful' | 'breaks';

const TYPES = new Set(['class', 'interface', 'enum']);
/** A parameter with a default, one marked as optional, or one that takes the rest. */
const OPTIONAL = /=(?!>)|^\w+\?(:|$)|^[*&/]|\.\.\./;
const BRACKETED = /\([^()]*\)|\[[^[\]]*\]|\{[^{}]*\}|<[^<>]*>/g;
const REST = /(^|[(,])\s*\*\w|\.\.\./;
const PRIMITIVE = /^(str(ing)?|number|bool(ean)?|u?int\d*|long|float\d*|double|[iuf]\d+)(\[\])?$/i;
/** Where a call may give a parameter by its name. */
const NAMES_MATTER = /\.(pyi?|rb|kts?|swift|cs|php|scala|dart)$/;
/** Where a call may leave out any last argument, though nothing marks it as optional. */
const TAKES_FEWER = /\.[cm]?jsx?$/;

interface Parameter {
  name: string;
  type: string;
  isOptional: boolean;
  isRest?: boolean;
}

function packed(text: string): string {
  return text.replace(/\s+/g, '').replace(/[,;](?=[)>\]}])/g, '');
}

/** Formatting a parameter list over several lines leaves the signature as it was. */
export function shapeOf({ signature }: CodeSymbol): string {
  return packed(signature);
}

/** The text with all that stands in brackets blanked, so that a comma in a type separates nothing. */
function outermost(text: string): string {
  const flat = text.replace(/[=-]>/g, '~~').replace(BRACKETED, (inner) => '#'.repeat(inner.length));
  return flat === text ? flat : outermost(flat);
}

function parameterOf(text: string, flat: string, path: string): Parameter {
  const declared = text.slice(0, flat.includes('=') ? flat.indexOf('=') : undefined).trim();
  const colon = flat.search(/(?<!:):(?!:)/);
  if (path.endsWith('.rb')) {
    return {
      name: declared.replace(/:.*/, ':'),
      type: '',
      isOptional: OPTIONAL.test(flat) || /:\s*\S/.test(flat),
    };
  }
  const isOptional = OPTIONAL.test(flat.trim());
  if (colon >= 0) {
    return {
      name: text.slice(0, colon).replace('?', '').trim(),
      type: packed(text.slice(colon + 1, text.indexOf(declared) + declared.length)),
      isOptional,
    };
  }
  const name = (path.endsWith('.go') ? /^\w+/ : /\w+$/).exec(declared)?.[0] ?? declared;
  return {
    name,
    type: packed(path.endsWith('.go') ? declared.slice(name.length) : declared.slice(0, -name.length)),
    isOptional,
  };
}

function partsOf(signature: string, { name, path }: CodeSymbol): { parameters: Parameter[]; result: string } {
  const open = signature.indexOf('(', Math.max(signature.indexOf(name), 0));
  if (open < 0) return { parameters: [], result: packed(signature.replace(name, '')) };
  const rest = signature.slice(open + 1);
  const [list = ''] = outermost(rest).split(')');
  const parameters = [...list.matchAll(/[^,]+/g)]
    .filter(([flat]) => flat.trim() !== '')
    .map(({ 0: flat, index }) => ({
      ...parameterOf(rest.slice(index, index + flat.length), flat, path),
      isRest: REST.test(flat),
    }));
  return {
    parameters,
    result: packed(signature.slice(0, open).replace(name, '') + rest.slice(list.length + 1)),
  };
}

function requiredKeysOf(type: string): string[] {
  return type.match(/\w+(?=:)/g) ?? [];
}

function fitAt(was: Parameter | undefined, now: Parameter | undefined, all: Parameter[], path: string): Fit {
  if (!now) return was?.isOptional ? 'doubtful' : 'breaks';
  if (!was) return now.isOptional ? 'fits' : TAKES_FEWER.test(path) ? 'doubtful' : 'breaks';
  if (was.isOptional && !now.isOptional) return 'breaks';
  // An object's keys may come in any order, and only a new one that is required can fail a call.
  if (now.name.startsWith('{') || now.type.startsWith('{')) {
    return requiredKeysOf(now.type).every((key) => was.type === '' || requiredKeysOf(was.type).includes(key))
      ? 'fits'
      : 'doubtful';
  }
  const isShifted = was.name !== now.name && all.some(({ name }) => name === was.name);
  if (isShifted) return was.isOptional ? 'doubtful' : 'breaks';
  const isUntyped = [was.type, now.type].some((type) => /^(any|unknown|Any|object)?$/.test(type));
  const isWidened = now.type.split('|').includes(was.type) || now.type === `Optional[${was.type}]`;
  if (!isUntyped && !isWidened && was.type !== now.type) {
    // One named type may well be a kind of the other.
    return PRIMITIVE.test(was.type) || PRIMITIVE.test(now.type) ? 'breaks' : 'doubtful';
  }
  return was.name !== now.name && NAMES_MATTER.test(path) ? 'doubtful' : 'fits';
}

/** `rename` gives the old signature the names that its types have now. */
export function fitOf(before: CodeSymbol, after: CodeSymbol, rename: Rename): Fit {
  const signature = rename(before.signature);
  if (packed(signature) === shapeOf(after) || shapeOf(before) === shapeOf(after)) return 'fits';
  // Changing a type's bases or type parameters breaks no caller. Changing a constructor in its header can.
  const isType = TYPES.has(after.kind);
  if (isType && /\.pyi?$/.test(after.path)) return 'fits';
  const [was, now] = [partsOf(signature, after), partsOf(after.signature, after)];
  // A new parameter that takes the rest takes whatever stood from there on.
  const rest = REST.test(before.signature) ? -1 : now.parameters.findIndex(({ isRest }) => isRest);
  const length = rest >= 0 ? rest : Math.max(was.parameters.length, now.parameters.length);
  const fits = Array.from({ length }, (_, at) =>
    fitAt(was.parameters[at], now.parameters[at], now.parameters, after.path),
  );
  if (fits.includes('breaks')) return 'breaks';
  const hasNewResult = !isType && was.result !== '' && now.result !== '' && was.result !== now.result;
  return hasNewResult || fits.includes('doubtful') ? 'doubtful' : 'fits';
}
