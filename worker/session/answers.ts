/** Says that the last `count` turns of a recording are the model's answer to a proxied request. */
export interface Answering {
  /** A hash of the request, which is the same when it is sent again. */
  request: string;
  /** The key of the last turn in the history that the request went on from. */
  follows: string;
  count: number;
}

interface Answer {
  project: string;
  request: string;
  /** The key of its last turn. */
  key: string;
  ids: string[];
  isFollowed?: boolean;
}

/** The passages of the answer that stands, and those of the other answers to the same request. */
interface Choice {
  project: string;
  chosen: string[];
  rivals: string[];
}

const REMEMBERED_ANSWERS = 12;

/** Of several answers to one request the latest stands, until the thread goes on from another. */
export class Answers {
  readonly #kv: SyncKvStorage;

  constructor(kv: SyncKvStorage) {
    this.#kv = kv;
  }

  note(project: string, { request, follows }: Answering, given?: Pick<Answer, 'key' | 'ids'>): void {
    const answers = this.#kv.get<Answer[]>('answers') ?? [];
    const followed = answers.findLast((answer) => answer.key === follows && answer.request !== request);
    if (followed && !followed.isFollowed) {
      followed.isFollowed = true;
      this.#choose(followed, answers);
    }
    if (given) {
      const known = answers.find((answer) => answer.request === request && answer.key === given.key);
      const answer = known ?? { project, request, ...given };
      if (!known) answers.push(answer);
      this.#choose(answer, answers);
    }
    if (given || followed) this.#kv.put('answers', answers.slice(-REMEMBERED_ANSWERS));
  }

  /** The oldest choice that the store has not been told of. */
  get waiting(): Choice | undefined {
    return this.#choices()[0];
  }

  delivered(): void {
    this.#kv.put('choices', this.#choices().slice(1));
  }

  #choices(): Choice[] {
    return this.#kv.get<Choice[]>('choices') ?? [];
  }

  #choose({ project, request, key, ids }: Answer, answers: Answer[]): void {
    const rivals = answers
      .filter((other) => other.request === request && other.project === project)
      // A fork may go on from each of two answers.
      .filter((other) => other.key !== key && !other.isFollowed)
      .flatMap((other) => other.ids);
    if (rivals.length === 0 || ids.length === 0) return;
    this.#kv.put('choices', [...this.#choices(), { project, chosen: ids, rivals }]);
  }
}
