import type { Facts } from '../../../worker/core/facts';
import type { Extraction } from '../extraction';
import { SourceText } from '../syntax';
import { angular } from './angular';
import { astro } from './astro';
import { erb } from './erb';
import type { EmbeddedFormat } from './format';
import { jinja } from './jinja';
import { readLinks } from './links';
import { Regions } from './regions';
import { svelte } from './svelte';
import { vue } from './vue';

/** The first that fits a file reads it. */
const FORMATS: EmbeddedFormat[] = [vue, svelte, astro, erb, angular, jinja];

export function embeddedFormatOf(path: string, source: string): EmbeddedFormat | undefined {
  return FORMATS.find(({ files, fits, title }) => files.test(path) && (fits?.(source, title(path)) ?? true));
}

/** What the facts of a component or a template take from its path. */
export function embeddedKeyOf(path: string): string {
  return FORMATS.flatMap(({ name, files, title }) => (files.test(path) ? [name, title(path)] : [])).join(' ');
}

/** Reads a whole file as one definition, which is also its default export. */
export function readEmbedded(
  format: EmbeddedFormat,
  path: string,
  text: string,
  file: Extraction,
): Pick<Facts, 'brokenAt'> {
  const regions = new Regions(file, new SourceText(text));
  const title = format.title(path);
  const range = regions.token({ start: 0, end: text.length });
  const whole = file.define({ kind: format.kind, name: range, title, range, unbound: true });
  file.owning(whole, () => {
    format.read(regions, title);
    readLinks(regions);
  });
  file.export('default', whole.draft);
  return { brokenAt: regions.brokenAt };
}
