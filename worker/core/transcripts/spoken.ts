import { textsOf } from './format';

/** Wraps what Sheaf recalls, so that it is known as a record and never stored again. */
export const MEMORY_TAG = 'sheaf-memory';

const SCAFFOLDING_TAGS = [
  MEMORY_TAG,
  'command-name',
  'command-message',
  'command-args',
  'local-command-stdout',
  'local-command-caveat',
  'system-reminder',
  'task-notification',
];
const SCAFFOLDING = new RegExp(`<(${SCAFFOLDING_TAGS.join('|')})\\b[^>]*>[\\s\\S]*?</\\1>`, 'g');

/** What was said in a message's content, without what the host or Sheaf put there. */
export function spokenText(content: unknown): string {
  return textsOf(content)
    .map((text) => text.replace(SCAFFOLDING, '').trim())
    .filter(Boolean)
    .join('\n\n');
}
