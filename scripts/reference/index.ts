// `npm run docs` writes docs/reference/ from the definitions. With --check it fails if a page is stale.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import setUpScratch from '../../test/support/setup';
import { ROOT } from '../../test/support/sheaf';
import { commandsPage } from './commands';
import { limitsPage } from './limits';
import { routesPage } from './routes';
import { settingsPage } from './settings';
import { toolsPage } from './tools';

const PAGES = {
  tools: toolsPage,
  commands: commandsPage,
  routes: routesPage,
  settings: settingsPage,
  limits: limitsPage,
};

process.once('exit', setUpScratch());
mkdirSync(join(ROOT, 'docs/reference'), { recursive: true });
for (const [name, make] of Object.entries(PAGES)) {
  const path = join(ROOT, 'docs/reference', `${name}.md`);
  const text = await make();
  if (!process.argv.includes('--check')) {
    writeFileSync(path, text);
  } else if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
    console.error(`docs/reference/${name}.md is stale. Run \`npm run docs\`, and commit it.`);
    process.exitCode = 1;
  }
}
