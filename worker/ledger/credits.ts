import { waitUntil } from 'cloudflare:workers';
import { countTokens } from '../core/budget';
import type { Source } from '../core/ledger';
import type { Briefing } from '../core/sessions';
import type { Recalled } from '../memory/recall/recall';
import { memoriesById } from '../memory/store/read';
import type { Reach } from '../platform/postgres';
import type { Entry } from '../project/book';
import { enter } from './entries';
import { weighSources } from './sources';

/** What one tool call's reply stands for, gathered as the tool asks the codebase and the memory. */
export class Credits {
  readonly #reach: Reach;
  readonly #files: Source[] = [];
  readonly #remembered: Source[] = [];
  #recalled = '';

  constructor(reach: Reach) {
    this.#reach = reach;
  }

  files(files: Source[]): void {
    this.#files.push(...files);
  }

  async recalled(recalled: Recalled): Promise<Recalled> {
    this.#recalled += recalled.text;
    this.#remembered.push(...(await weighSources(this.#reach, recalled.memories)));
    return recalled;
  }

  async briefed(briefing: Briefing): Promise<Briefing> {
    if (!briefing.text) return briefing;
    // Without its memories, a briefing only costs.
    const memories = await memoriesById(this.#reach, briefing.memories).catch(() => []);
    await this.recalled({ text: briefing.text, memories });
    return briefing;
  }

  /** Enters the reply in the ledger, without making the caller wait. A file that it left out earns nothing. */
  settle(reply: string, isAboutCode: boolean): void {
    const total = countTokens(reply);
    const remembered = Math.min(countTokens(this.#recalled), total);
    const shown = this.#files.filter(({ key }) => reply.includes(key));
    const entries: Entry[] = [];
    const isCode = isAboutCode && (remembered === 0 || shown.length > 0);
    if (isCode) entries.push({ line: 'code', requests: 1, actual: total - remembered, sources: shown });
    if (remembered > 0) {
      entries.push({
        line: 'memory',
        requests: 1,
        actual: isCode ? remembered : total,
        sources: this.#remembered,
      });
    }
    waitUntil(enter(this.#reach, entries));
  }
}
