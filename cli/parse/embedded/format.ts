import type { Language } from '../language';
import type { Regions } from './regions';

/** A kind of file that holds code in regions, with markup around them. */
export interface EmbeddedFormat {
  name: string;
  /** Tested on the path. */
  files: RegExp;
  /** Where formats share a suffix: whether the text is in this one. */
  fits?(source: string, title: string): boolean;
  /** The whole file is one definition of this kind, which holds all others. */
  kind: 'component' | 'template';
  /** What other code calls the file. It is all of the path that the facts may depend on. */
  title(path: string): string;
  /** The language of its regions. */
  language(source: string): Language;
  read(regions: Regions, title: string): void;
}
