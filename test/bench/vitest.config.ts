import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/bench/{documents,files,history,peers}.bench.ts'], hookTimeout: 120_000 },
});
