import { type ChildProcess, spawn } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { readdirSync, readFileSync } from 'node:fs';
import { Miniflare, type Request, Response } from 'miniflare';
import { parse } from 'smol-toml';
import { packageFile } from '../package-files';

// The only file that knows miniflare, whose next major version takes other options.

/** Stands where a Cloudflare service or an outside one would: takes a request's body, and answers in JSON. */
export type Service = (body: string) => Promise<{ status: number; json: unknown }>;

export interface WorkerOptions {
  host: string;
  port: number;
  /** Where the Durable Objects are kept. */
  folder: string;
  variables: Record<string, string>;
  services: Record<string, Service>;
  /** Called if workerd dies by itself. */
  onCrash(): void;
}

export interface RunningWorker {
  port: number;
  stop(): Promise<void>;
}

interface WranglerConfig {
  name: string;
  compatibility_date: string;
  compatibility_flags: string[];
  durable_objects: { bindings: { name: string; class_name: string }[] };
}

/**
 * Ends workerd when this process is killed outright, or it would hold the port and the data. The shell
 * waits on a pipe that closes with us. On Windows the job object does the same.
 */
function tieToThisProcess(workerd: ChildProcess): void {
  if (process.platform === 'win32') return;
  const guard = spawn('/bin/sh', ['-c', 'read line; kill -9 "$0"', String(workerd.pid)], {
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  workerd.once('exit', () => guard.kill('SIGKILL'));
}

function bindingOf(service: Service): (request: Request) => Promise<Response> {
  return async (request) => {
    const { status, json } = await service(await request.text());
    return Response.json(json, { status });
  };
}

/** Runs the bundle that `wrangler deploy` ships, as wrangler.toml describes it. */
export async function runWorker({
  host,
  port,
  folder,
  variables,
  services,
  onCrash,
}: WorkerOptions): Promise<RunningWorker> {
  let serving = false;
  subscribe('child_process', (message) => {
    const child = (message as { process: ChildProcess }).process;
    child.once('spawn', () => {
      if (!/workerd(\.exe)?$/.test(child.spawnfile)) return;
      tieToThisProcess(child);
      child.once('exit', () => serving && onCrash());
    });
  });

  const config = parse(readFileSync(packageFile('wrangler.toml'), 'utf8')) as unknown as WranglerConfig;
  const bundle = packageFile('dist/worker');
  const texts = readdirSync(bundle).filter((name) => name !== 'index.js');
  const miniflare = new Miniflare({
    name: config.name,
    host,
    port,
    cf: false,
    compatibilityDate: config.compatibility_date,
    compatibilityFlags: config.compatibility_flags,
    modulesRoot: bundle,
    modules: [
      { type: 'ESModule', path: packageFile('dist/worker/index.js') },
      ...texts.map((name) => ({ type: 'Text' as const, path: packageFile('dist/worker', name) })),
    ],
    durableObjects: Object.fromEntries(
      config.durable_objects.bindings.map(({ name, class_name }) => [
        name,
        { className: class_name, useSQLite: true },
      ]),
    ),
    defaultPersistRoot: folder,
    bindings: variables,
    serviceBindings: Object.fromEntries(
      Object.entries(services).map(([name, service]) => [name, bindingOf(service)]),
    ),
  });
  // Miniflare's handlers exit at once, before the database has closed.
  for (const signal of ['SIGINT', 'SIGTERM']) process.removeAllListeners(signal);

  const url = await miniflare.ready;
  serving = true;
  return {
    port: Number(url.port),
    stop() {
      serving = false;
      return miniflare.dispose();
    },
  };
}
