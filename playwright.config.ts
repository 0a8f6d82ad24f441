import { defineConfig } from '@playwright/test';

export default defineConfig({
  testDir: 'test/e2e',
  testMatch: process.env.CAIRN_SCREENSHOTS ? 'screenshots*.ts' : '*.spec.ts',
  // Each has a display of its own, for native dialogs. Tests also wait, so there is one more than CI has cores.
  workers: 3,
  // Otherwise one worker is left alone with the longest file at the end.
  fullyParallel: !process.env.CAIRN_SCREENSHOTS,
  forbidOnly: true,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: { actionTimeout: 15_000 },
});
