import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'test/e2e',
  testMatch: process.env.CAIRN_SCREENSHOTS ? 'screenshots*.ts' : '*.spec.ts',
  // Each has a display of its own, for native dialogs.
  workers: 2,
  forbidOnly: true,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: { actionTimeout: 15_000 },
});
