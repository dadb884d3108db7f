import { parseArgs } from 'node:util';
import { messageOf, SheafError } from '../../worker/core/errors';
import { findCheckout } from '../checkout/checkout';
import { setGitEnvironment } from '../checkout/git';
import { DEBOUNCE_MS, Syncer } from '../checkout/sync';
import { withDiskExplained } from '../home/disk';
import { keepLogShort } from '../home/home';
import { takeLock } from '../home/lock';
import { refuseIfOff } from '../home/off';
import { ParsePool } from '../parse/pool';
import { findServerIfUp, usesRemote } from '../servers';
import { hostLockName, readOrder } from '../servers/link-host';
import { reportStartup, type Startup } from '../servers/spawn';
import { placeCheckout } from '../workspace';
import { CheckoutLink } from '.';

/** How long a new host waits to be asked for its first link. */
const UNASKED_MS = 30_000;
const FLAGS = {
  watch: { type: 'boolean' },
  project: { type: 'string' },
  'allow-edit': { type: 'boolean' },
} as const;

function log(subject: string, text: string): void {
  console.error(`${new Date().toISOString()} ${subject}: ${text}`);
}

/** Holds any number of checkouts' links, each under a lock of its own, with one pool of parsers. */
class LinkHost {
  readonly #pool = new ParsePool();
  /** By lock, from when a link is asked for until it ends. */
  readonly #links = new Map<string, Promise<Startup>>();
  /** Those who ask for a link that fails are told why before the host ends. */
  #askers = 0;

  async answer(lock: string, reply: (outcome: Startup) => Promise<void>): Promise<void> {
    this.#askers += 1;
    const opening =
      this.#links.get(lock) ??
      this.#open(lock).catch((error: unknown): Startup => {
        this.#links.delete(lock);
        log(lock, messageOf(error));
        return { error: messageOf(withDiskExplained(error)) };
      });
    this.#links.set(lock, opening);
    await reply(await opening);
    this.#askers -= 1;
    this.endIfEmpty();
  }

  endIfEmpty(): void {
    if (this.#links.size + this.#askers === 0) process.exit();
  }

  async #open(lock: string): Promise<Startup> {
    const order = /^link-\w+$/.test(lock) ? readOrder(lock) : undefined;
    if (!order)
      throw new SheafError('not_found', 'That link was never opened. Run `sheaf up` in its folder.');
    const [, root, ...flags] = order.args;
    const { values } = parseArgs({ args: flags, options: FLAGS });
    refuseIfOff(root);
    setGitEnvironment(root, order.git);
    const found = await findCheckout(root, values.project);
    const server = await findServerIfUp(root, order.settings);
    if (!server) throw new SheafError('unavailable', 'The local server is not running. Run `sheaf up`.');
    const { checkout, project } = await placeCheckout(found, server);
    await new CheckoutLink(checkout, new Syncer(checkout, project, this.#pool), {
      debounceMs: DEBOUNCE_MS,
      allowEdit: Boolean(values['allow-edit']),
      isRemote: usesRemote(checkout, order.settings),
      onSync() {},
      onError: (message) => log(root, message),
      onEnd: () => {
        log(root, 'The link is closed.');
        this.#links.delete(lock);
        this.endIfEmpty();
      },
    }).open();
    log(root, 'The link is open.');
    return { ready: true };
  }
}

/** Makes this process the host, until its last link ends. */
export async function runHost(): Promise<void> {
  const host = new LinkHost();
  // A fault in one checkout's work must not end the others' links.
  process.on('uncaughtException', (error) => log('sheaf', error.stack ?? messageOf(error)));
  process.stderr.on('error', () => {});
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit());
  const other = await takeLock(
    hostLockName(),
    { pid: process.pid },
    { onRequest: (lock, reply) => host.answer(lock, reply) },
  );
  await reportStartup({ ready: true });
  if (other) process.exit();
  keepLogShort(hostLockName());
  setTimeout(() => host.endIfEmpty(), UNASKED_MS);
}
