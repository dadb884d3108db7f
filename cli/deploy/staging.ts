import { cpSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse, stringify } from 'smol-toml';
import { packageFile } from '../system/package-files';

/**
 * A new folder that wrangler can deploy: the built Worker under Sheaf's own wrangler.toml. The installed
 * package has no sources to bundle, and may not be writable.
 */
export function stageWorker(name: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'sheaf-deploy-'));
  cpSync(packageFile('dist/worker'), join(folder, 'worker'), { recursive: true });
  const { build, alias, ...config } = parse(readFileSync(packageFile('wrangler.toml'), 'utf8'));
  const texts = readdirSync(join(folder, 'worker')).filter((file) => file !== 'index.js');
  const staged = {
    ...config,
    name,
    main: 'worker/index.js',
    no_bundle: true,
    find_additional_modules: true,
    rules: [{ type: 'Text', globs: texts, fallthrough: false }],
  };
  writeFileSync(join(folder, 'wrangler.toml'), stringify(staged));
  return folder;
}
