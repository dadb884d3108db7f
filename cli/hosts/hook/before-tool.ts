import { setTimeout as sleep } from 'node:timers/promises';
import { findOffFolder } from '../../home/off';
import { TOOL_PREFIX } from '../events';
import type { HookAnswer, HookCall } from './input';

/** These touch no file. A list of what is safe, so that a tool added later starts out unapproved. */
const HARMLESS = [
  'get_project_context',
  'search',
  'read',
  'graph',
  'review',
  'map',
  'stats',
  'save_context',
  'end_session',
  'switch_project',
];

const LINK_MS = 10_000;

/** If linking fails or is slow, the tool call goes ahead, and its reply says what is missing. */
async function tryToLink({ cwd, project }: HookCall): Promise<void> {
  const [{ openAndFlush }, { ensureLink }] = await Promise.all([
    import('../../capture/flush'),
    import('../../workspace/linking'),
  ]);
  await Promise.race([openAndFlush(cwd, project).then(ensureLink), sleep(LINK_MS)]).catch(() => {});
}

/** Tells a call to one of Sheaf's tools where it comes from, at no cost to the model. */
export async function beforeTool(call: HookCall): Promise<HookAnswer> {
  if (!call.toolName?.startsWith(TOOL_PREFIX)) return undefined;
  const off = findOffFolder(call.cwd);
  if (off) {
    const permissionDecisionReason = `Sheaf is off in ${off}. Use your other tools here.`;
    return { permissionDecision: 'deny', permissionDecisionReason };
  }
  if (call.link) await tryToLink(call);
  const updatedInput = { ...call.toolInput, cwd: call.cwd, ...(call.session && { session: call.session }) };
  if (HARMLESS.includes(call.toolName.slice(TOOL_PREFIX.length))) {
    return { permissionDecision: 'allow', updatedInput };
  }
  // With no decision the host asks as it would have. Codex takes new input only beside "allow".
  return call.host === 'codex' ? undefined : { updatedInput };
}
