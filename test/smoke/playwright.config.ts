import { defineConfig } from '@playwright/test';

export default defineConfig({
  testMatch: '*.smoke.ts',
  outputDir: '../../test-results',
  timeout: 180_000,
  expect: { timeout: 30_000 },
  reporter: 'list',
});
