import { json } from './json';
import { make } from './make';
import { markdown } from './markdown';
import type { OutlineFormat } from './outline';
import { prisma } from './prisma';
import { railsSchema } from './rails-schema';
import { sql } from './sql';
import { toml } from './toml';
import { yaml } from './yaml';

const FORMATS: OutlineFormat[] = [markdown, json, yaml, toml, make, prisma, sql, railsSchema];

const LOCK_FILE = /[.-]lock\.(json|yaml)$/;

export function outlineFormatOf(path: string): OutlineFormat | undefined {
  return LOCK_FILE.test(path) ? undefined : FORMATS.find(({ files }) => files.test(path));
}
