import { DurableObject } from 'cloudflare:workers';
import type { Inserted, InsertionPage } from '../../core/proxy';
import type { PinRow } from '../../core/transfer';
import type { Env } from '../../platform/env';
import { migrateObject } from '../../platform/object-schema';
import { moveProjectRows } from '../../platform/object-tables';
import { stringsOf } from '../formats/format';
import { PINS_SCHEMA, Pins } from './pins';
import { lastStep, repeatsOf, type Sighting } from './recognition';
import { type Scrubbing, scrub } from './scrub';
import type { Pin, Step, Traffic, VoidThinking } from './step';
import { HOLDERS_SCHEMA, STEPS_SCHEMA, Steps } from './steps';

const SCHEMA = [`${STEPS_SCHEMA}; ${PINS_SCHEMA}`, HOLDERS_SCHEMA];

/** One turn is sent in few modes and by few agents, so a retry's step is among the last. */
const MOST_RETRIED = 3;

/** What is known of the thread that a request belongs to. */
export interface Thread {
  /** The step of the latest earlier turn that has one. */
  last?: Step;
  retried: Step[];
  twin?: Step;
  isContested: boolean;
  /** The documents pinned to its session. */
  pins: Pin[];
  /** Whether some of those were pinned before there was a session, and go to the first that takes them. */
  hasWaitingPins: boolean;
}

/**
 * What the proxy added to conversations. It is found by the caller and the history, not by session, because a
 * fork keeps the history and changes the session. Nothing expires: a thread may be resumed at any time.
 */
export class Threads extends DurableObject<Env> {
  readonly #steps = new Steps(this.ctx.storage.sql);
  readonly #pins = new Pins(this.ctx.storage.sql);

  constructor(state: DurableObjectState, env: Env) {
    super(state, env);
    migrateObject(state.storage, SCHEMA);
  }

  find(sighting: Sighting): Thread {
    const last = lastStep(this.#steps, sighting);
    const { retried, twin, isContested } = repeatsOf(this.#steps, sighting, last);
    const { person, project, session = last?.session } = sighting;
    const waiting = this.#pins.of(person, project, undefined);
    return {
      last: last && this.#steps.load(last.id),
      retried: retried.slice(0, MOST_RETRIED).flatMap(({ id }) => this.#steps.load(id) ?? []),
      twin: twin && this.#steps.load(twin.id),
      isContested,
      pins: [...(session ? this.#pins.of(person, project, session) : []), ...waiting],
      hasWaitingPins: waiting.length > 0,
    };
  }

  /** The latest step of a thread that was stored under its person, before end users were told apart. */
  findUnclaimed(sighting: Sighting): Step | undefined {
    const last = lastStep(this.#steps, { ...sighting, isClaiming: true });
    return last && this.#steps.load(last.id);
  }

  /** Takes over such a step with all that it was given, and finds the thread again. */
  adopt(sighting: Sighting, step: Step): Thread {
    const id = crypto.randomUUID();
    const { marks } = sighting.earlier.find(({ history }) => history === step.history) ?? {};
    this.#steps.add(sighting.person, { ...step, id, parent: null, rewrites: true });
    this.#steps.answer(id, stringsOf(...Object.values(marks ?? {}), sighting.continues), undefined);
    return this.find(sighting);
  }

  voidThinking(id: string, thinking: VoidThinking): void {
    this.#steps.voidThinking(id, thinking);
  }

  scrub(project: string, scrubbing: Scrubbing): void {
    scrub(this.ctx.storage.sql, project, scrubbing);
  }

  add(person: string, step: Step, takesWaitingPins: boolean): void {
    this.#steps.add(person, step);
    if (takesWaitingPins) this.#pins.takeWaiting(person, step.project, step.session);
  }

  /** Records that a step got a whole answer, and the marks to know that answer by. */
  answer(id: string, marks: string[], traffic?: Traffic): void {
    this.#steps.answer(id, marks, traffic);
  }

  pin(person: string, project: string, session: string | undefined, pin: Pin): void {
    this.#pins.add(person, project, session, pin);
  }

  inserted(person: string, project: string, session: string, page: InsertionPage): Inserted[] {
    return this.#steps.inserted(person, project, session, page);
  }

  pinPage(project: string, offset: number, limit: number): PinRow[] {
    return this.#pins.page(project, offset, limit);
  }

  restorePins(project: string, pins: PinRow[]): void {
    this.#pins.restore(project, pins);
  }

  moveProject(from: string, into: string): void {
    moveProjectRows(this.ctx.storage.sql, from, into);
  }

  deleteProject(project: string): void {
    this.#steps.deleteProject(project);
    this.#pins.deleteProject(project);
  }
}
