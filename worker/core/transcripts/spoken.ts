import { textsOf } from './format';

/** Wraps what Sheaf recalls, so that it is known as a record and never stored again. */
export const MEMORY_TAG = 'sheaf-memory';

const SCAFFOLDING_TAGS = [
  'sheaf-[a-z]{1,20}',
  // Claude Code
  'command-(?:name|message|args)',
  'local-command-(?:stdout|stderr|caveat)',
  'bash-(?:input|stdout|stderr)',
  'ide_(?:opened_file|selection|diagnostics)',
  'system-reminder',
  'task-notification',
  'teammate-message',
  'user-prompt-submit-hook',
  'persisted-output',
  // Codex
  'environment_context',
  'user_(?:instructions|shell_command|action)',
  'turn_aborted',
  'subagent_notification',
  // Cursor
  'attached_files',
  'additional_data',
  'user_info',
  'open_and_recently_viewed_files',
  'system_reminder',
  // Models that think aloud in their text
  'think(?:ing)?',
];
const OPENING_TAG = new RegExp(`<(${SCAFFOLDING_TAGS.join('|')})(?=[\\s>])`, 'g');

/** How the blocks begin that a host writes in the user's name with no tag around them. */
const HOST_BLOCK =
  /^(?:\[Request interrupted by user|# AGENTS\.md instructions(?: for |\n)|Caveat: The messages below were generated|This session is being continued from a previous conversation|Another language model started to solve this problem|Base directory for this skill: )/;

function withoutScaffolding(text: string): string {
  // Searching again for a closing tag that is not there would take quadratic time.
  const unclosed = new Set<string>();
  let kept = '';
  let from = 0;
  for (const { 1: tag = '', index } of text.matchAll(OPENING_TAG)) {
    if (index < from || unclosed.has(tag)) continue;
    const closing = text.indexOf(`</${tag}>`, index);
    if (closing < 0) {
      // Hosts cut long injections short.
      if (tag.startsWith('sheaf-') && (index === 0 || text[index - 1] === '\n'))
        return kept + text.slice(from, index);
      unclosed.add(tag);
      continue;
    }
    kept += text.slice(from, index);
    from = closing + `</${tag}>`.length;
  }
  return kept + text.slice(from);
}

/** What was said in a message's content, without what the host or Sheaf put there. */
export function spokenText(content: unknown): string {
  return textsOf(content)
    .map((text) =>
      withoutScaffolding(text)
        .replace(/<\/?user_query>/g, '')
        .replaceAll('\r\n', '\n')
        .trim(),
    )
    .filter((text) => text && !HOST_BLOCK.test(text))
    .join('\n\n');
}
