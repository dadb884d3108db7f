import { shellLine, wordsOf } from '../../system/launcher';
import { HOOK_SECONDS, type HookEvent, TOOL_PREFIX } from '../events';
import type { Draft } from '../files/draft';
import { JsonSettings } from '../files/json';
import { isRecord, valueAt } from '../files/settings';
import type { HostPart, Setup } from '../host';

const EVENTS = Object.keys(HOOK_SECONDS) as HookEvent[];

/** Matches a hook that any copy of Sheaf wrote, so that after Sheaf moves its hook is replaced, not doubled. */
const OUR_COMMAND = /(\bsheaf|dist\/cli\/main\.js['"]?) hook --host /;

interface Found {
  group: number;
  index: number;
  isAlone: boolean;
  command: string;
}

function listAt(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function ourHooks(settings: JsonSettings, event: string): Found[] {
  return listAt(settings.get(['hooks', event])).flatMap((entry, group) => {
    const handlers = listAt(valueAt(entry, ['hooks']));
    return handlers
      .map((handler, index) => {
        const command = isRecord(handler) ? String(handler.command) : '';
        return { group, index, isAlone: handlers.length === 1, command };
      })
      .filter(({ command }) => OUR_COMMAND.test(command));
  });
}

function removeHooks(settings: JsonSettings, event: HookEvent, hooks: Found[]): void {
  for (const { group, index, isAlone } of hooks.toReversed()) {
    settings.remove(['hooks', event, group, ...(isAlone ? [] : ['hooks', index])]);
  }
}

function handlerOf(host: string, event: HookEvent, { launcher, flags, http }: Setup): object {
  // `sheaf mcp` links the folder of each call. Over HTTP only this hook can.
  const link = http && event === 'PreToolUse' ? ['--link'] : [];
  const command = shellLine([...launcher, 'hook', '--host', host, ...link, ...flags]);
  return { type: 'command', command, timeout: HOOK_SECONDS[event] };
}

function removeAll(draft: Draft): void {
  const settings = new JsonSettings(draft);
  for (const event of EVENTS.toReversed()) removeHooks(settings, event, ourHooks(settings, event));
}

/** Claude Code and Codex share this format. `approval` is what the person must do for new hooks to run. */
export function hooksPart(file: string, host: string, approval: string[] = []): HostPart {
  return {
    what: 'hooks',
    file,

    add(draft, setup) {
      const settings = new JsonSettings(draft);
      const before = draft.text;
      for (const event of EVENTS) {
        const found = ourHooks(settings, event);
        const isWanted = setup.hooks && (event !== 'UserPromptSubmit' || setup.recall);
        removeHooks(settings, event, found.slice(isWanted ? 1 : 0));
        if (!isWanted) continue;
        const handler = handlerOf(host, event, setup);
        const [kept] = found;
        if (kept) {
          settings.set(['hooks', event, kept.group, 'hooks', kept.index], handler);
        } else {
          const matcher = event === 'PreToolUse' ? { matcher: `${TOOL_PREFIX}.*` } : {};
          const end = listAt(settings.get(['hooks', event])).length;
          settings.set(['hooks', event, end], { ...matcher, hooks: [handler] });
        }
      }
      return setup.hooks && draft.text !== before ? approval : [];
    },

    remove: removeAll,

    find(draft) {
      const settings = new JsonSettings(draft);
      const [hook] = EVENTS.flatMap((event) => ourHooks(settings, event));
      if (!hook) return undefined;
      const lacking = EVENTS.filter(
        (event) => event !== 'UserPromptSubmit' && ourHooks(settings, event).length === 0,
      );
      return {
        command: wordsOf(hook.command),
        fault: lacking.length > 0 ? `lack ${lacking.join(', ')}` : undefined,
      };
    },
  };
}
