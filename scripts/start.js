// `npm start [-- DIR]`: install, build, then `sheaf up`.
import './prepare.js';

// npm runs scripts in the package's folder, but DIR is relative to where the person stands.
process.chdir(process.env.INIT_CWD ?? process.cwd());
process.argv.splice(
  1,
  1,
  (await import('node:url')).fileURLToPath(new URL('../dist/cli/main.js', import.meta.url)),
  'up',
);
await import('../dist/cli/main.js');
