import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

/** These replace modules. The rest share a process, and import the engine once. */
const ISOLATED = [
  'test/core/features/tour/tour.test.ts',
  'test/core/features/mcp/lifetime.test.ts',
  'test/core/workspace/windows-shell.test.ts',
  'test/src-main/desktop/tools.test.ts',
];

export default defineConfig({
  test: {
    // Many tests wait for a child process or a disk, so there is one worker more than there are cores.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 60_000,
    hookTimeout: 60_000,
    projects: [
      {
        extends: true,
        test: { name: 'shared', include: ['test/**/*.test.ts'], exclude: ISOLATED, isolate: false },
      },
      { extends: true, test: { name: 'isolated', include: ISOLATED } },
    ],
  },
});
