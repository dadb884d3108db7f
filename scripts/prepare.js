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

function toolsAreInstalled() {
  const { dependencies, devDependencies } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
  return Object.entries({ ...dependencies, ...devDependencies }).every(([name, wanted]) => {
    const manifest = join(root, 'node_modules', name, 'package.json');
    if (!existsSync(manifest)) return false;
    return wanted.startsWith('npm:') || JSON.parse(readFileSync(manifest, 'utf8')).version === wanted;
  });
}

function install() {
  console.error('Installing dependencies…');
  // A global install from a git URL arrives with no devDependencies and with --global in its environment.
  const flags = ['--global=false', '--include=dev', '--ignore-scripts', '--loglevel=error', '--prefix', '.'];
  const options = { cwd: root, stdio: ['ignore', 2, 2], shell: process.platform === 'win32' };
  if (spawnSync('npm', ['install', ...flags], options).status !== 0) process.exit(1);
}

function fingerprint(path, hash = createHash('sha256')) {
  if (statSync(path).isFile()) return hash.update(path).update(readFileSync(path));
  for (const name of readdirSync(path).sort()) fingerprint(join(path, name), hash);
  return hash;
}

if (!toolsAreInstalled()) install();
const sources = INPUTS.map((input) => fingerprint(join(root, input)).digest('hex')).join('\n');
if (process.argv.includes('--force') || !existsSync(stamp) || readFileSync(stamp, 'utf8') !== sources) {
  console.error('Building…');
  const { build } = await import('./build.js');
  await build(root);
  writeFileSync(stamp, sources);
}
