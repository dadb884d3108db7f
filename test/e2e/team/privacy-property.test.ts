import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { actor, tokenFor } from '../../support/people';
import { installation } from '../../support/sheaf';

const sheaf = installation();
const CAST = [['ana'], ['ben'], ['cleo'], ['ben', 'ann'], ['ben', 'bo'], ['cleo', 'ann']];
const WORD = /word\d+x/g;
const wordsIn = (value) => JSON.stringify(value).match(WORD) ?? [];
let project;
let people;
let serial = 0;

beforeAll(async () => {
  await sheaf.up();
  const tokens = {};
  for (const person of ['ana', 'ben', 'cleo']) {
    tokens[person] = await tokenFor(sheaf, { person, role: person === 'ana' ? 'admin' : 'member' });
  }
  people = CAST.map(([person, user]) => ({
    person,
    user,
    ...actor(sheaf, () => project, tokens[person], user),
  }));
});
afterAll(() => sheaf.stop());

/** What the test knows: each text has a word of its own, so any reply can be traced to who wrote it. */
class World {
  origins = new Map();
  forgotten = new Set();
  exports = [];
  isShared = false;

  write(who, isNote) {
    const word = `word${++serial}x`;
    this.origins.set(word, { who, isNote });
    return `We decided that the parcel goes to ${word}.`;
  }

  mayRead(who, word) {
    const origin = this.origins.get(word);
    if (origin.who === who) return true;
    return !origin.who.user && (origin.isNote || (this.isShared && !who.user));
  }

  check(who, reply) {
    const wrong = wordsIn(reply).filter((word) => this.forgotten.has(word) || !this.mayRead(who, word));
    expect(wrong, `given to ${who.person} ${who.user ?? ''}`).toEqual([]);
  }

  async forget(who, which, isMeant) {
    this.check(
      which.user
        ? (people.find(({ person, user }) => person === who.person && user === which.user) ?? who)
        : who,
      await who.forget(which),
    );
    for (const [word, origin] of this.origins) if (isMeant(word, origin)) this.forgotten.add(word);
  }
}

const pick = (list, choice) => list[choice % list.length];

const ACTIONS = {
  save: (world, who, choice) => who.save(world.write(who, true), { pin: choice % 4 === 0 }),
  talk: (world, who, choice) => who.talk(`s${choice % 2}`, world.write(who, false), world.write(who, false)),
  async replace(world, who, choice) {
    const old = pick(await who.list('kind=note&history=true'), choice);
    return old && who.save(world.write(who, true), { replaces: [old.id] });
  },
  async mend(_, who, choice) {
    const old = pick(await who.list('kind=summary'), choice);
    return old && who.save(`${old.text} Checked.`, { replaces: [old.id] });
  },
  async restore(_, who, choice) {
    const old = pick(
      (await who.list('history=true')).filter(({ supersededBy }) => supersededBy),
      choice,
    );
    return old && who.restore(old.id);
  },
  forgetText(world, who, choice) {
    const match = pick([...world.origins.keys()], choice) ?? 'nothing';
    const everyone = who.person === 'ana' && choice % 2 === 0;
    return world.forget(
      who,
      { match, everyone },
      (word, origin) => word === match && (everyone || origin.who === who),
    );
  },
  async forgetId(world, who, choice) {
    const old = pick(
      (await who.list('history=true')).filter(({ kind }) => kind !== 'summary'),
      choice,
    );
    return old && world.forget(who, { ids: [old.id] }, (word) => old.text.includes(word));
  },
  forgetUser: (world, who) =>
    world.forget(
      who,
      { user: 'ann' },
      (_, { who: { person, user } }) => user === 'ann' && ['ana', person].includes(who.person),
    ),
  forgetAuthor: (world, who) =>
    world.forget(who, { author: 'cleo' }, (_, origin) => origin.who.person === 'cleo'),
  async share(world) {
    world.isShared = !world.isShared;
    await sheaf.fetch(`/api/projects/${project}/settings`, {
      method: 'PATCH',
      body: { sharePassages: world.isShared },
    });
  },
  async exportAll(world) {
    const records = [];
    for (let cursor = ''; cursor !== undefined; ) {
      const path = `/api/spaces/default/projects/${project}/export?cursor=${encodeURIComponent(cursor)}`;
      const page = await (await sheaf.fetch(path)).json();
      records.push(...page.records.filter(({ type }) => type !== 'project'));
      cursor = page.next;
    }
    expect(wordsIn(records).filter((word) => world.forgotten.has(word))).toEqual([]);
    world.exports.push(records);
  },
  async importOlder(world, _, choice) {
    await people[0].api('/import', { records: pick(world.exports, choice) ?? [] });
  },
  /** Moves to a new project, by an older export and then the newest. */
  async restoreElsewhere(world, _, choice) {
    await ACTIONS.exportAll(world);
    project += 'r';
    world.isShared = false;
    for (const records of [pick(world.exports, choice), world.exports.at(-1)])
      await people[0].api('/import', { records });
  },
};

const step = fc.tuple(
  fc.constantFrom('save', 'talk', 'talk', 'replace', 'exportAll', ...Object.keys(ACTIONS)),
  fc.nat(CAST.length - 1),
  fc.nat(99),
);

test('nobody is given words that are neither theirs nor shared, or that were forgotten', async () => {
  let wordsSeen = 0;
  let wordsForgotten = 0;
  const property = fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 30 }), async (steps) => {
    project = `project-${++serial}`;
    const world = new World();
    for (const [action, place, choice] of steps) {
      const who = people[place];
      const reply = await Promise.resolve(ACTIONS[action](world, who, choice)).catch((error) => {
        if (!['forbidden', 'conflict'].includes(error.type)) throw error;
        return error.message;
      });
      const reader = pick(people, choice);
      world.check(who, reply ?? '');
      world.check(reader, await reader.list('history=true'));
    }
    for (const who of people) {
      const given = await Promise.all([
        who.list('history=true'),
        who.recall('Where does the parcel go?'),
        who.api('/briefing'),
        who.api('/sessions'),
      ]);
      world.check(who, given);
      wordsSeen += wordsIn(given).length;
    }
    await ACTIONS.exportAll(world);
    wordsForgotten += world.forgotten.size;
  });
  await fc.assert(property, { seed: 13, numRuns: Number(process.env.TEST_RUNS ?? 4), endOnFailure: true });
  expect(Math.min(wordsSeen, wordsForgotten)).toBeGreaterThan(0);
}, 300_000);
