import { defineConfig } from 'vitest/config';

// Timeouts only end a hang. No test asserts speed.
const patience = { testTimeout: 120_000, hookTimeout: 120_000 };

export default defineConfig({
  test: {
    maxWorkers: 2,
    globalSetup: 'test/support/setup.ts',
    projects: [
      { test: { ...patience, name: 'quick', include: ['test/**/*.test.ts'], exclude: ['test/slow/**'] } },
      { test: { ...patience, name: 'slow', include: ['test/slow/**/*.test.ts'], testTimeout: 600_000 } },
    ],
  },
});
