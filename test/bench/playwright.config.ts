import { defineConfig } from '@playwright/test';

export default defineConfig({
  testMatch: '{desktop,workbench,idle,import}.bench.ts',
  outputDir: '../../test-results',
  workers: 1,
  timeout: 600_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
});
