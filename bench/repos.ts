import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { git, scratchFolder } from '../test/support/folders';

const PINNED: Record<string, [github: string, commit: string]> = {
  clikt: ['ajalt/clikt', 'fa2e48c54995a88d492f05568a64889d99994877'],
  express: ['expressjs/express', '1140301f6a0ed5a05bc1ef38d48294f75a49580c'],
  fastapi: ['fastapi/fastapi', '6fa573ce0bc16fe445f93db413d20146dd9ff35d'],
  flask: ['pallets/flask', '2ac89889f4cc330eabd50f295dcef02828522c69'],
  FluentValidation: ['FluentValidation/FluentValidation', 'ea299fe59719950018fa240dab86da414190d7f4'],
  gin: ['gin-gonic/gin', 'd7776de7d444935ea4385999711bd6331a98fecb'],
  gson: ['google/gson', '9835b6f90192f79cdf5300c528fc6212455fb6c1'],
  hono: ['honojs/hono', '28a9c128912de19f3fb28b00ae289c9b93f6f392'],
  jq: ['jqlang/jq', '579e6f76cffd7643ba4002a2c3618a5ea710589a'],
  leveldb: ['google/leveldb', '78a352f47ed6c1e9d750545e9b242289185b87e1'],
  lobsters: ['lobsters/lobsters', 'b46cef5ab866ca5914070cbc08cfe150e90387a6'],
  mealie: ['mealie-recipes/mealie', 'dbe29e15aee548d851dbf3c59a459ccb43416a9f'],
  ripgrep: ['BurntSushi/ripgrep', '0a88cccd5188074de96f54a4b6b44a63971ac157'],
  serilog: ['serilog/serilog', '60935b4d7abad71cf6157b45a10f5c3c65ead527'],
  umami: ['umami-software/umami', '6ced493c22b161629d56600ffb9290b759b4946e'],
};

function cloneOf(folder: string, name: string, github: string): string {
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, name))) git(folder, 'clone', `https://github.com/${github}.git`, name);
  return join(folder, name);
}

/** A scratch copy of a pinned repo, from the clone in `folder`, which is made if it is missing. */
export function copyOfRepo(folder: string, name: string): string {
  const [github, commit] = PINNED[name] ?? [];
  if (!github || !commit) throw new Error(`No repo named ${name} is pinned. Add it to bench/repos.ts.`);
  const clone = cloneOf(folder, name, github);
  const copy = join(scratchFolder(), name);
  git(folder, 'clone', '--shared', '--no-checkout', clone, copy);
  git(copy, 'checkout', '-B', 'main', commit);
  return copy;
}

/** A scratch repo at a commit. It borrows the clone's objects and none of its refs, so it reaches no later commit. */
export function repoAtCommit(folder: string, name: string, github: string, commit: string): string {
  const clone = cloneOf(folder, name, github);
  const copy = join(scratchFolder(), name);
  git(folder, 'init', '--quiet', copy);
  const objects = resolve(clone, git(clone, 'rev-parse', '--git-path', 'objects').trim());
  writeFileSync(join(copy, '.git/objects/info/alternates'), `${objects}\n`);
  git(copy, 'checkout', '--quiet', '-B', 'main', commit);
  return copy;
}
