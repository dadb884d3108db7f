import { SheafError } from './errors';

/** What a project is called. */
export interface ProjectNames {
  project: string;
  /** The other names that lead to it, the latest first. */
  aliases: string[];
}

/** Whether a name looks like one that the CLI made from a remote, a root commit or a folder. */
export function isDerivedName(name: string): boolean {
  return /-[0-9a-f]{6}$/.test(name);
}

/** For someone whose folder or URL has led to a project with no code. */
export const NAME_ANOTHER =
  'With no clone, name a project from `sheaf project list`: give `--project NAME`, or over MCP call switch_project.';

export function noSuchProject(name: string): SheafError {
  return new SheafError('not_found', `There is no project "${name}". \`sheaf project list\` names them.`);
}
