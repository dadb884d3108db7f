// Installs the build tools if they are missing, and builds if the sources changed.
// It runs before anything is installed, so it imports only Node's own modules.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const INPUTS = ['worker', 'cli', 'migrations', 'scripts', 'wrangler.toml', 'package.json'];
const stamp = join(root, 'dist', '.built');

/** @returns {boolean} */
function toolsAreInstalled() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  return Object.entries({ ...dependencies, ...devDependencies }).every(([name, wanted]) => {
    const manifest = join(root, 'node_modules', name, 'package.json');
    if (!existsSync(manifest)) return false;
    return JSON.parse(readFileSync(manifest, 'utf8')).version === wanted;
  });
}

/**
 * Runs a program at the root with its output on stderr, and exits if it fails.
 * @param {string} program
 * @param {string[]} args
 * @returns {void}
 */
function run(program, args) {
  // On Windows npm is a script, which only a shell can run.
  const shell = program === 'npm' && process.platform === 'win32';
  const { status, error } = spawnSync(program, args, { cwd: root, stdio: ['ignore', 2, 2], shell });
  if (error) console.error(`Can't run ${program}: ${error.message}`);
  if (status !== 0) process.exit(1);
}

/**
 * @param {string} path
 * @param {import('node:crypto').Hash} hash
 * @returns {import('node:crypto').Hash}
 */
function fingerprint(path, hash = createHash('sha256')) {
  if (statSync(path).isFile()) return hash.update(path).update(readFileSync(path));
  for (const name of readdirSync(path).sort()) fingerprint(join(path, name), hash);
  return hash;
}

if (!toolsAreInstalled()) {
  console.error('Installing dependencies…');
  // A global install from a git URL arrives with no devDependencies and with --global in its environment.
  const flags = ['--global=false', '--include=dev', '--ignore-scripts', '--loglevel=error', '--prefix', '.'];
  run('npm', ['install', ...flags]);
}

const sources = INPUTS.map((input) => fingerprint(join(root, input)).digest('hex')).join('\n');
if (process.argv.includes('--force') || !existsSync(stamp) || readFileSync(stamp, 'utf8') !== sources) {
  console.error('Building…');
  run(process.execPath, ['--import', 'tsx', 'scripts/build/index.ts']);
  writeFileSync(stamp, sources);
}
