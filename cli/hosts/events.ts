/** The events that Sheaf hooks, with the seconds that the host is told to allow. Codex caps SessionEnd at 3. */
export const HOOK_SECONDS = {
  SessionStart: 60,
  UserPromptSubmit: 10,
  PreToolUse: 30,
  Stop: 15,
  PreCompact: 15,
  SessionEnd: 3,
} as const;

export type HookEvent = keyof typeof HOOK_SECONDS;

/** What both hosts put before the names of Sheaf's tools. */
export const TOOL_PREFIX = 'mcp__sheaf__';
