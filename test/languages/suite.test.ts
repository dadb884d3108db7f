import fc from 'fast-check';
import { beforeAll, describe, expect, test } from 'vitest';
import { embeddedFormatOf } from '../../cli/parse/embedded';
import { extractFacts } from '../../cli/parse/extract';
import { LANGUAGES, languageOf } from '../../cli/parse/languages';
import { Graph, sameSymbol } from '../../worker/graph/graph';
import { factsOf, snapshotOf } from '../support/indexed';
import { FIXTURES } from './fixtures';

const REFERENCE_MARKS = { reads: 'read', writes: 'write', type: 'type', value: 'value' };

test('every language is in some fixture', () => {
  const covered = FIXTURES.flatMap(({ files }) => [...files.keys()].map((path) => languageOf(path)?.name));
  expect(LANGUAGES.map(({ name }) => name).filter((name) => !covered.includes(name))).toEqual([]);
});

describe.each(FIXTURES)('$language', ({ files, marks }) => {
  let facts;
  let graph;
  beforeAll(async () => {
    facts = await factsOf(files);
    graph = new Graph(snapshotOf(facts));
  });

  const marked = (kind) => marks.filter((mark) => mark.kind === kind);
  const symbolAt = ({ path, line }) => graph.symbolsIn(path).find((symbol) => symbol.line === line);
  const labelled = (label) => symbolAt(marked('is').find(({ words }) => words[0] === label));
  const labelOf = (id) => {
    const { path, line, qualifiedName } = graph.symbol(id);
    return (
      marked('is').find((mark) => mark.path === path && mark.line === line)?.words[0] ??
      `${path}#${qualifiedName}`
    );
  };
  const labelsAt = (edges, { line, words }) =>
    [
      ...new Set(
        edges
          .filter((edge) => edge.line === line && edge.name === words[0] && edge.target)
          .map(({ target }) => labelOf(target)),
      ),
    ].join() || '-';
  /** Compares all marks at once, so that a failure lists every line that is wrong. */
  const expectNoneWrong = (list, problem) =>
    expect(
      list.flatMap((mark) =>
        problem(mark) ? `${mark.path}:${mark.line} ${mark.words.join(' ')}: ${problem(mark)}` : [],
      ),
    ).toEqual([]);

  test('each call goes to its definition and to no other', () => {
    expect(marked('calls').length).toBeGreaterThan(4);
    expectNoneWrong(marked('calls'), (mark) => {
      const found = labelsAt(graph.callsIn(mark.path), mark);
      return found !== mark.words[1] && `goes to ${found}`;
    });
  });

  test('each edge is also found from its target', () => {
    expect.hasAssertions();
    for (const path of files.keys()) {
      for (const { line, name, target } of [...graph.callsIn(path), ...graph.referencesIn(path)].filter(
        (edge) => edge.target,
      )) {
        const symbol = graph.symbol(target);
        const incoming = [...graph.callers(symbol).calls, ...graph.references(symbol)];
        expect(incoming.map((edge) => `${edge.path}:${edge.line} ${edge.name}`)).toContain(
          `${path}:${line} ${name}`,
        );
        if (path !== target.path)
          expect(graph.dependents(target.path).map((each) => each.path)).toContain(path);
      }
    }
  });

  test('references, supertypes, overrides, tests and imports are as marked', () => {
    const holds = {
      is: (mark) => symbolAt(mark),
      extends: (mark) =>
        graph.supertypes(symbolAt(mark)).map(labelOf).includes(mark.words[0]) &&
        graph.subtypes(labelled(mark.words[0])).some((type) => sameSymbol(type, symbolAt(mark))),
      overrides: (mark) =>
        graph.overridden(symbolAt(mark)).map(labelOf).includes(mark.words[0]) &&
        graph.implementations(labelled(mark.words[0])).some((method) => sameSymbol(method, symbolAt(mark))),
      covers: (mark) =>
        graph.tests(labelled(mark.words[0])).some((covering) => sameSymbol(covering.test, symbolAt(mark))),
      imports: (mark) => graph.importsOf(mark.path).some(({ target }) => target === mark.words[0]),
    };
    for (const [word, kind] of Object.entries(REFERENCE_MARKS)) {
      holds[word] = (mark) =>
        labelsAt(
          graph.referencesIn(mark.path).filter((edge) => edge.kind === kind),
          mark,
        ) === mark.words[1];
    }
    const others = marks.filter(({ kind }) => kind !== 'calls');
    expect(others.filter(({ kind }) => kind !== 'is')).not.toEqual([]);
    expectNoneWrong(others, (mark) => !holds[mark.kind](mark) && `@${mark.kind} does not hold`);
  });

  test('no literal is among the facts', () => {
    // A fixture writes "hunter2" in its strings.
    expect([...files.values()].join()).toContain('hunter2');
    expect(JSON.stringify([...facts.values()])).not.toContain('hunter2');
  });

  test('CRLF gives the same definitions and calls', async () => {
    expect.hasAssertions();
    for (const [path, source] of files) {
      const { definitions, calls } = JSON.parse(
        JSON.stringify(await extractFacts(path, source.replaceAll('\n', '\r\n'))),
      );
      if (languageOf(path) || embeddedFormatOf(path, source))
        expect({ definitions, calls }).toEqual({
          definitions: facts.get(path).definitions,
          calls: facts.get(path).calls,
        });
    }
  });

  test('a file with a piece cut out still gives facts that resolve', async () => {
    expect.hasAssertions();
    const cuts = fc.tuple(fc.constantFrom(...files.keys()), fc.nat(), fc.nat(60));
    const property = fc.asyncProperty(cuts, async ([path, offset, length]) => {
      const source = files.get(path);
      const at = offset % source.length;
      const damaged = await factsOf([[path, source.slice(0, at) + source.slice(at + length)]]);
      const after = new Graph(snapshotOf(new Map([...facts, ...damaged])));
      for (const { target } of [...after.callsIn(path), ...after.referencesIn(path)]) {
        if (target) expect(after.symbol(target)).toBeDefined();
      }
    });
    await fc.assert(property, { seed: 7, numRuns: 40 });
  });
});
