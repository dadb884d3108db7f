import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../worker/core/errors';
import { exchange } from '../../client/exchange';
import { logFault } from '../log';
import { urlOf } from '../port';
import { type Launch, launchWorkerd, type Workerd } from './process';

const PULSE_MS = 2000;
/** Counted in pulses and not by the clock, so that a laptop's sleep is no freeze. */
const FROZEN_PULSES = 2;
/** workerd has one thread, so a long query is silent too. It differs in using the CPU, and gets longer. */
const SPINNING_PULSES = 45;
const MOST_RESTARTS = 5;
const RESTARTS_WINDOW_MS = 5 * 60_000;
const PAUSE_MS = 250;

interface SupervisorEvents {
  /** Whether workerd listens now. */
  onChange(isUp: boolean): void;
  onGiveUp(reason: string): void;
}

/** How long a process's main thread has run. Nothing where the system doesn't say. */
function readRunTime(pid: number): string | undefined {
  try {
    return readFileSync(`/proc/${pid}/task/${pid}/stat`, 'utf8').split(' ').slice(13, 15).join();
  } catch {
    return undefined;
  }
}

/** Keeps workerd running on one port: it is started again when it dies, and killed when it freezes. */
export class Supervisor {
  readonly #launch: Launch;
  readonly #events: SupervisorEvents;
  #workerd: Workerd;
  #restarts: number[] = [];
  #isStopped = false;

  static async start(launch: Launch, events: SupervisorEvents): Promise<Supervisor> {
    return new Supervisor(await launchWorkerd(launch), launch, events);
  }

  private constructor(workerd: Workerd, launch: Launch, events: SupervisorEvents) {
    this.#workerd = workerd;
    this.#launch = { ...launch, port: workerd.port };
    this.#events = events;
    this.#watch();
  }

  get url(): string {
    return urlOf(this.#launch.host, this.#launch.port);
  }

  async stop(): Promise<void> {
    this.#isStopped = true;
    await this.#workerd.kill();
  }

  #watch(): void {
    const { pid, ended, kill } = this.#workerd;
    let cause = 'it ended';
    let runTime: string | undefined;
    let silent = 0;
    let still = 0;
    const timer = setInterval(() => {
      if (silent === 0) {
        const answered = (): void => {
          silent = 0;
        };
        exchange(`${this.url}/healthz`, { method: 'GET', headers: {} }).then(answered, answered);
      }
      const now = silent > 0 ? readRunTime(pid) : undefined;
      still = now !== undefined && now === runTime ? still + 1 : 0;
      runTime = now;
      silent += 1;
      if (still < FROZEN_PULSES && silent <= SPINNING_PULSES) return;
      cause = 'it froze';
      kill();
    }, PULSE_MS);
    ended.then(() => {
      clearInterval(timer);
      return this.#restart(cause);
    });
  }

  async #restart(cause: string): Promise<void> {
    if (this.#isStopped) return;
    this.#events.onChange(false);
    this.#restarts = this.#restarts.filter((time) => Date.now() - time < RESTARTS_WINDOW_MS);
    if (this.#restarts.length >= MOST_RESTARTS) {
      return this.#events.onGiveUp(
        `workerd was restarted ${MOST_RESTARTS} times in five minutes, and ${cause}.`,
      );
    }
    logFault('workerd', `It is started again, since ${cause}.`);
    await sleep(PAUSE_MS * this.#restarts.length ** 2);
    this.#restarts.push(Date.now());
    try {
      this.#workerd = await launchWorkerd(this.#launch);
    } catch (error) {
      return this.#restart(messageOf(error));
    }
    if (this.#isStopped) return this.stop();
    this.#events.onChange(true);
    this.#watch();
  }
}
