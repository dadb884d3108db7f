import type { Facts } from '../../worker/core/facts';
import { languageOfFirstLine, languageOfPath } from '../../worker/core/file-languages';
import { readingsOf } from './conditionals';
import { embeddedFormatOf, readEmbedded } from './embedded';
import { Extraction } from './extraction';
import { fileHashOf } from './file-hash';
import type { Extracted } from './findings';
import { rulesFor } from './frameworks';
import type { Language } from './language';
import { LANGUAGES } from './languages';
import { addLiterals, type Span } from './literals';
import { manifestFormatOf } from './manifests';
import { natureOf } from './nature';
import { outlineFormatOf } from './outlines';
import { outlineOf } from './outlines/outline';
import { withoutBrokenBlocks } from './repair';
import { sizeInTokens } from './size';
import { SourceText } from './syntax';
import { TAGGED_LANGUAGES } from './tags';
import { readTags } from './tags/tagging';
import { readerFor, type TreeReader } from './tree-reader';

function linesIn(source: string): number {
  let breaks = 0;
  for (let at = source.indexOf('\n'); at >= 0; at = source.indexOf('\n', at + 1)) breaks += 1;
  return source.endsWith('\n') ? breaks : breaks + 1;
}

/** The facts of a file that is listed and not parsed. */
export function bareFacts(source: string): Facts {
  const lines = linesIn(source);
  return {
    language: 'text',
    lines,
    tokens: sizeInTokens(source),
    hash: fileHashOf(source),
    nature: natureOf(source, lines),
    definitions: [],
    imports: [],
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

function extract(
  language: Language,
  reader: TreeReader,
  source: string,
  literals: Span[],
): Extracted & Pick<Facts, 'hasSyntaxError'> {
  const read = ([text = '', ...others]: string[]): { extracted: Extracted; hasError: boolean } => {
    const file = new Extraction(language, reader, rulesFor(language, source));
    const { root, hasError } = reader.parse(text, new SourceText(source));
    addLiterals(root, literals);
    file.visit(root);
    for (const other of others) {
      const { root: again } = reader.parse(other, root.source);
      addLiterals(again, literals);
      file.reread(again);
    }
    return { extracted: file.finish(), hasError };
  };
  const prepared = language.prepare?.(source) ?? source;
  const readings = language.conditionals ? readingsOf(prepared) : [prepared];
  const { extracted, hasError } = read(readings);
  if (!hasError) return extracted;
  const repaired = withoutBrokenBlocks(readings[0] ?? '');
  if (repaired === undefined) return { ...extracted, hasSyntaxError: true };
  const second = read(readings.with(0, repaired));
  // Macros and conditional code can unbalance a sound file, so the repair must prove itself.
  const gain = second.extracted.definitions.length - extracted.definitions.length;
  const isBetter = gain > 0 || (gain === 0 && !second.hasError);
  return { ...(isBetter ? second.extracted : extracted), hasSyntaxError: true };
}

/** A first line speaks only for a file whose name does not. Prose may quote one. */
function languageNameOf(path: string, source: string): string | undefined {
  if (outlineFormatOf(path)) return undefined;
  return languageOfPath(path) ?? (/\.(txt|rst|adoc)$/i.test(path) ? undefined : languageOfFirstLine(source));
}

/** `literals` is given the places of the strings, where a grammar finds them. */
export async function extractFacts(path: string, text: string, literals: Span[] = []): Promise<Facts> {
  // A grammar takes a NUL for the end of the file.
  const source = text.replaceAll('\0', ' ');
  const name = languageNameOf(path, source);
  const embedded = embeddedFormatOf(path, source);
  const language = embedded?.language(source) ?? LANGUAGES.find((each) => each.name === name);
  const bare = bareFacts(source);
  if (bare.nature === 'minified') return bare;
  const tagged = language ? undefined : TAGGED_LANGUAGES.find((each) => each.name === name);
  if (tagged) return { ...bare, language: tagged.name, ...(await readTags(tagged, source)) };
  const manifest = manifestFormatOf(path)?.read(source);
  if (!language) return { ...outlined(path, source, bare), manifest };

  const reader = await readerFor(language.grammar);
  if (!embedded)
    return { ...bare, language: language.name, ...extract(language, reader, source, literals), manifest };
  const file = new Extraction(language, reader, rulesFor(language, source));
  return {
    ...bare,
    language: embedded.name,
    ...readEmbedded(embedded, path, source, file),
    ...file.finish(),
  };
}
