import { termsOf } from '../core/terms';

/** What people say to steer an agent. Every repo holds such words, so they show nothing about which code is meant. */
const STEERING = new Set(
  termsOf(
    `above actually add again ahead all already also alright another answer anything approach back before better
     both branch break bug build change check clean code comment commit continue correct default diff different do
     don done edit else error everything explain fail file fine finish first fix following function get give go good
     got great hello help here hi idea implement instead issue just keep know last later let like line ll look main
     make maybe mean merge message more much need never new next nice no not now ok okay one only open option other
     output perfect plan please pr previous problem proceed project pull push put question re read really rebase
     remove repo request rest retry revert review right run same say second see show something sorry sound start
     step still stop summarise summarize summary sure take tell test thank thing think third time too try undo up
     update use ve very wait want way well word work write wrong yeah yes yet`,
  ),
);

/** A prompt's subject is stated by then. What follows is a log or a paste. */
const OPENING = 600;
const LEAST_TERMS = 2;
const AMPLE_TERMS = 5;
/** `/compact` is for the host, and `/api/items` is a route. */
const HOST_COMMAND = /^\/[\w:-]+(\s|$)/;
const WRITTEN_AS_CODE = /`\w+`|\w\(\)/;

/** The terms by which a prompt says what it is about. None when it only steers the work. */
export function subjectOf(prompt: string): string[] {
  const terms = new Set(termsOf(prompt.replace(HOST_COMMAND, '').slice(0, OPENING)));
  const telling = [...terms].filter((term) => !STEERING.has(term) && !/^(\d+|\w)$/.test(term));
  return telling.length >= LEAST_TERMS || WRITTEN_AS_CODE.test(prompt.slice(0, OPENING)) ? telling : [];
}

/** Whether `text` speaks of a subject: it holds most of its terms, or many. */
export function speaksOf(text: string, subject: string[]): boolean {
  const held = new Set(termsOf(text));
  const needed = Math.min(Math.floor(subject.length / 2) + 1, AMPLE_TERMS);
  return subject.filter((term) => held.has(term)).length >= needed;
}
