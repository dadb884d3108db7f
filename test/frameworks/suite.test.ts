import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { labelOf } from '../../worker/graph/addresses/address';
import { Graph } from '../../worker/graph/graph';
import { filesOf } from '../support/folders';
import { factsOf, snapshotOf } from '../support/indexed';

const FOLDER = new URL('fixtures/', import.meta.url);

/**
 * Each file in fixtures/ is a small application, named for its framework. Its last part, `--- expected`, lists
 * every address as `LABEL -> HANDLER`, and below it each use as `  path:line`, with `?` after a mere mention.
 */
const FIXTURES = readdirSync(FOLDER).map((file) => {
  const files = filesOf(readFileSync(new URL(file, FOLDER), 'utf8').replaceAll('\r\n', '\n'));
  const expected = files.get('expected').trim();
  files.delete('expected');
  return { name: file.replace('.txt', ''), files, expected };
});

function listing(graph) {
  const addresses = [...graph.snapshot.paths()].flatMap((path) => graph.addresses.in(path));
  return addresses
    .flatMap((address) => {
      const handler = graph.symbol(address.handler);
      const name = handler?.role === 'route' ? 'itself' : (handler?.qualifiedName ?? address.handler.path);
      const uses = graph.addresses.usesOf(address);
      return [
        `${labelOf(address)} -> ${name}`,
        ...uses.map(({ path, line, isMention }) => `  ${path}:${line}${isMention ? '?' : ''}`),
      ];
    })
    .join('\n');
}

describe.each(FIXTURES)('$name', ({ files, expected }) => {
  let facts;
  beforeAll(async () => {
    facts = await factsOf(files);
  });

  test('its addresses, their handlers and their uses are as listed', () => {
    expect(listing(new Graph(snapshotOf(facts)))).toBe(expected);
  });

  test('no other literal is among the facts', () => {
    // A fixture writes "hunter2" in the strings that must stay on the machine.
    expect([...files.values()].join()).toContain('hunter2');
    expect(JSON.stringify([...facts.values()])).not.toContain('hunter2');
  });

  test('a file with a piece cut out still gives addresses that resolve', async () => {
    expect.hasAssertions();
    const cuts = fc.tuple(fc.constantFrom(...files.keys()), fc.nat(), fc.nat(40));
    const property = fc.asyncProperty(cuts, async ([path, offset, length]) => {
      const source = files.get(path);
      const at = offset % source.length;
      const damaged = await factsOf([[path, source.slice(0, at) + source.slice(at + length)]]);
      expect(listing(new Graph(snapshotOf(new Map([...facts, ...damaged]))))).not.toContain('undefined');
    });
    await fc.assert(property, { seed: 7, numRuns: 20 });
  });
});
