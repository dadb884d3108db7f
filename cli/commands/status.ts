import { counted, grouped } from '../../worker/core/counts';
import type { Census, CheckoutStatus } from '../../worker/core/sync';
import { openAndFlush } from '../capture/flush';
import { findCheckout } from '../checkout/checkout';
import { whoAmI } from '../client/tokens';
import { findHolder } from '../home/lock';
import { findServerIfUp, usesRemote } from '../servers';
import { replaceIfOlder } from '../servers/background';
import { runnable } from '../system/terminal/hints';
import type { Workspace } from '../workspace';
import { addCommand, type CommandDefinition, type CommonFlags, print } from './command';
import { tryMemoryStatus } from './memory-status';

/** A part of the status: its fields under `--json`, and its lines otherwise. */
interface Section {
  data: object;
  lines: [label: string, text: string][];
}

async function serverSection({ checkout, project }: Workspace): Promise<Section> {
  const { url } = project.server;
  const pid = usesRemote(checkout) ? undefined : (await findHolder('server'))?.pid;
  return {
    data: { project: project.name, server: { url, pid } },
    lines: [
      ['Server', pid ? `${url} (pid ${pid})` : url],
      ['Project', project.name],
    ],
  };
}

function describeIndex({ files, nodes, edges, edgesEstimated, tests }: Census): string {
  const about = edgesEstimated ? 'about ' : '';
  return [
    counted(files, 'file'),
    counted(nodes, 'node'),
    about + counted(edges, 'edge'),
    counted(tests, 'test'),
  ].join(', ');
}

function describeLink({ linked, editable, syncedAt }: CheckoutStatus): string {
  if (linked) return editable ? 'open, with editing allowed' : 'open';
  return `closed, last synced ${new Date(syncedAt).toLocaleString()}. Open it with \`sheaf up\`.`;
}

async function codeSection({ checkout, project }: Workspace): Promise<Section> {
  const synced = (await project.checkouts()).find(({ id }) => id === checkout.id);
  if (!synced) {
    const isReader = (await whoAmI(project.server)).role === 'reader';
    const text = isReader
      ? 'none of this folder. This token only reads what teammates have synced.'
      : 'none: run `sheaf up`';
    return { data: { checkout: null, index: null }, lines: [['Index', text]] };
  }
  const index = await project.census(checkout.root);
  const languages = Object.entries(index.languages).map(([name, files]) => `${name} ${grouped(files)}`);
  return {
    data: { checkout: { ...synced, files: index.files }, index },
    lines: [
      ['Checkout', synced.branch ? `${synced.root} on ${synced.branch}` : synced.root],
      ['Index', describeIndex(index)],
      ['Languages', languages.join(', ') || 'none'],
      ['Link', describeLink(synced)],
    ],
  };
}

async function memorySection({ project }: Workspace): Promise<Section> {
  const { status, text } = await tryMemoryStatus(project);
  return { data: { memory: status }, lines: [['Memory', text]] };
}

const SECTIONS: ((workspace: Workspace) => Promise<Section>)[] = [serverSection, codeSection, memorySection];

export const status: CommandDefinition = (program) => {
  addCommand(
    program,
    'status',
    "count this folder's files, nodes, edges, tests and languages, and show its link",
  ).action(async (flags: CommonFlags) => {
    const checkout = await findCheckout('.', flags.project);
    if (!usesRemote(checkout)) await replaceIfOlder();
    // The server is looked up once and passed on. A second lookup could restart one that is stopping.
    const server = await findServerIfUp(checkout.root);
    if (!server) {
      const data = { project: checkout.project, server: null };
      return print(flags, data, runnable('The server is not running. Start it with `sheaf up`.'));
    }
    const workspace = await openAndFlush('.', flags.project, server);
    const sections = await Promise.all(SECTIONS.map((section) => section(workspace)));
    const lines = sections
      .flatMap((section) => section.lines)
      .map(([label, text]) => label.padEnd(11) + text);
    print(flags, Object.assign({}, ...sections.map(({ data }) => data)), runnable(lines.join('\n')));
  });
};
