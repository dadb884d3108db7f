import { distrustAll } from '../access/caller';
import { keyringObject } from '../access/object';
import { codebaseObject } from '../codebase/object';
import { SheafError } from '../core/errors';
import { isDerivedName, noSuchProject } from '../core/project-names';
import { DEFAULT_SETTINGS, type ProjectSettings } from '../core/project-settings';
import { holdsMemory, moveMemory } from '../memory/merge';
import { backfillObject } from '../memory/object';
import type { Reach } from '../platform/postgres';
import { projectObject } from '../project/object';
import { moveThreads } from '../proxy/threads/shards';
import { sessionObject } from '../session/object';
import { spaceObject } from '../space/object';
import { SESSIONS_PER_REQUEST } from './deletion';
import { forgetCopies } from './forgetting';
import { changeSettings } from './settings';

/** Every switch lets something be shared or stored, so it stays on only if both projects had it on. */
function joinSettings(moving: ProjectSettings, kept: ProjectSettings): ProjectSettings {
  const names = Object.keys(DEFAULT_SETTINGS) as (keyof ProjectSettings)[];
  const entries = names.map((name) => {
    if (typeof kept[name] === 'boolean') return [name, kept[name] && moving[name]];
    return [name, kept[name] === DEFAULT_SETTINGS[name] ? moving[name] : kept[name]];
  });
  return Object.fromEntries(entries);
}

async function forward({ env, space, project }: Reach, into: string): Promise<void> {
  await spaceObject(env, space).forward(project, into);
  // Callers are remembered with the names of their projects.
  distrustAll();
}

/**
 * Moves what every store has of a project whose name already leads to `into`, and says whether that is done or
 * needs another call. The project stays listed until the end, so a move that was cut short can be run again.
 */
async function moveStores(reach: Reach, into: string): Promise<boolean> {
  const { env, space, project: from } = reach;
  const [source, target] = [projectObject(env, space, from), projectObject(env, space, into)];
  await target.absorb(space, from);
  const move = (): Promise<boolean> => moveMemory(reach, into, (traces) => forgetCopies(reach, into, traces));
  // Memory goes before the sessions, whose summaries are made from it, and again for what they stored meanwhile.
  if (!(await move())) return false;
  const sessions = await source.sessionPage(undefined, 0, SESSIONS_PER_REQUEST);
  await Promise.all(
    sessions.map(({ person, id }) => sessionObject(env, space, person, id).moveProject(from, into)),
  );
  await source.removeSessions(sessions);
  if (sessions.length === SESSIONS_PER_REQUEST || !(await move())) return false;

  await moveThreads(env, space, from, into);
  await target.awaitCode();
  await codebaseObject(env, space, from).handOver(await codebaseObject(env, space, into).places());
  await backfillObject(env, space, from).erase();
  await source.erase();
  await target.endAbsorbing(from);
  await spaceObject(env, space).removeProject(from);
  return true;
}

interface Moved {
  done: boolean;
  project: string;
}

/** A rename is a merge into a project that does not exist yet. */
export async function moveProject(reach: Reach, name: string, way: 'rename' | 'merge'): Promise<Moved> {
  const { env, space, project: from } = reach;
  const listed = await spaceObject(env, space).projects();
  const [leadsTo, taken = name] = await spaceObject(env, space).resolve([from, name]);
  if (leadsTo !== from) {
    if (leadsTo === taken && (way === 'merge' || taken === name)) {
      return { done: await moveStores(reach, taken), project: taken };
    }
    throw new SheafError('conflict', `${from} is now ${leadsTo}. Use that name.`);
  }
  const into = way === 'merge' ? taken : name;
  const unknown = (way === 'merge' ? [from, into] : [from]).find((project) => !listed.includes(project));
  if (unknown !== undefined) {
    throw noSuchProject(unknown);
  }
  if (into === from) throw new SheafError('invalid', `${from} and ${name} are one project. Name another.`);
  if (way === 'rename' && (listed.includes(name) || ![name, from].includes(taken))) {
    throw new SheafError(
      'conflict',
      `${name} already names a project. Choose another name, or join the two with \`sheaf project merge\`.`,
    );
  }
  // With Postgres down this throws, before the name has left the memory behind.
  await holdsMemory(reach);
  const target = projectObject(env, space, into);
  const moving = await projectObject(env, space, from).settings();
  const joined = way === 'rename' ? moving : joinSettings(moving, await target.settings());
  await changeSettings({ env, space, project: into }, joined);
  await forward(reach, into);
  return { done: await moveStores(reach, into), project: into };
}

/** Whether a project can give up its name with nothing lost, and with no token opening more than it did. */
async function isVacant(reach: Reach, listed: string[]): Promise<boolean> {
  const { env, space, project } = reach;
  const { aliases } = await spaceObject(env, space).namesOf(project);
  const tokens = await keyringObject(env).tokens();
  const granted = tokens.flatMap((token) => (token.space === space && token.projects) || []);
  if ([project, ...aliases].some((name) => granted.includes(name))) return false;
  return !listed.includes(project) || !(await holdsMemory(reach));
}

/**
 * Joins a checkout's project with the one that its new remote names, so that a clone of that remote finds the
 * same memory. Two that both hold memory, or of which one stores source, stay apart until an admin merges them.
 */
export async function joinRemote(reach: Reach, remote: string): Promise<void> {
  const space = spaceObject(reach.env, reach.space);
  const [[own = '', other = ''], listed] = await Promise.all([
    space.resolve([reach.project, remote]),
    space.projects(),
  ]);
  if (own === other) return;
  if (listed.includes(own) && listed.includes(other)) {
    const settings = await Promise.all(
      [own, other].map((project) => projectObject(reach.env, reach.space, project).settings()),
    );
    // Joining would erase one's stored source, or start to upload that of the other.
    if (settings.some(({ storeSource }) => storeSource)) return;
  }
  const ways: [from: string, into: string][] = [
    [other, own],
    [own, other],
  ];
  // A server that has never heard of the checkout's project goes by the remote's name.
  for (const [from, into] of listed.includes(own) ? ways : ways.reverse()) {
    const moving = { ...reach, project: from };
    // A name that somebody chose is an admin's to give up.
    if (!isDerivedName(from) || !(await isVacant(moving, listed))) continue;
    await forward(moving, into);
    for (let done = !listed.includes(from); !done; ) done = await moveStores(moving, into);
    return;
  }
}
