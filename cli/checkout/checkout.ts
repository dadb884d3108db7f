import { createHash } from 'node:crypto';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { type ParseError, parse } from 'jsonc-parser';
import * as z from 'zod';
import { SheafError, validate } from '../../worker/core/errors';
import { ProjectName } from '../../worker/core/names';
import { machineId } from '../local/home';
import { decodeText } from '../parse/decode';
import { git } from './git';

/** `.sheaf.json`. Anyone can commit one, so it can't name a server or turn editing on. */
const RepoSettings = z.object({
  project: ProjectName.optional(),
  exclude: z.array(z.string()).default([]),
  capture: z.boolean().default(true),
});

/** One working tree of a project on this machine. */
export interface Checkout {
  id: string;
  root: string;
  project: string;
  isRepo: boolean;
  settings: z.infer<typeof RepoSettings>;
}

function hashOf(text: string, length: number): string {
  return createHash('sha256').update(text).digest('hex').slice(0, length);
}

function settingsOf(root: string): Checkout['settings'] {
  const path = join(root, '.sheaf.json');
  const errors: ParseError[] = [];
  const text = existsSync(path) ? (decodeText(readFileSync(path)) ?? '') : '';
  const value: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split('\n').length;
    throw new SheafError('invalid', `${path} is not valid JSON at line ${line}. Correct it and try again.`);
  }
  return validate(RepoSettings, value ?? {}, path);
}

/** `host/owner/repo`, the same over ssh and https, and without a user or password. */
export function normaliseRemote(remote: string): string | undefined {
  const [, host, path] =
    /^[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/([^?#]+)/i.exec(remote) ??
    /^(?:[^/]*@)?([^/:]{2,}):(?!\/\/)(.+)$/.exec(remote) ??
    [];
  return host && path ? `${host}/${path.replace(/^\/+|(\.git)?\/*$/g, '')}`.toLowerCase() : undefined;
}

/** A readable name, with a hash that keeps unrelated projects of the same name apart. */
function nameOf(label: string, identity: string): string {
  return `${label.replace(/[^\p{L}\p{N}._-]+/gu, '-').slice(0, 60)}-${hashOf(identity, 6)}`;
}

async function projectOfRepo(root: string): Promise<string | undefined> {
  const remotes = ((await git(root, 'config', '--get-regexp', '^remote\\..*\\.url$')) ?? '').split('\n');
  const chosen = remotes.find((line) => line.startsWith('remote.origin.url ')) ?? remotes[0] ?? '';
  const remote = normaliseRemote(chosen.slice(chosen.indexOf(' ') + 1));
  if (remote) return nameOf(basename(remote), remote);
  const first = (await git(root, 'rev-list', '--max-parents=0', '--first-parent', 'HEAD'))?.split('\n')[0];
  // Worktrees share their main folder's name.
  const shared = await git(root, 'rev-parse', '--path-format=absolute', '--git-common-dir');
  return first && shared ? nameOf(basename(shared.replace(/\/?\.git$/, '')), first) : undefined;
}

/** The checkout that holds `folder`. */
export async function findCheckout(folder: string, chosenProject?: string): Promise<Checkout> {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new SheafError('not_found', `${folder} is not a folder. Give the folder that holds the code.`);
  }
  const top = await git(folder, 'rev-parse', '--show-toplevel');
  const root = realpathSync.native(top ?? folder);
  const settings = settingsOf(root);
  const project =
    validate(
      ProjectName.optional(),
      chosenProject ?? (process.env.SHEAF_PROJECT || undefined),
      'project name',
    ) ??
    settings.project ??
    (top && (await projectOfRepo(root))) ??
    nameOf(basename(root), root);
  return {
    id: hashOf(`${machineId()} ${project} ${root}`, 16),
    root,
    project,
    isRepo: top !== undefined,
    settings,
  };
}
