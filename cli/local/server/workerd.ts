import { type ChildProcess, spawn } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { readdirSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import type { Readable } from 'node:stream';
import { Miniflare } from 'miniflare';
import { parse } from 'smol-toml';
import { packageFile } from '../../system/package-files';
import { openServices, type Service } from './services';

// The only file that knows miniflare, whose next major version takes other options.

export interface WorkerOptions {
  /** On 127.0.0.1. */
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

/**
 * Miniflare keeps a port for workerd to call back on, which asks for no token and can read files and start
 * programs. Nothing of ours uses it, so every connection to it is dropped.
 */
function sealControlPort(workerd: ChildProcess): void {
  const port = Number(/^--external-addr=loopback=.*:(\d+)$/m.exec(workerd.spawnargs.join('\n'))?.[1]);
  subscribe('net.server.socket', (message) => {
    const { socket } = message as { socket: Socket };
    if (socket.localPort === port) socket.destroy();
  });
}

/** The Worker's log lines go to stderr as they are. Miniflare would colour some and print others on stdout. */
function passOnLogs(stdout: Readable, stderr: Readable): void {
  for (const stream of [stdout, stderr]) stream.pipe(process.stderr, { end: false });
}

/** Runs the bundle that `wrangler deploy` ships, as wrangler.toml describes it. */
export async function runWorker({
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
      sealControlPort(child);
      child.once('exit', () => serving && onCrash());
    });
  });

  const config = parse(readFileSync(packageFile('wrangler.toml'), 'utf8')) as unknown as WranglerConfig;
  const bundle = packageFile('dist/worker');
  const texts = readdirSync(bundle).filter((name) => name !== 'index.js');
  const door = await openServices(services);
  const miniflare = new Miniflare({
    name: config.name,
    host: '127.0.0.1',
    port,
    cf: false,
    inspectorPort: Number(process.env.SHEAF_INSPECTOR_PORT) || undefined,
    handleRuntimeStdio: passOnLogs,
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
      Object.keys(services).map((name) => [
        name,
        { external: { address: door.address, http: { injectRequestHeaders: door.headersFor(name) } } },
      ]),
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
      return miniflare.dispose().finally(door.close);
    },
  };
}
