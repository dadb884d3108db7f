import { installation } from '../../test/support/sheaf';
import { type Benchmark, median, printTable, timed } from '../benchmark';

const ROUNDS = { warming: 3, timed: 7 };

const REPORT = `Saving a model with a generated field crashes
Traceback (most recent call last):
  File "/venv/lib/django/db/models/base.py", line 902, in save
  File "/venv/lib/django/db/models/query.py", line 1258, in update
django.core.exceptions.FieldError: Aggregate functions are not allowed in this query
`;

const TASKS: [label: string, task: string][] = [
  ['A subject', 'cap the number of files in a multipart upload'],
  ['A name', 'make QuerySet.bulk_create respect update_conflicts'],
  ['A question', 'how are migrations ordered across apps'],
  ['A report with a stack', REPORT],
];

export const contextLatency: Benchmark = {
  name: 'context-latency',
  summary:
    'A warm get_project_context on Django 5.2, given as --django, in turn with the build given as --earlier.',
  async run({ django, earlier }) {
    const servers = [installation(), ...(earlier ? [installation({}, earlier)] : [])];
    try {
      const projects: string[] = [];
      for (const server of servers) projects.push((await server.up(django())).project);
      const rows: (string | number)[][] = [];
      for (const [label, task] of TASKS) {
        const times = servers.map((): number[] => []);
        for (let round = 0; round < ROUNDS.warming + ROUNDS.timed; round++) {
          for (const [at, server] of servers.entries())
            times[at]?.push(
              await timed(() => server.tool(projects[at] ?? '', 'get_project_context', { task })),
            );
        }
        rows.push([label, ...times.map((all) => Math.round(median(all.slice(ROUNDS.warming))))]);
      }
      printTable(['Task', 'Median ms', ...(earlier ? ['The earlier build'] : [])], rows);
    } finally {
      for (const server of servers) await server.stop();
    }
  },
};
