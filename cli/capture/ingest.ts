import { asSheafError, SheafError } from '../../worker/core/errors';
import type { Ingested } from '../../worker/core/transcripts';
import { findCheckout } from '../checkout/checkout';
import { untilEmbedded } from '../client/memory';
import { mayCapture } from '../home/off';
import { isFolder } from '../system/paths';
import type { Workspace } from '../workspace';
import { openAndFlush } from './flush';
import { ingestFile, listTranscripts, readOrigin } from './history';

export type Outcome = { file: string } & (
  | ({ project: string } & Ingested)
  | { skipped: string }
  | { error: string }
);

interface IngestOptions {
  project?: string;
  wait?: boolean;
  end?: boolean;
}

/** A transcript, and the folder whose project gets it. */
type Plan = { file: string; isFound: boolean } & ({ folder: string } | { skipped: string });

const KEPT_OUT = 'capture is off in its folder';

/**
 * A history such as ~/.claude/projects spans many repos, so each transcript goes to the project of the folder
 * where it began. Those whose folder is gone go to the current one, unless the history is known to hold others.
 */
async function planFolder(folder: string, chosenProject: string | undefined): Promise<Plan[]> {
  const files = listTranscripts(folder);
  if (files.length === 0) {
    throw new SheafError(
      'not_found',
      `${folder} holds no .jsonl file. Give a folder of transcripts, or the files.`,
    );
  }
  const origins: (string | undefined)[] = [];
  for (const file of files) origins.push(await readOrigin(file).catch(() => undefined));
  const findProject = async (at: string): Promise<string | undefined> =>
    (await findCheckout(at, chosenProject).catch(() => undefined))?.project;
  const here = await findProject('.');
  let holdsOthers = false;
  for (const origin of new Set(origins)) {
    holdsOthers ||= origin !== undefined && isFolder(origin) && (await findProject(origin)) !== here;
  }
  return files.map((file, index) => {
    const origin = origins[index];
    if (origin && !mayCapture(origin)) return { file, isFound: true, skipped: KEPT_OUT };
    if (!origin || chosenProject) return { file, isFound: true, folder: '.' };
    if (isFolder(origin)) return { file, isFound: true, folder: origin };
    const skipped = `${origin} is gone. Name this file by itself to store it in the current project`;
    return holdsOthers ? { file, isFound: true, skipped } : { file, isFound: true, folder: '.' };
  });
}

async function planFile(file: string): Promise<Plan> {
  const origin = await readOrigin(file).catch(() => undefined);
  return origin && !mayCapture(origin)
    ? { file, isFound: false, skipped: KEPT_OUT }
    : { file, isFound: false, folder: '.' };
}

/** Stores files and folders of transcripts. One that fails does not stop the rest, unless the server has. */
export async function* ingestAll(paths: string[], options: IngestOptions): AsyncGenerator<Outcome> {
  const plans: Plan[] = [];
  for (const path of paths) {
    plans.push(...(isFolder(path) ? await planFolder(path, options.project) : [await planFile(path)]));
  }
  const workspaces = new Map<string, Workspace>();
  for (const { isFound, ...plan } of plans) {
    const { file } = plan;
    if ('skipped' in plan || !mayCapture(plan.folder)) {
      yield { file, skipped: 'skipped' in plan ? plan.skipped : KEPT_OUT };
      continue;
    }
    try {
      const workspace = workspaces.get(plan.folder) ?? (await openAndFlush(plan.folder, options.project));
      workspaces.set(plan.folder, workspace);
      yield {
        file,
        project: workspace.project.name,
        ...(await ingestFile(workspace, file, options.end ?? false)),
      };
    } catch (thrown) {
      const error = asSheafError(thrown);
      if (!error || !['invalid', 'not_found', 'too_large'].includes(error.code)) throw thrown;
      // A folder may hold JSON lines of other kinds.
      yield isFound ? { file, skipped: error.message } : { file, error: error.message };
    }
  }
  for (const { project } of options.wait ? workspaces.values() : []) {
    const { stalled, reason } = await untilEmbedded(project);
    if (stalled) console.error(`sheaf: Stored, and found by keyword only for now. ${reason ?? ''}`);
  }
}
