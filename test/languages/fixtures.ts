import { readdirSync, readFileSync } from 'node:fs';
import { filesOf } from '../support/folders';

const FOLDER = new URL('fixtures/', import.meta.url);

/**
 * Each file in fixtures/ is a small project, named for its language, whose comments hold marks.
 *
 *   @is LABEL           labels the definition whose name is on this line
 *   @calls NAME LABEL   NAME on this line is a call of that definition and of no other; `-` for none
 *   @reads, @writes, @type, @value NAME LABEL   the same for references
 *   @extends LABEL      the type on this line has that supertype
 *   @overrides LABEL    the method on this line overrides or implements that one
 *   @covers LABEL       the test on this line reaches that definition
 *   @imports PATH       this file imports that one
 */
export const FIXTURES = readdirSync(FOLDER).map((file) => {
  const files = filesOf(readFileSync(new URL(file, FOLDER), 'utf8').replaceAll('\r\n', '\n'));
  const marks = [...files].flatMap(([path, source]) =>
    source
      .split('\n')
      .flatMap((text, at) =>
        [
          ...text.matchAll(
            / @(is|calls|reads|writes|type|value|extends|overrides|covers|imports)((?: [^@\s]+){1,2})/g,
          ),
        ].map(([, kind, words]) => ({ kind, words: words.trim().split(' '), path, line: at + 1 })),
      ),
  );
  return { language: file.replace('.txt', ''), files, marks };
});
