import type { Language } from '../../language';
import { classRules } from './classes';
import { expressionRules } from './expressions';
import { functionRules } from './functions';
import { moduleRules } from './modules';
import { statementRules } from './statements';
import { typeRules } from './types';

const rules = {
  ...typeRules,
  ...expressionRules,
  ...functionRules,
  ...classRules,
  ...statementRules,
  ...moduleRules,
};

/** Nuxt imports a repo's values for its scripts. The platform's own have a capital, or are among these. */
const autoImported =
  /^(?!(?:undefined|arguments|window|document|console|process|global(?:This)?|self|navigator|location|history|crypto|performance|fetch|require|(?:local|session)Storage|describe|it|test|expect|vi|jest|cy)$)(?:[a-z]|[A-Z]+_)/;

function blanked(text: string): string {
  return ' '.repeat(text.length);
}

/** The grammar errs on `export type *`, on `<in out T>`, and on a generic call signature that follows a line break. */
function prepare(source: string): string {
  return source
    .replace(/(?<=\bexport )type(?= \*)/g, blanked)
    .replace(/(?<=[<,]\s{0,20})(?:in out|in|out) (?=[A-Z]\w*\s*(?:[,>=]|extends))/g, blanked);
}

/** Only in TypeScript proper can a line that starts with `<T` not be JSX. */
function separateSignatures(source: string): string {
  // It looks back from the `<`. Looking ahead from each line would take quadratic time in a long comment.
  return prepare(source).replace(
    /[ \t](?=<(?:\s*$|[A-Z]\w*(?: extends|,| =|>\()))(?<=[\w>\]}]\r?\n(?:[ \t]*(?:\/\/.*|\/\*.*|\*.*)?\r?\n)*[ \t]+)/gm,
    ';',
  );
}

export const typescript: Language = {
  name: 'typescript',
  grammar: 'typescript',
  rules,
  autoImported,
  prepare: separateSignatures,
};
export const tsx: Language = { name: 'tsx', grammar: 'tsx', rules, autoImported, prepare };
export const javascript: Language = {
  name: 'javascript',
  grammar: 'javascript',
  rules,
  autoImported,
};
