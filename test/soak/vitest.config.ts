import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: { include: ['test/soak/serve.soak.ts'], hookTimeout: 60_000, disableConsoleIntercept: true },
});
