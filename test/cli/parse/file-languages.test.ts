import { expect, test } from 'vitest';
import { extractFacts } from '../../../cli/parse/extract';
import { runJob } from '../../../cli/parse/job';
import { indexed } from '../../support/indexed';

test.each([
  ['kernel.cu', '', 'cpp'],
  ['blink.ino', '', 'cpp'],
  ['config.ru', '', 'ruby'],
  ['ios/Podfile', '', 'ruby'],
  ['Gemfile.next', '', 'ruby'],
  ['Gemfile.lock', '', 'text'],
  ['SConstruct', '', 'python'],
  ['.zshrc', '', 'bash'],
  ['bin/deploy', '#!/usr/bin/env python3.12', 'python'],
  ['bin/serve', '#!/usr/bin/env -S node --no-warnings\r', 'javascript'],
  ['bin/seed', '#!/usr/bin/env npx tsx', 'typescript'],
  ['configure', '#! /bin/sh -e', 'bash'],
  ['bin/report', '#!/usr/bin/perl', 'text'],
  ['polls.install', '<?php', 'php'],
  ['debian/app.install', 'usr/bin', 'text'],
  ['include/vector', '// -*- C++ -*-', 'cpp'],
  ['Buildfile', '# vim: set ft=ruby :', 'ruby'],
  ['run.py', '#!/bin/sh', 'python'],
  ['notes.txt', '#!/bin/sh', 'text'],
])('%s that starts with %j is %s', async (path, firstLine, language) => {
  expect((await extractFacts(path, `${firstLine}\n`)).language).toBe(language);
});

test('calls are followed from a file that has no usual suffix', async () => {
  const { callers } = await indexed(`
    --- lib/broom.rb
    class Broom; def self.sweep; end; end
    --- Rakefile
    task(:tidy) { Broom.sweep }
    --- bin/tidy
    #!/usr/bin/env ruby
    Broom.sweep
  `);
  expect(await callers('Broom.sweep')).toEqual(['Rakefile:1', 'bin/tidy:2']);
});

const parse = (path, text) =>
  runJob({ root: '', path, size: text.length, bytes: Buffer.from(text, 'latin1') });

test.each([
  ['in a string', 'const gap = "\0"\n'],
  ['between statements', 'const gap = 1\n\0\n'],
  ['far from the start', `${'// padding\n'.repeat(900)}\0\n`],
])('a stray NUL %s costs no call', async (_, start) => {
  const { line, skipped } = await parse('a.js', `${start}function ring() { toll() }\n`);
  const { calls } = JSON.parse(line.slice(line.indexOf(' '), line.indexOf('\t')));
  expect([calls.map(([, name]) => name), skipped]).toEqual([['toll'], undefined]);
});

test('a source file that is full of NULs is named as skipped, and a picture is not', async () => {
  expect((await parse('a.js', 'r\0i\0n\0g\0')).skipped).toContain('NUL');
  expect((await parse('a.png', '\x89PNG\0\0\0\r')).skipped).toBeUndefined();
});
