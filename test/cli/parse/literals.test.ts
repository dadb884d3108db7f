import { expect, test } from 'vitest';
import { extractFacts } from '../../../cli/parse/extract';
import { searchTermsOf } from '../../../cli/parse/search-terms';

test.each([
  [
    'a.rb',
    'text = <<~SQL\n  walrus\nSQL\nb = %q(\nwalrus)\nc = %w[walrus]\nd = "a\nwalrus"\ne = /walrus/\nbeacon = 1',
  ],
  ['a.rs', 'fn f() { let a = "one\nwalrus"; let b = r#"" walrus ""#; println!("\nwalrus"); beacon() }'],
  ['a.php', "<?php $a = <<<EOT\nwalrus\nEOT;\n$b = <<<'EOT'\nwalrus\nEOT;\n$c = 'a\nwalrus'; beacon();"],
  ['a.cpp', 'auto a = R"x(\nwalrus)x"; int beacon;'],
  ['a.cs', 'class A { string a = @"\nwalrus"; string b = $@"\nwalrus"; int beacon; }'],
  ['a.ts', 'const a = /`/; const b = `walrus`; const c = /"walrus/; const beacon = 1'],
  ['a.py', 'def f():\n  """beacon"""\n  return f(\n    """walrus""")'],
  ['a.sh', 'echo \'a\nwalrus\' "b\nwalrus"\nbeacon'],
  ['a.dart', "var a = '''\nwalrus'''; var beacon;"],
  ['a.sql', "INSERT INTO beacon VALUES ('a\nwalrus');"],
])('no word of a literal in %s is a search term', async (path, source) => {
  const literals = [];
  const terms = searchTermsOf(path, source, await extractFacts(path, source, literals), literals);
  expect(terms).toContain('beacon');
  expect(terms).not.toContain('walru');
});
