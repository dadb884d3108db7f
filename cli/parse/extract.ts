import { createHash } from 'node:crypto';
import { countTokens } from '../../worker/core/budget';
import type { Facts } from '../../worker/core/facts';
import { Extraction } from './extraction';
import { parserFor } from './grammar';
import { languageOf } from './languages';
import { natureOf } from './nature';
import { outlineFormatOf } from './outlines';
import { outlineOf } from './outlines/outline';

const PARSE_DEADLINE_MS = 10_000;

/** The facts of a file that is listed and not parsed. */
export function bareFacts(source: string): Facts {
  const lines = source.split('\n').length - (source.endsWith('\n') ? 1 : 0);
  return {
    language: 'text',
    lines,
    tokens: countTokens(source),
    hash: createHash('sha1').update(source).digest('base64url').slice(0, 12),
    nature: natureOf(source, lines),
    definitions: [],
    imports: [],
    exports: [],
    reexports: [],
    calls: [],
    references: [],
    expressions: [],
  };
}

function outlined(path: string, source: string, bare: Facts): Facts {
  const format = outlineFormatOf(path);
  if (!format) return bare;
  return { ...bare, language: format.name, definitions: outlineOf(format, source) };
}

export async function extractFacts(path: string, source: string): Promise<Facts> {
  const language = languageOf(path);
  const bare = bareFacts(source);
  if (bare.nature === 'minified') return bare;
  if (!language) return outlined(path, source, bare);

  const parser = await parserFor(language.grammar);
  const deadline = performance.now() + PARSE_DEADLINE_MS;
  const tree = parser.parse(source, null, { progressCallback: () => performance.now() > deadline });
  if (!tree) {
    parser.reset();
    throw new Error(`parsing took over ${PARSE_DEADLINE_MS / 1000} s`);
  }
  try {
    const file = new Extraction(source, language);
    for (const node of tree.rootNode.descendantsOfType(Object.keys(language.rules))) file.visit(node);
    return { ...bare, language: language.name, ...file.finish() };
  } finally {
    tree.delete();
  }
}
