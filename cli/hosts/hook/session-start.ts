import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../../worker/core/errors';
import { openAndFlush } from '../../capture/flush';
import { sendWaiting } from '../../capture/spool';
import { fetchBriefing, setPrivacy } from '../../client/sessions';
import { findHolder } from '../../home/lock';
import { isOff, mayCapture } from '../../home/off';
import { isHomeOrAbove } from '../../home/places';
import { findServer, resolveNamedServer, usesRemote } from '../../servers';
import { isWithin, realPath } from '../../system/paths';
import { ensureLink } from '../../workspace/linking';
import { readRecords } from '../records';
import type { HookAnswer, HookCall } from './input';
import { report } from './report';
import { dropOldSessions, loadShown, saveShown } from './shown';

/** After a reboot the database must boot, on a machine that is busy. A slow remote server is not worth the wait. */
const PATIENCE_MS = { starting: 25_000, local: 10_000, remote: 4000 };

/** A first sync goes on after the hook has returned, and tool calls wait for it. */
const LINK_MS = 4000;

/** Model calls need the proxy's server even where Sheaf is off, and there they must leave no trace. */
async function prepareProxy({ host, cwd, session }: HookCall): Promise<void> {
  const proxied = readRecords().installed.filter(
    (record) => record.host === host && record.parts.includes('proxy'),
  );
  // A project's setting outranks the user's.
  const record =
    proxied.find(({ root }) => root && isWithin(realPath(cwd), root)) ?? proxied.find(({ root }) => !root);
  if (!record) return;
  const server = await (record.proxyServer ? resolveNamedServer(record.proxyServer) : findServer());
  if (session) await setPrivacy(server, session, !mayCapture(cwd));
}

/** Brings up the server and the link, and gives the briefing. */
export async function sessionStart(call: HookCall): Promise<HookAnswer> {
  const { cwd, project: chosen, session, source } = call;
  const local = (await findHolder('server'))?.url ? 'local' : 'starting';
  await prepareProxy(call).catch((error) => report(messageOf(error)));
  if (isOff(cwd)) return undefined;
  const workspace = await openAndFlush(cwd, chosen);
  const { checkout, project } = workspace;
  const link = isHomeOrAbove(checkout.root)
    ? undefined
    : ensureLink(workspace).catch((error) => report(messageOf(error)));
  const linked = Promise.race([link, sleep(LINK_MS)]);

  const patience = PATIENCE_MS[usesRemote(checkout) ? 'remote' : local];
  const signal = AbortSignal.timeout(patience);
  try {
    // The spool may hold the end of the last session, and the briefing is about that session.
    const problems = await sendWaiting({ wait: true, signal: AbortSignal.timeout(patience / 2) });
    problems.forEach(report);
    const { text, memories } = await fetchBriefing(project, { session, cwd }, signal);
    const hasOneAlready = source === 'fork' || (source === 'resume' && loadShown(session) !== undefined);
    if (hasOneAlready) return undefined;
    dropOldSessions();
    saveShown(session, memories);
    return text ? { additionalContext: text } : undefined;
  } finally {
    await linked;
  }
}
