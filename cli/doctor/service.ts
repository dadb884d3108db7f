import { asSheafError, messageOf } from '../../worker/core/errors';
import { VERSION } from '../../worker/core/version';
import { type Checkout, findCheckout } from '../checkout/checkout';
import type { Server } from '../client/connection';
import { checkSummaryModel, fetchHealth } from '../client/health';
import { fetchMemoryStatus } from '../client/memory';
import type { ProjectClient } from '../client/project';
import { whoAmI } from '../client/tokens';
import { withDiskExplained } from '../home/disk';
import { homePath, localToken } from '../home/home';
import { findHolder } from '../home/lock';
import { findOffFolder } from '../home/off';
import { isHomeOrAbove } from '../home/places';
import { checkPortIsFree, configuredPort, LOOPBACK } from '../local/port';
import { findDatabaseDamage } from '../local/restore';
import { findServer, usesRemote } from '../servers';
import { findRunningServer } from '../servers/background';
import { isOutdated } from '../servers/spawn';
import { placeCheckout } from '../workspace';
import { type Finding, failed, failure, ok, warning } from './finding';
import { checkSplit } from './split';

const REACH_MS = 8000;

/** The database may still be booting. */
const DATABASE_MS = 30_000;

async function checkStoppedServer(): Promise<Finding> {
  try {
    await checkPortIsFree(LOOPBACK, configuredPort());
  } catch (error) {
    return failed('server', "The local server is not running, and can't open its port.", messageOf(error));
  }
  return failed(
    'server',
    'The local server is not running.',
    'Run `sheaf up`. Hooks and `sheaf mcp` also start it.',
  );
}

/** Looks without starting or replacing anything. */
async function checkServer(checkout: Checkout): Promise<[Finding, Server?]> {
  if (usesRemote(checkout)) {
    const server = await findServer(checkout);
    return [ok('server', server.url), server];
  }
  const [url, holder] = [await findRunningServer(), await findHolder('server')];
  if (!url || !holder) return [await checkStoppedServer()];
  const detail = `${url}, version ${holder.build.version}, pid ${holder.pid}`;
  const finding = isOutdated(holder)
    ? warning('server', `${detail}: older than this Sheaf.`, 'Run `sheaf up` to replace it.')
    : ok('server', detail);
  return [finding, { url, token: localToken() }];
}

async function checkDatabase(server: Server, isLocal: boolean): Promise<Finding[]> {
  const signal = AbortSignal.timeout(DATABASE_MS);
  try {
    const { version } = await fetchHealth(server, signal);
    const damage = isLocal && (await findDatabaseDamage());
    if (damage) throw new Error(damage);
    const fix = 'Upgrade whichever is older. For a deployed server, run `sheaf deploy`.';
    const skew = warning('server', `It runs version ${version}, and this is ${VERSION}.`, fix);
    return [ok('database', 'answers, and is migrated'), ...(version === VERSION ? [] : [skew])];
  } catch (error) {
    return [
      failure(
        'database',
        error,
        `Check the server's SHEAF_DB_URL, and see ${homePath('logs', 'server.log')}.`,
      ),
    ];
  }
}

async function checkModels(project: ProjectClient): Promise<Finding> {
  const signal = AbortSignal.timeout(DATABASE_MS);
  const fix =
    'Check SHEAF_EMBEDDING_MODEL, SHEAF_EMBEDDING_URL and SHEAF_EMBEDDING_KEY, then restart the server.';
  try {
    const { model, reason, stalled, pending } = await fetchMemoryStatus(project, signal);
    if (model === null && !stalled) {
      return ok('models', 'no embedding model, so memory is searched by keyword');
    }
    if (!reason) {
      return ok('models', `embedding with ${model}${pending > 0 ? `, ${pending} memories to go` : ''}`);
    }
    return (stalled ? failed : warning)(
      'models',
      reason,
      stalled ? fix : 'Wait for it. Keyword search works meanwhile.',
    );
  } catch (error) {
    return failure('models', error, fix);
  }
}

async function checkSummariser(project: ProjectClient): Promise<Finding> {
  try {
    const signal = AbortSignal.timeout(DATABASE_MS);
    const { model } = await checkSummaryModel(project, signal);
    return ok(
      'models',
      model ? `summarising with ${model}` : 'no summary model, so summaries quote the session',
    );
  } catch (error) {
    if (asSheafError(error)?.code === 'forbidden') return ok('models', 'this token makes no summaries');
    const fix =
      'Check SHEAF_SUMMARY_MODEL, SHEAF_SUMMARY_URL and SHEAF_SUMMARY_KEY, then restart the server.';
    return failed('models', messageOf(error), fix);
  }
}

async function checkLink(checkout: Checkout, project: ProjectClient): Promise<Finding> {
  const off = findOffFolder('.');
  if (off) return warning('link', `Sheaf is off in ${off}.`, 'Run `sheaf on` there to let it in again.');
  try {
    const synced = (await project.checkouts()).find(({ id }) => id === checkout.id);
    if (synced?.linked) {
      return ok('link', `${checkout.root} is linked to ${project.name}, with ${synced.files} files`);
    }
    if (isHomeOrAbove(checkout.root)) return ok('link', 'none, since this folder is no project');
    if ((await whoAmI(project.server)).role === 'reader')
      return ok('link', 'none, since this token only reads what teammates have synced');
    const state = synced ? 'is not linked, so answers may be stale and have no source' : 'is not indexed';
    return warning('link', `${checkout.root} ${state}.`, 'Run `sheaf up`.');
  } catch (error) {
    return failure('link', error, 'Run `sheaf up`.');
  }
}

async function* checkBehind(checkout: Checkout, reached: Finding, server: Server): AsyncGenerator<Finding> {
  try {
    const signal = AbortSignal.timeout(REACH_MS);
    const { person, role, space } = await whoAmI(server, signal);
    yield reached;
    yield ok('token', `${person}, ${role} in space ${space}`);
  } catch (error) {
    const isToken = ['unauthorized', 'forbidden'].includes(asSheafError(error)?.code ?? '');
    if (isToken) yield reached;
    yield failure(isToken ? 'token' : 'server', error, 'Check SHEAF_URL and SHEAF_TOKEN.');
    return;
  }
  const workspace = await placeCheckout(checkout, server);
  const { project } = workspace;
  const database = await checkDatabase(server, !usesRemote(checkout));
  yield* database;
  if (database.every(({ status }) => status !== 'failed')) yield await checkModels(project);
  yield await checkSummariser(project);
  yield await checkLink(workspace.checkout, project);
  yield* await checkSplit(workspace).catch((error) => [
    warning(
      'project',
      `Can't look for a split project: ${messageOf(error)}`,
      'Upgrade the server if it is older.',
    ),
  ]);
}

/** The server that this folder uses, and what is behind it. A check is left out when one that it needs has failed. */
export async function* checkService(chosenProject: string | undefined): AsyncGenerator<Finding> {
  let checkout: Checkout | undefined;
  try {
    checkout = await findCheckout('.', chosenProject);
    const [finding, server] = await checkServer(checkout);
    if (server) yield* checkBehind(checkout, finding, server);
    else yield finding;
  } catch (error) {
    const check = asSheafError(error)?.code === 'unauthorized' ? 'token' : 'server';
    yield failure(
      checkout ? check : 'folder',
      withDiskExplained(error),
      `Check that ${homePath()} can be written.`,
    );
  }
}
