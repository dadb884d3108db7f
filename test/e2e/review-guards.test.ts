import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { git, makeRepo, writeFiles } from '../support/folders';
import { installation } from '../support/sheaf';

const CASES = [
  ['a.js', "app.delete('/a', auth, drop)", 'auth, ', '', 'lost auth'],
  [
    'b.ts',
    'export function drop(user) {\n  if (!canDropSite(user)) return 403\n  return 200\n}',
    /.*403\n/,
    '',
    'drop lost canDropSite',
  ],
  [
    'c.ts',
    "export class Gates {\n  @Delete(':id') @UseGuards(Staff) drop() {}\n}",
    '@UseGuards(Staff) ',
    '',
    'lost UseGuards',
  ],
  [
    'd.py',
    '@login_required\ndef drop(request):\n    return 1',
    '@login_required\n',
    '',
    'drop lost @login_required',
  ],
  [
    'e.py',
    'class Drop(LoginRequiredMixin, View):\n    pass',
    'LoginRequiredMixin, ',
    '',
    'Drop lost LoginRequiredMixin',
  ],
  [
    'f.vue',
    '<script>\nexport default {\n  middleware: "auth",\n}\n</script>',
    /.*auth.*\n/,
    '',
    'lost middleware',
  ],
  [
    'G.java',
    'class G {\n  @PreAuthorize("staff")\n  void drop() {}\n}',
    /.*staff.*\n/,
    '',
    'G.drop lost @PreAuthorize("staff")',
  ],
  [
    'h.rb',
    'class H < Base\n  def drop = 1\nend',
    'Base',
    'Base\n  skip_before_action :require_login',
    'now has skip_before_action :require_login',
  ],
  [
    'i.go',
    'package p\nfunc drop(r R) {\n  if !request.IsAdminUser(r) { return }\n  erase()\n}',
    /.*IsAdmin.*\n/,
    '',
    'drop lost IsAdminUser',
  ],
  [
    'j.go',
    'package p\nfunc serve(m M) H {\n  return m.cors(m.validateAPIKeyAuth(mux))\n}',
    'm.validateAPIKeyAuth(mux)',
    'mux',
    'serve lost validateAPIKeyAuth',
  ],
  [
    'K.cs',
    'class K {\n  void Drop() {\n    if (!User.IsInRole("staff")) return;\n    Erase();\n  }\n}',
    /.*IsInRole.*\n/,
    '',
    'K.Drop lost IsInRole',
  ],
];
const KEPT = '@login_required\ndef old_page(request):\n    return 1\n\ndef other(request):\n    return 2';
const sheaf = installation();
const repo = makeRepo([...CASES, ['kept.py', KEPT]].map(([path, text]) => `--- ${path}\n${text}`).join('\n'));
let project;

beforeAll(async () => {
  ({ project } = await sheaf.up(repo));
});
afterAll(() => sheaf.stop());

function reviewWith(path, text) {
  git(repo, 'checkout', '.');
  writeFileSync(join(repo, path), `${text}\n`);
  return sheaf.tool(project, 'review', {});
}

test.each(CASES)('a guard that %s loses is named', async (path, text, from, to, expected) => {
  const reply = await reviewWith(path, text.replace(from, to));
  expect(reply).toContain('Risk high: 1 guard taken away.');
  expect(reply).toContain(expected);
});

test('a guard that goes with its function, or stays on it through a rename, is no loss', async () => {
  expect(await reviewWith('kept.py', KEPT.slice(KEPT.indexOf('def other')))).toContain('Risk low');
  expect(await reviewWith('kept.py', KEPT.replace('old_page', 'new_page'))).toContain('Risk low');
});

test('a name that only begins as a check does is no guard', async () => {
  const text = 'package p\nfunc drop(r R) {\n  log(UserRole(r), IssueOwner(r), r.IsAdmin)\n}';
  git(repo, 'checkout', '.');
  git(writeFiles(repo, `--- plain.go\n${text}`), 'add', '.');
  git(repo, 'commit', '-m', 'Log who asks');
  expect(await reviewWith('plain.go', text.replace(/log.*/, 'log()'))).toContain('Risk low');
});
