import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anchorsOf, handOutAnchors, isUnchanged } from '../../cli/checkout/source/anchors';
import { spliceBytes } from '../../cli/checkout/source/stored-text';
import { bareFacts } from '../../cli/parse/extract';
import { languageOf } from '../../cli/parse/languages';
import { manifestFormatOf } from '../../cli/parse/manifests';
import { natureOf } from '../../cli/parse/nature';
import { outlineFormatOf } from '../../cli/parse/outlines';
import { outlineOf } from '../../cli/parse/outlines/outline';
import { withoutBrokenBlocks } from '../../cli/parse/repair';
import { searchTermsOf } from '../../cli/parse/search-terms';
import { asSheafError } from '../../worker/core/errors';
import { globFilter } from '../../worker/core/glob';
import { LIMITS } from '../../worker/core/limits';
import { redact } from '../../worker/core/redact';
import { termsOf } from '../../worker/core/terms';
import { readTranscript } from '../../worker/core/transcripts';
import { filesInPatch } from '../../worker/core/transcripts/edits';
import { spokenText } from '../../worker/core/transcripts/spoken';
import { chunksOf } from '../../worker/memory/documents/chunks';
import { periodsIn } from '../../worker/memory/search/periods';
import { sentencesOf } from '../../worker/memory/summaries/sentences';
import { AnswerReader } from '../../worker/proxy/answer/answer-reader';
import { FORMATS } from '../../worker/proxy/formats';
import { fieldOf, itemsOf, wholeOf } from '../../worker/proxy/request/json-spans';
import { search } from '../../worker/queries/search';
import { findSubjects } from '../../worker/queries/subjects';
import { faultsOf, type Target } from '../support/hostile';
import { indexed } from '../support/indexed';

const SHAPES = 300;

/** Tokens are parted by `¦`. Every parser also gets white space, a letter and a digit. */
const tokens = (list) => [...list.split('¦'), ' ', '\t', '\n', 'a', '1'];

const CODE = tokens('/*¦*/¦//¦#¦# ¦"¦\'¦`¦"""¦\'\'\'¦\\¦\\"¦\\\'¦{¦}¦(¦)¦[¦<¦é');
const JSON_TEXT = tokens('{¦}¦[¦]¦"¦\\¦,¦:¦{"a":¦"a":1,¦//¦/*¦null¦\r');
const TOML = tokens('[¦]¦[[¦{¦"¦\'¦"""¦\\"¦=¦#¦.¦a=1\n¦[a]\n¦a=');
const PROSE = tokens('#¦# ¦ #¦```¦`¦~~~¦---¦=¦- ¦{#¦ {#¦.¦. ¦*¦>¦(¦[¦# a\n¦\n\n¦。¦😀¦\u0301¦A¦_');
const QUERY = tokens('#¦:¦::¦.¦/¦./¦\\¦*¦?¦{¦}¦,¦[¦]¦!¦()¦$¦->¦Cart¦src/cart.ts¦:1¦\ud800');

const { graph } = await indexed(`
  --- src/cart.ts
  export class Cart { add() {} }
  new Cart().add()
`);

graph.snapshot.holding = () => [];

/** A refusal that explains itself is a right answer to a hostile query. */
const unlessRefused = (read) => async (text) => {
  try {
    await read(text);
  } catch (error) {
    if (!asSheafError(error)) throw error;
  }
};

