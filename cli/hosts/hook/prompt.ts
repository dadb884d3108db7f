import { LIMITS } from '../../../worker/core/limits';
import { findCheckout } from '../../checkout/checkout';
import { ProjectClient } from '../../client/project';
import { fetchRecall } from '../../client/sessions';
import { isOff } from '../../home/off';
import { findServerIfUp } from '../../servers';
import type { HookAnswer, HookCall } from './input';
import { loadShown, saveShown } from './shown';

/** Brings up what bears on a prompt. A person is waiting, so it starts no server. */
export async function onPrompt({ cwd, project, session, prompt }: HookCall): Promise<HookAnswer> {
  const words = prompt?.trim().slice(0, LIMITS.queryCharacters);
  if (!words || isOff(cwd)) return undefined;
  const checkout = await findCheckout(cwd, project);
  const server = await findServerIfUp(checkout.root);
  if (!server) return undefined;
  // The proxy recalls for itself.
  if (process.env.ANTHROPIC_BASE_URL?.startsWith(server.url)) return undefined;
  const seen = loadShown(session) ?? [];
  const { text, memories } = await fetchRecall(
    new ProjectClient(server, checkout.project),
    { session, cwd },
    words,
    seen,
  );
  if (!text) return undefined;
  saveShown(session, [...seen, ...memories]);
  return { additionalContext: text };
}
