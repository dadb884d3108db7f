import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { inDist, ROOT } from './paths';

interface Manifest {
  name: string;
  version: string;
  license?: string;
  author?: string | { name: string };
  repository?: string | { url: string };
}

const PACKAGE_FOLDER = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|copying|notice)/i;
const RULE = `\n\n${'-'.repeat(80)}\n\n`;

function textOf(path: string): string {
  return readFileSync(path, 'utf8').trim();
}

/** For a package that names the MIT licence and ships no copy. Its terms are those of our own. */
function standardTerms({ name, license, author }: Manifest, sources: string[]): string {
  if (license !== 'MIT') throw new Error(`${name} is bundled and has no licence file. Find its terms.`);
  const holder = (typeof author === 'object' ? author.name : author) ?? `the authors of ${name}`;
  const notice = sources.map((source) => /Copyright \(c\) [^\n*]+/.exec(textOf(source))?.[0]).find(Boolean);
  const ours = textOf(join(ROOT, 'LICENSE'));
  return `${notice ?? `Copyright (c) ${holder}`}\n\n${ours.slice(ours.indexOf('Permission is hereby granted'))}`;
}

function sectionOf(folder: string, sources: string[]): string {
  const manifest: Manifest = JSON.parse(textOf(join(folder, 'package.json')));
  const { name, version, repository = '' } = manifest;
  const heading = `${name} ${version}\n${typeof repository === 'object' ? repository.url : repository}`;
  const files = readdirSync(folder).filter((file) => LICENCE_FILE.test(file));
  const terms = files.map((file) => textOf(join(folder, file))).join('\n\n');
  return `${heading.trim()}\n\n${terms || standardTerms(manifest, sources)}`;
}

/** Writes the licence of each package that one of `sources` is from. Their paths may be from the root. */
export function writeLicences(sources: string[]): void {
  const packages = new Map<string, string[]>();
  // A path with a colon in its first part is a bundler's own module.
  for (const source of sources.filter((path) => !/^[\w-]{2,}:/.test(path))) {
    const path = resolve(ROOT, source);
    const inside = PACKAGE_FOLDER.exec(path.slice(ROOT.length).replaceAll('\\', '/'))?.[0];
    if (inside) packages.set(inside, [...(packages.get(inside) ?? []), path]);
  }
  const sections = new Set([...packages].map(([folder, paths]) => sectionOf(join(ROOT, folder), paths)));
  const opening = 'This folder holds code from these packages, under these terms.';
  writeFileSync(inDist('THIRD-PARTY-LICENSES.txt'), `${[opening, ...[...sections].sort()].join(RULE)}\n`);
}
