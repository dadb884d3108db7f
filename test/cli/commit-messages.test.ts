import { expect, test } from 'vitest';
import { messageWorthKeeping } from '../../cli/checkout/past/messages';

test.each([
  ['wip', 'Test', false],
  ['Initial commit', 'Test', false],
  ['chore: fix typos (#12)', 'Test', false],
  ['v2.1.0', 'Test', false],
  ['New Crowdin updates (#7)\n\n* New translations en.json (Dutch)', 'Test', false],
  ['fixup! Drop the cache', 'Test', false],
  ['Bump left-pad from 1.0.0 to 1.1.0', 'Test', false],
  ['Bump left-pad from 1.0.0 to 1.1.0\n\nRelease notes follow.', 'dependabot[bot]', false],
  ["Merge branch 'main' into cache", 'Test', true],
  ['Merge pull request #4 from a/cache\n\nDrop the cache', 'Test', true],
])('%j is noise', (message, author, isMerge) => {
  expect(messageWorthKeeping(message, author, isMerge)).toBeUndefined();
});

test.each([
  ['Drop the cache', false],
  ['キャッシュを削除', false],
  ['fix\nThe lock was taken twice.', false],
  ['Bump left-pad from 1.0.0 to 1.1.0\nThe old one pads on the right.', false],
  ['Merge pull request #4 from a/cache\nDrop the cache\nIt served stale prices.', true],
  ['Merge the two parsers', false],
])('%j is kept', (message, isMerge) => {
  expect(messageWorthKeeping(message, 'Test', isMerge)).toBe(message);
});

test('a message loses its trailers, its wrapping and its secrets, and a long one is cut', () => {
  const message = [
    'Drop the cache',
    '',
    'It served stale prices to everybody who had opened the page before the',
    'nightly import. <private>Ask the landlord.</private>',
    '',
    'Signed-off-by: Test <test@example.com>',
  ].join('\r\n');
  expect(messageWorthKeeping(message, 'Test', false)).toMatch(
    /^Drop the cache\nIt served .* before the nightly import\. \[redacted[^\]]*\]$/,
  );
  expect(messageWorthKeeping('Long story. '.repeat(9000), 'Test', false).length).toBeLessThanOrEqual(4000);
});
