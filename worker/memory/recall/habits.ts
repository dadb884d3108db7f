import { clip } from '../../core/budget';
import type { Memory } from '../../core/memory';
import { typedIn } from '../../core/transcripts/meant';
import type { Reach } from '../../platform/postgres';
import { countShared, termSetOf } from '../overlap';
import { commandIn } from '../search/traits';
import { latestPassages } from '../store/turns';
import { workingCommands } from '../summaries/commands';
import { RULING } from '../summaries/cues';
import { sentencesOf } from '../summaries/sentences';

const MOST_PASSAGES = 500;
const MOST_OF_EACH = 5;
const LONGEST_RULE_TOKENS = 40;

const LASTING =
  /\b(?:never|always|from now on|in (?:the )?future|going forward|every time|prefer|use|using|stop \w+ing|remember)\b/i;
const FOR_THE_MOMENT = /\b(?:yet|for now|not now|this time|this one|never mind)\b|\?$/i;

/** A line of a briefing, and the passage that it is from. */
interface Habit {
  memory: Memory;
  text: string;
  remark: string;
}

function rulesIn({ text, details }: Memory): string[] {
  if (details.role !== 'user') return [];
  const said =
    details.act === 'refusal'
      ? [text]
      : sentencesOf(typedIn(text))
          .map((sentence) => sentence.text)
          .filter((sentence) => RULING.test(sentence));
  return said.filter((rule) => LASTING.test(rule) && !FOR_THE_MOMENT.test(rule));
}

/** The user's corrections, the latest first. A later one on the same subject takes an earlier one's place. */
function correctionsIn(latestFirst: Memory[]): Habit[] {
  const subjects: Set<string>[] = [];
  const corrections: Habit[] = [];
  for (const memory of latestFirst) {
    for (const rule of rulesIn(memory)) {
      const subject = termSetOf(rule.replace(/^Refused .*?: /, '').replace(new RegExp(LASTING, 'gi'), ''));
      const isOvertaken = subjects.some(
        (later) => countShared(subject, later) > Math.min(subject.size, later.size) / 2,
      );
      if (isOvertaken || subject.size === 0) continue;
      subjects.push(subject);
      corrections.push({ memory, text: clip(rule, LONGEST_RULE_TOKENS), remark: 'standing' });
    }
    if (corrections.length >= MOST_OF_EACH) break;
  }
  return corrections;
}

function commandsIn(latestFirst: Memory[]): Habit[] {
  const runs = latestFirst.filter(commandIn);
  return workingCommands(runs.map(({ text }) => text).reverse())
    .slice(0, MOST_OF_EACH)
    .flatMap((line) => {
      const memory = runs.find(
        (run) => commandIn(run)?.line === line && commandIn(run)?.outcome !== 'failed',
      );
      return memory ? { memory, text: `\`${line}\``, remark: 'runs here' } : [];
    });
}

/** The caller's standing corrections and working commands over these sessions, by turns. */
export async function findHabits(reach: Reach, sessions: string[]): Promise<Habit[]> {
  const passages = await latestPassages(reach, sessions, MOST_PASSAGES, { isDeliberate: true });
  const lists = [correctionsIn(passages), commandsIn(passages)];
  return Array.from({ length: MOST_OF_EACH }, (_, place) =>
    lists.flatMap((list) => list[place] ?? []),
  ).flat();
}
