import { expect, test } from 'vitest';
import { Graphs } from '../../../worker/codebase/graphs';

test('two worktrees of 30,000 files keep their graphs, each with its own files', () => {
  const shared = Array.from({ length: 30_000 }, (_, at) => [`src/${at}.ts`, `key${at}`]);
  const files = {
    main: [...shared, ['main.ts', 'main'], ['both.ts', 'before']],
    branch: [...shared, ['branch.ts', 'branch'], ['both.ts', 'after']],
  };
  const graphs = new Graphs((id) => new Map(files[id]), { get: (key) => ({ hash: key }) });
  const [main, branch] = [graphs.of('main'), graphs.of('branch')];
  expect(graphs.of('main') === main && graphs.of('branch') === branch).toBe(true);
  const keys = ['src/7.ts', 'both.ts', 'main.ts', 'branch.ts'].map(
    (path) => branch.snapshot.facts(path)?.hash,
  );
  expect(keys).toEqual(['key7', 'after', undefined, 'branch']);
});