/** A file that overflows the stack is listed as nested too deeply. */
const unlessTooDeep = (read) => (text) => {
  try {
    read(text);
  } catch (error) {
    if (!(error instanceof RangeError && /\{.*\{|\[.*\[/s.test(text))) throw error;
  }
};

const outline = (path, list) => ({
  read: unlessTooDeep((text) => outlineOf(outlineFormatOf(path), text)),
  tokens: list,
});
const manifest = (path, list) => ({ read: unlessTooDeep(manifestFormatOf(path).read), tokens: list });

/** Facts point into the source, so a rewrite must move nothing. */
const rewrite = (path, list) => ({
  read: (text) => expect(languageOf(path).prepare(text).length).toBe(text.length),
  tokens: tokens(list),
});

const stream = (format) => ({
  read(text) {
    const reader = new AnswerReader(format);
    const bytes = Buffer.from(text);
    for (let at = 0; at < bytes.length; at += 500) reader.feed(bytes.subarray(at, at + 500));
    return reader.end();
  },
  tokens: tokens(
    'data: ¦event: ¦:¦\r¦\n\n¦{¦[¦"¦é¦data: null\n\n¦data: [DONE]\n\n¦data: {"choices":[{"delta":{"content":"a"}}]}\n\n¦' +
      'data: {"type":"content_block_delta","delta":{"text":"a"}}\n\n¦data: {"type":"response.completed"}\n\n',
  ),
});

const TARGETS: Record<string, Target> = {
  transcripts: {
    read: readTranscript,
    tokens: [
      ...JSON_TEXT,
      '```',
      '{"role":"user","content":"',
      '"}\n',
      '{"messages":[',
      '{"type":"user","message":',
    ],
  },
  'what was said': {
    read: spokenText,
    tokens: tokens('<¦>¦<think>¦</think>¦<think ¦<sheaf-memory>¦<sheaf-¦<user_query>¦\r\n'),
  },
  patches: { read: filesInPatch, tokens: tokens('*** Begin Patch¦*** Add File: ¦\\¦"¦*') },
  redaction: {
    read: redact,
    tokens: tokens(
      'sk-¦eyJ¦_¦-¦.¦://¦:¦@¦=¦"¦\'¦password¦token=¦password="¦--¦Bearer ¦curl ¦-u ¦mysql ¦<private>¦<private ¦A¦\x1b[¦' +
        '-----BEGIN PRIVATE KEY-----¦Private-Lines: 1\n',
    ),
  },
  // The formats share their framing. What their events hold has a test of its own, below.
  streams: stream(FORMATS[0]),
  'search queries': {
    read: unlessRefused((query) =>
      search({ graph }, { query, kind: 'auto', detail: 'standard', budget: 500 }),
    ),
    tokens: QUERY,
    longest: LIMITS.queryCharacters,
  },
  'symbol targets': {
    read: unlessRefused((target) => findSubjects(graph, target)),
    tokens: QUERY,
    longest: LIMITS.queryCharacters,
  },
  globs: {
    read: (glob) => globFilter(glob)(`src/${'a'.repeat(100)}/cart.ts`),
    tokens: [...QUERY, '{a,b}', '{a}', '{}', '**/', '*a', '[a-'],
    longest: LIMITS.globCharacters,
  },
  periods: {
    read: (text) => periodsIn(text, 0),
    tokens: tokens('last ¦week¦May ¦2024¦-¦,¦ ago¦days'),
    longest: LIMITS.queryCharacters,
  },
  terms: { read: termsOf, tokens: PROSE },
  documents: { read: (text) => chunksOf('a.md', text), tokens: PROSE },
  sentences: { read: (text) => sentencesOf(text), tokens: PROSE },
  'a Markdown outline': outline('a.md', PROSE),
  'a JSON outline': outline('a.json', JSON_TEXT),
  'a YAML outline': outline('a.yml', tokens('- ¦:¦: ¦a: ¦a:\n¦&¦!¦#¦"¦\'¦|¦{')),
  'a TOML outline': outline('a.toml', TOML),
  'a SQL outline': outline(
    'a.sql',
    tokens('create table ¦alter table a add ¦(¦)¦,¦;¦\'¦\\¦$$¦$a¦/*¦--¦[¦"¦a.'),
  ),
  'a Prisma outline': outline('a.prisma', tokens('model a {¦}¦@map(¦"¦a ¦//')),
  'a Rails schema': outline('db/schema.rb', tokens('create_table ¦t.¦"¦(¦end')),
  'a Make outline': outline('Makefile', tokens(':¦=¦\\¦\\\n¦define ¦endef¦export ¦#¦a ¦a:\n')),
  'tsconfig.json': manifest('tsconfig.json', [...JSON_TEXT, '{"extends":']),
  'package.json': manifest('package.json', [...JSON_TEXT, '{"exports":']),
  'go.mod': manifest('go.mod', tokens('module¦module ¦"¦//¦(')),
  'Cargo.toml': manifest('Cargo.toml', TOML),
  'the search terms of C': { read: (text) => searchTermsOf('a.c', text, bareFacts('')), tokens: CODE },
  'the search terms of Python': { read: (text) => searchTermsOf('a.py', text, bareFacts('')), tokens: CODE },
  ...Object.fromEntries(
    ['bash', 'elixir', 'lua'].map((language) => [
      `the search terms of ${language}`,
      {
        read: (text) => searchTermsOf('a', text, { ...bareFacts(''), language }),
        tokens: [...CODE, ...tokens('<<¦<<A\n¦=¦~a¦[[¦[=¦]=¦$$¦--')],
      },
    ]),
  ),
  "a file's nature": {
    read: (text) => natureOf(text, text.length),
    tokens: tokens('generated ¦do not ¦/¦*¦@'),
  },
  'the repair of broken code': { read: withoutBrokenBlocks, tokens: CODE },
  'the rewrite of TypeScript': rewrite('a.ts', 'export ¦type *¦<¦,¦in ¦out ¦T¦>¦}\n¦//¦/*¦*¦ <T,¦\r\n¦a\n'),
  'the rewrite of Kotlin': rewrite('a.kt', 'class ¦object ¦{¦}¦ }¦fun ¦"¦;'),
  'the rewrite of Swift': rewrite('a.swift', '#if¦#endif¦#'),
  'the rewrite of C++': rewrite('a.cc', 'class ¦A¦_¦API¦_BY(¦)¦{¦#ifdef __cplusplus\n¦}¦ final'),
};

test.each(Object.keys(TARGETS))(
  '%s: no hostile text throws, or takes more than linear time',
  async (name) => {
    expect(await faultsOf(TARGETS[name], SHAPES)).toEqual([]);
  },
);

test('JSON spans hold the values that JSON.parse finds', () => {
  const key = fc.string({ unit: fc.constantFrom('"', '\\', ':', ',', '{', ']', 'a') });
  const holds = fc.property(
    fc.dictionary(key, fc.oneof(key, fc.jsonValue())),
    fc.nat(2),
    (object, indent) => {
      const json = ` ${JSON.stringify(object, null, indent)}\n`;
      expect(itemsOf(json, wholeOf(json))).toHaveLength(2 * Object.keys(object).length);
      for (const [name, value] of Object.entries(JSON.parse(json))) {
        const { start, end } = fieldOf(json, wholeOf(json), name);
        expect(JSON.parse(json.slice(start, end))).toEqual(value);
      }
    },
  );
  fc.assert(holds, { seed: 9, numRuns: 1000 });
});

test('no JSON in any field of an event makes the stream reader fail', () => {
  const fields = 'type message content content_block delta usage choices item response output text'.split(
    ' ',
  );
  const types =
    'message_start content_block_start content_block_delta message_delta response.completed response.output_item.done message text';
  const { event } = fc.letrec((tie) => ({
    event: fc.dictionary(fc.constantFrom(...fields), tie('value'), { maxKeys: 5 }),
    value: fc.oneof(
      { maxDepth: 4 },
      fc.oneof(fc.constantFrom(...types.split(' ')), fc.jsonValue({ maxDepth: 1 })),
      tie('event'),
      fc.array(tie('event'), { maxLength: 2 }),
    ),
  }));
  const holds = fc.property(
    fc.constantFrom(...FORMATS),
    fc.constantFrom(...types.split(' ')),
    event,
    (format, type, rest) => {
      const json = JSON.stringify({ ...rest, type });
      for (const body of [json, `data: ${json}\n\n`]) {
        expect(
          stream(format)
            .read(body)
            .texts.filter((text) => typeof text !== 'string'),
        ).toEqual([]);
      }
    },
  );
  fc.assert(holds, { seed: 9, numRuns: 1000 });
});

test('anchors never vouch for a range that has changed, and a splice changes only its lines', () => {
  const line = fc.constantFrom('}', '', '  return;', 'é', '\ta();');
  const file = fc.array(line, { minLength: 1, maxLength: 12 });
  const holds = fc.property(
    file,
    fc.nat(),
    fc.nat(),
    fc.nat(2),
    fc.array(line, { maxLength: 2 }),
    (lines, from, place, count, added) => {
      const at = place % lines.length;
      const bytesOf = (all) => Buffer.from(all.map((text) => `${text}\n`).join(''));
      const edited = lines.toSpliced(at, count, ...added);
      expect(spliceBytes('a', bytesOf(lines), [{ at, count, lines: added }])).toEqual(bytesOf(edited));

      const path = lines.join('\n');
      const anchors = handOutAnchors(path, lines);
      const start = from % lines.length;
      const current = { path, lines: edited, anchors: anchorsOf(edited) };
      if (isUnchanged(current, [start + 1, anchors[start]], [lines.length, anchors.at(-1)]))
        expect(edited.slice(start, lines.length)).toEqual(lines.slice(start));
    },
  );
  fc.assert(holds, { seed: 9, numRuns: 2000 });
});
