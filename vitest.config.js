import { defineConfig } from 'vitest/config';

// Timeouts only end a hang. No test asserts speed.
const patience = { testTimeout: 120_000, hookTimeout: 120_000 };

// The Worker imports its migrations as text.
const sqlAsText = {
  name: 'sql-as-text',
  transform: (text, path) => (path.endsWith('.sql') ? `export default ${JSON.stringify(text)}` : undefined),
};

export default defineConfig({
  test: {
    maxWorkers: 2,
    globalSetup: 'test/support/setup.ts',
    projects: [
      {
        plugins: [sqlAsText],
        test: { ...patience, name: 'quick', include: ['test/**/*.test.ts'], exclude: ['test/slow/**'] },
      },
      { test: { ...patience, name: 'slow', include: ['test/slow/**/*.test.ts'], testTimeout: 600_000 } },
    ],
  },
});
