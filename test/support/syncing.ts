import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI } from './sheaf';

/** Runs `sheaf sync --watch` as a child of the test, and resolves once it is linked. */
export async function watching(sheaf: { env: NodeJS.ProcessEnv }, folder: string, ...flags: string[]) {
  const child = spawn(process.execPath, [CLI, 'sync', folder, '--watch', '--json', ...flags], {
    env: sheaf.env,
  });
  const reports: { project: string; changed: string[] }[] = [];
  let pending = '';
  let log = '';
  child.stdout.on('data', (chunk) => {
    const lines = (pending + chunk).split('\n');
    pending = lines.pop() ?? '';
    reports.push(...lines.map((line) => JSON.parse(line)));
  });
  const exited = once(child, 'exit');
  await new Promise((resolve, reject) => {
    const check = () => log.includes('Watching') && reports.length > 0 && resolve(null);
    child.stdout.on('data', check);
    child.stderr.on('data', (chunk) => {
      log += chunk;
      check();
    });
    exited.then(() => reject(new Error(`The link ended: ${log}`)));
  });
  return {
    child,
    reports,
    exited,
    project: reports[0]?.project,
    stop: () => child.kill('SIGKILL') && exited,
  };
}

/** The first reply that came over the link. On a starved machine a link can be too slow to be heard. */
export async function overLink(ask: () => Promise<string>): Promise<string> {
  for (let tries = 0; tries < 20; tries += 1) {
    const reply = await ask();
    if (!reply.includes('No link')) return reply;
  }
  throw new Error('The link never answered.');
}
