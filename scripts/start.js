// `npm start [-- DIR]`: install, build, then `sheaf up`.
import { fileURLToPath } from 'node:url';
import './prepare.js';

const main = new URL('../dist/cli/main.js', import.meta.url);

// npm runs scripts in the package's folder, but DIR is relative to where the person stands.
process.chdir(process.env.INIT_CWD ?? process.cwd());
process.argv.splice(1, 1, fileURLToPath(main), 'up');
await import(main.href);
