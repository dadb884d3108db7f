import { findCheckout } from '../../checkout/checkout';
import { ProjectClient } from '../../client/project';
import { fetchRecall } from '../../client/sessions';
import { isOff } from '../../home/off';
import { findServerIfUp } from '../../servers';
import type { HookAnswer, HookCall } from './input';
import { loadShown, saveShown } from './shown';

/** Brings up what bears on a prompt. A person is waiting, so it starts no server. */
export async function onPrompt({ cwd, project, session, prompt }: HookCall): Promise<HookAnswer> {
  const words = prompt?.trim();
  if (!words || isOff(cwd)) return undefined;
  const checkout = await findCheckout(cwd, project);
  const server = await findServerIfUp(checkout.root);
  if (!server) return undefined;
  // The proxy recalls for itself.
  if (process.env.ANTHROPIC_BASE_URL?.startsWith(server.url)) return undefined;
  const shown = { memories: loadShown(session) ?? [], spans: loadShown(session, 'spans') ?? [] };
  const client = new ProjectClient(server, checkout.project);
  const { text, memories, code } = await fetchRecall(client, { session, cwd }, words, shown);
  if (!text && !code) return undefined;
  saveShown(session, [...shown.memories, ...memories, ...(code?.memories ?? [])]);
  if (code) saveShown(session, [...shown.spans, ...code.keys], 'spans');
  return { additionalContext: [text, code?.text].filter(Boolean).join('\n') };
}
