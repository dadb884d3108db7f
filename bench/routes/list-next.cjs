// Prints the routes of src/app, named by Next's own function. Run it in umami, with next and esbuild on NODE_PATH.
const { readdirSync } = require('node:fs');
const { buildSync } = require('esbuild');
const { HTTP_METHODS } = require('next/dist/server/web/http');
const { normalizeAppPath } = require('next/dist/shared/lib/router/utils/app-paths');

function methodsOf(file) {
  const { metafile } = buildSync({ entryPoints: [file], format: 'esm', metafile: true, write: false });
  return Object.values(metafile.outputs)[0].exports.filter((name) => HTTP_METHODS.includes(name));
}

const lines = readdirSync('src/app', { recursive: true }).flatMap((file) => {
  const [, entry, role] = /^((?:.*\/)?(page|route))\.[jt]sx?$/.exec(file) ?? [];
  if (!entry) return [];
  const methods = role === 'page' ? ['GET'] : methodsOf(`src/app/${file}`);
  return methods.map((method) => `${method} ${normalizeAppPath(`/${entry}`)}`);
});
console.log([...new Set(lines)].sort().join('\n'));
