import { globFilter } from '../core/glob';
import type { GraphPage, GraphRecord, RecordKind } from '../core/graph-records';
import type { Graph } from '../graph/graph';
import { fileRecords, testRecords } from '../graph/records';
import { paced } from './paced';
import type { CodeView } from './view';

/** A page ends after this many records or steps, so that no request takes long. */
const MOST_RECORDS = 10_000;
const MOST_STEPS = 500;

/** A file is read in steps: first its own records, then each symbol's tests, which can be many. */
function stepsOf(graph: Graph, path: string, kinds: Set<RecordKind>): (() => Iterable<GraphRecord>)[] {
  const symbols = kinds.has('TESTED_BY') ? graph.symbolsIn(path) : [];
  return [
    () => fileRecords(graph, path, kinds),
    ...symbols.map((symbol) => () => testRecords(graph, symbol)),
  ];
}

/** A cursor is a step's number, a space and a path. */
export async function graphPage(
  view: CodeView,
  { cursor = '0 ', kinds, glob }: { cursor?: string; kinds: RecordKind[]; glob?: string },
): Promise<GraphPage> {
  const { graph, snapshotId, pace } = view;
  const firstPath = cursor.slice(cursor.indexOf(' ') + 1);
  const wanted = new Set(kinds);
  const isChosen = globFilter(glob);
  const records: GraphRecord[] = [];
  let steps = 0;
  for (const path of [...graph.snapshot.paths()].filter((each) => each >= firstPath).sort()) {
    if (!isChosen(path)) continue;
    for (const [step, read] of stepsOf(graph, path, wanted).entries()) {
      if (path === firstPath && step < Number.parseInt(cursor, 10)) continue;
      const isFull = records.length >= MOST_RECORDS || steps++ >= MOST_STEPS;
      const found = isFull ? [] : await paced(view, () => [...read()]);
      // A step that met the deadline is left to the next page, since an export must be whole.
      if (isFull || pace?.isStopped) return { records, cursor: `${step} ${path}`, snapshot: snapshotId };
      for (const record of found) if (wanted.has(record.kind)) records.push(record);
    }
  }
  return { records, snapshot: snapshotId };
}
