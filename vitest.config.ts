import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

// Many tests wait for a child process or a disk, so there is one worker more than there are cores.
export default defineConfig({
  test: {
    include: ['test/**/*.test.ts'],
    maxWorkers: availableParallelism() + 1,
    testTimeout: 30_000,
    hookTimeout: 60_000,
  },
});
