import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import type { Node } from 'web-tree-sitter';
import type { EditedFile } from '../../../worker/core/source';
import { embeddedFormatOf } from '../../parse/embedded';
import { extractFacts } from '../../parse/extract';
import { parserFor } from '../../parse/grammar';
import { languageOf } from '../../parse/languages';

type SyntaxErrors = EditedFile['syntaxErrors'];

const MOST_ERRORS = 5;
/** A parse blocks the link's heartbeat, and after a long silence the server takes the link for dead. */
const PARSE_DEADLINE_MS = 400;

function errorsUnder(root: Node): SyntaxErrors {
  const errors: SyntaxErrors = [];
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const line = node.startPosition.row + 1;
    const broken = node.children.filter((child) => child.hasError || child.isMissing);
    if (node.isMissing) errors.push({ line, message: `missing ${node.type}` });
    else if (broken.length > 0) pending.push(...broken.reverse());
    else if (node.hasError)
      errors.push({ line, message: `unexpected ${/.{0,40}/.exec(node.text.trim())?.[0]}` });
  }
  return errors;
}

function errorsInJson(text: string): SyntaxErrors {
  const errors: ParseError[] = [];
  parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  return errors.map(({ error, offset }) => ({
    line: text.slice(0, offset).split('\n').length,
    message: printParseErrorCode(error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase(),
  }));
}

async function parseForErrors(path: string, text: string): Promise<SyntaxErrors> {
  if (/\.jsonc?$/i.test(path)) return errorsInJson(text);
  if (embeddedFormatOf(path, text)) {
    const { brokenAt } = await extractFacts(path, text);
    return brokenAt ? [{ line: brokenAt, message: 'does not parse' }] : [];
  }
  const grammar = languageOf(path)?.grammar;
  if (!grammar) return [];
  const parser = await parserFor(grammar);
  const deadline = performance.now() + PARSE_DEADLINE_MS;
  const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
  try {
    return tree ? errorsUnder(tree.rootNode) : [];
  } finally {
    parser.reset();
    tree?.delete();
  }
}

/** The syntax errors in `after` that `before` did not have. None for a language without a parser. */
export async function newSyntaxErrors(path: string, before: string, after: string): Promise<SyntaxErrors> {
  const errors = await parseForErrors(path, after);
  if (errors.length === 0) return [];
  // By message and not by line, because the edit moves lines.
  for (const old of await parseForErrors(path, before)) {
    const same = errors.findIndex(({ message }) => message === old.message);
    if (same >= 0) errors.splice(same, 1);
  }
  return errors.slice(0, MOST_ERRORS);
}
