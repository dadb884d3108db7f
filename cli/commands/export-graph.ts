import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import { RECORD_KINDS, type RecordKind } from '../../worker/core/graph-records';
import { openAndFlush } from '../capture/flush';
import type { ProjectClient } from '../client/project';
import { GRAPH_FORMATS } from '../transfer/graph-formats';
import { writeWhole } from '../transfer/write-whole';
import { ensureLink } from '../workspace/linking';
import { addCommand, type CommonFlags, print } from './command';

interface Flags extends CommonFlags {
  format: keyof typeof GRAPH_FORMATS;
  kinds?: RecordKind[];
  glob?: string;
  output?: string;
  sync: boolean;
}

/** The kinds of edge that a drawing shows by default. With more it is too crowded to read. */
const DRAWN_KINDS: RecordKind[] = ['IMPORTS', 'CALLS', 'INHERITS'];

async function* graphText(project: ProjectClient, { format, kinds, glob }: Flags): AsyncGenerator<string> {
  const writer = GRAPH_FORMATS[format]();
  const request = { kinds: kinds ?? (format === 'jsonl' ? undefined : DRAWN_KINDS), glob };
  const snapshots = new Set<string>();
  let cursor: string | undefined;
  do {
    const page = await project.graphPage(process.cwd(), { ...request, cursor });
    yield (cursor ? '' : writer.head) + page.records.map(writer.write).join('');
    snapshots.add(page.snapshot);
    cursor = page.cursor;
  } while (cursor);
  yield writer.tail;
  if (snapshots.size > 1) {
    console.error('sheaf: Files changed during the export. Run it again for one whole snapshot.');
  }
}

async function runExport(flags: Flags): Promise<void> {
  const workspace = await openAndFlush('.', flags.project);
  if (flags.sync) await ensureLink(workspace);
  const text = graphText(workspace.project, flags);
  if (!flags.output) return pipeline(text, process.stdout, { end: false });
  await writeWhole(flags.output, text);
  print(flags, { file: flags.output }, `Wrote the graph to ${flags.output}.`);
}

export function addExportGraph(group: Command): void {
  addCommand(group, 'graph', "this checkout's nodes and edges, as JSON lines or as a drawing")
    .addOption(
      new Option('--format <format>', 'what to write').choices(Object.keys(GRAPH_FORMATS)).default('jsonl'),
    )
    .addOption(new Option('--kinds <kinds...>', 'only these kinds of node and edge').choices(RECORD_KINDS))
    .option(
      '--glob <patterns>',
      'only what is in or leaves the files that match, such as "src/** !*.test.ts"',
    )
    .option('-o, --output <file>', 'write to this file in place of stdout')
    .option('--no-sync', 'answer from the last snapshot')
    .action(runExport);
}
