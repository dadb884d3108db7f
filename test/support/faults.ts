import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type NetConnectOpts, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { expect, vi } from 'vitest';
import { scratchFolder } from './folders';
import type { installation } from './sheaf';

type Sheaf = ReturnType<typeof installation>;

export const patiently = { timeout: 120_000, interval: 500 };

/** A wire to `target` that a test can cut. `onData` sees the bytes before they are passed on. */
export async function wire(target: NetConnectOpts) {
  const sockets = new Set<Socket>();
  const self = {
    port: 0,
    isDown: false,
    onData: (_text: string): void => {},
    cut: () => sockets.forEach((socket) => void socket.destroy()),
    close: () => void server.close() || self.cut(),
  };
  const server = createServer((outer) => {
    if (self.isDown) return outer.destroy();
    const inner = connect(target);
    for (const [from, to] of [
      [outer, inner],
      [inner, outer],
    ] as [Socket, Socket][]) {
      sockets.add(from);
      from.on('error', () => {}).on('close', () => sockets.delete(from) && to.destroy());
      from.on('data', (bytes) => self.onData(bytes.toString('latin1'))).pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  self.port = (server.address() as AddressInfo).port;
  return self;
}

/** A new database in the Postgres that `.ci/with-postgres` starts, reached over a wire. */
export async function wiredDatabase(name: string) {
  const url = new URL(process.env.TEST_POSTGRES_URL as string);
  const query = async (database: string, text: string) => {
    const client = new pg.Client(Object.assign(new URL(url), { pathname: database }).href);
    await client.connect();
    return (await client.query(text).finally(() => client.end())).rows;
  };
  await query(url.pathname, `CREATE DATABASE ${name}`);
  const [folder, port] = [url.searchParams.get('host'), Number(url.port || 5432)];
  const line = await wire(folder ? { path: `${folder}/.s.PGSQL.${port}` } : { host: url.hostname, port });
  return {
    line,
    url: `postgresql://${url.username}:${url.password}@127.0.0.1:${line.port}/${name}`,
    query: (text: string) => query(`/${name}`, text),
  };
}

/** Starts the server, and returns what ends it with `kill -9`. */
export async function startKillable(sheaf: Sheaf): Promise<() => void> {
  await sheaf.json(['token', 'list']);
  const { server } = await sheaf.json(['status'], { cwd: scratchFolder() });
  sheaf.url = server.url;
  let isAlive = true;
  return () => {
    if (isAlive) process.kill(server.pid, 'SIGKILL');
    isAlive = false;
  };
}

/** Writes notes and turns to a project, and keeps count of which were acknowledged. */
export function writer(sheaf: Sheaf, project: string) {
  const sent: { text: string; send(): Promise<boolean> }[] = [];
  const acknowledged = new Set<string>();

  function write(text: string, path: string, body: object, session: string): Promise<boolean> {
    const send = async () => {
      const options = { body, headers: { 'x-sheaf-session': session } };
      const response = await sheaf.fetch(`/api/projects/${project}/${path}`, options).catch(() => undefined);
      await response?.text().catch(() => {});
      if (response?.ok) acknowledged.add(text);
      else await sleep(50);
      return Boolean(response?.ok);
    };
    sent.push({ text, send });
    return send();
  }

  async function stored(): Promise<string[]> {
    const { stdout } = await sheaf.run(['export', 'memory', '--project', project]);
    const records = stdout.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
    return records.filter(({ kind }) => kind === 'note' || kind === 'passage').map(({ text }) => text);
  }

  return {
    acknowledged,
    note(session = 'notes') {
      const text = `Note ${sent.length} is about item${sent.length}.`;
      return write(text, 'tools/save_context', { text }, session);
    },
    turn(session = 'turns') {
      const content = `Turn ${sent.length} is about item${sent.length}.`;
      return write(content, 'transcripts?wait=false', { role: 'user', content }, session);
    },

    /** Every acknowledged write is there. Sent again, as clients in doubt do, every write is there once. */
    async expectNoneLostOrDoubled() {
      expect(acknowledged.size).toBeGreaterThan(0);
      const count = `${acknowledged.size} of ${sent.length} writes acknowledged`;
      const untilNoneIsLost = () =>
        vi.waitFor(async () => {
          const texts = new Set(await stored());
          expect([...acknowledged].filter((text) => !texts.has(text))).toEqual([]);
        }, patiently);
      await untilNoneIsLost();
      for (const { send } of sent) expect(await send()).toBe(true);
      await untilNoneIsLost();
      expect((await stored()).sort()).toEqual(sent.map(({ text }) => text).sort());
      console.log(`${project}: ${count}, none lost, none doubled`);
    },
  };
}

/** A process that has ended, and that nobody has reaped, does not count. */
export function isAlive(pid: number | string): boolean {
  const { stdout } = spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' });
  return /^\s*[^\sZ]/.test(stdout);
}
