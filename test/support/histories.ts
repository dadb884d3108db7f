import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect } from 'vitest';
import { git, makeRepo } from './folders';
import { overLink, watching } from './syncing';

const MODULES = ['a', 'b', 'lib/a', 'lib/index', 'lib/deep/b'];
const PATHS = [...MODULES.map((module) => `${module}.ts`), 'a.py', 'b.py'];
const FOLDERS = ['lib', 'lib/deep', 'moved'];
const NAMES = ['load', 'save', 'send'];

const name = fc.constantFrom(...NAMES);
const specifier = fc.constantFrom('./a', './b', './lib', '../a', './lib/a', './deep/b', '@/a');
const statement = fc.oneof(
  fc.tuple(name, name).map(([own, called]) => `export function ${own}() { ${called}() }`),
  fc.tuple(name, specifier).map(([used, from]) => `import { ${used} } from '${from}'\n${used}()`),
  specifier.map((from) => `export * from '${from}'`),
  name.map((method) => `export class Store { ${method}() {} }`),
  fc
    .tuple(name, specifier)
    .map(([method, from]) => `import { Store } from '${from}'\nnew Store().${method}()`),
);
const pythonStatement = fc.oneof(
  fc.tuple(name, name).map(([own, called]) => `def ${own}():\n    ${called}()`),
  fc.tuple(name, fc.constantFrom('a', 'b')).map(([used, from]) => `from ${from} import ${used}\n${used}()`),
);
const write = fc
  .constantFrom(...PATHS)
  .chain((path) =>
    fc
      .array(path.endsWith('.py') ? pythonStatement : statement, { minLength: 1, maxLength: 4 })
      .map((lines) => ['write', path, `${lines.join('\n')}\n`]),
  );
const aliasTo = (folder) => JSON.stringify({ compilerOptions: { paths: { '@/*': [`./${folder}/*`] } } });
const step = fc.oneof(
  { weight: 4, arbitrary: write },
  fc.tuple(fc.constant('move'), fc.constantFrom(...PATHS), fc.constantFrom(...PATHS)),
  fc.tuple(fc.constant('move'), fc.constantFrom(...FOLDERS), fc.constantFrom('lib', 'moved')),
  fc.tuple(fc.constant('delete'), fc.constantFrom(...PATHS, ...FOLDERS)),
  fc.tuple(fc.constant('switch'), fc.constantFrom('main', 'topic')),
  fc.constantFrom(['revert'], ['write', '.gitignore', 'deep/\n'], ['delete', '.gitignore']),
  fc.constantFrom(...FOLDERS).map((folder) => ['write', 'tsconfig.json', aliasTo(folder)]),
);

function perform(root, [action, first, second]) {
  const path = join(root, first ?? '');
  if (action === 'write') {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, second);
  } else if (action === 'delete') {
    rmSync(path, { recursive: true, force: true });
  } else if (action === 'move') {
    const target = join(root, second);
    if (!existsSync(path) || (existsSync(target) && statSync(target).isDirectory())) return;
    mkdirSync(dirname(target), { recursive: true });
    renameSync(path, target);
  } else if (action === 'revert') {
    git(root, 'reset', '--hard');
  } else {
    git(root, 'add', '--all');
    git(root, 'commit', '--allow-empty', '-m', 'Work');
    git(root, 'switch', first);
  }
}

/** Matches in the text come from the source, which only a linked project has. */
function withoutText(answer) {
  return answer
    .filter(({ title }) => title !== 'as text, not resolved')
    .map((part) => (typeof part === 'string' ? part.replace('No resolved ', 'No ') : part));
}

/** All that can be asked of the graph of this small world. */
async function graphOf(sheaf, project) {
  const census = await (await sheaf.fetch(`/api/projects/${project}/census`)).json();
  const answers = [];
  for (const target of NAMES) {
    for (const relation of ['callers', 'callees']) {
      const body = { relation, target, budget: 12_000 };
      answers.push((await (await sheaf.fetch(`/api/projects/${project}/tools/graph`, { body })).json()).data);
    }
  }
  expect(answers).not.toContain(undefined);
  return { census, answers: answers.map(withoutText) };
}

/**
 * Plays random histories on a checkout, in bursts. After each burst it is asked, so that its caches are
 * warm, and every second time it must answer as a project that was built from nothing.
 */
export async function checkHistories(sheaf, mode: 'link' | 'sync', { seed, numRuns, bursts }) {
  const history = fc.array(fc.array(step, { minLength: 1, maxLength: 3 }), {
    minLength: bursts,
    maxLength: bursts,
  });
  let builds = 0;
  let edges = 0;
  const property = fc.asyncProperty(
    fc.array(write, { minLength: 8, maxLength: 10 }),
    history,
    async (start, steps) => {
      const root = makeRepo('');
      git(root, 'branch', 'topic');
      for (const first of start) perform(root, first);
      const link = mode === 'link' ? await watching(sheaf, root, '--debounce', '5') : undefined;
      try {
        for (const [at, burst] of steps.entries()) {
          for (const each of burst) perform(root, each);
          const { project } = link ?? (await sheaf.json(['sync', root]));
          if (link) await overLink(() => sheaf.tool(project, 'search', { query: 'load' }));
          const followed = await graphOf(sheaf, project);
          if (at % 2 === 0) continue;
          const fresh = await sheaf.json(['sync', root, '--project', `fresh-${mode}-${seed}-${builds++}`]);
          expect(followed).toEqual(await graphOf(sheaf, fresh.project));
          edges += followed.census.edges;
        }
      } finally {
        await link?.stop();
      }
    },
  );
  await fc.assert(property, { seed, numRuns, endOnFailure: true });
  expect(edges).toBeGreaterThan(builds);
}
