import { execSync } from 'node:child_process';
import { chromium } from '@playwright/test';
import { ROOT } from '../../scripts/commands.js';
import { startChild } from '../../core/workspace/child-process';
import { expect, test } from '../e2e/support/fixtures';
import { partsOf } from '../e2e/support/window';

test('npm start opens the window, at the latest after the command that it gives', async ({
  scratch,
  model,
}) => {
  test.setTimeout(900_000);
  const env = { ...process.env, ...model.env(), CAIRN_HOME: scratch.home, CAIRN_NO_CATALOG_REFRESH: '1' };

  const start = async (drive: (said: string) => Promise<void>) => {
    const flags = [
      '--remote-debugging-port=0',
      '--lang=en-US',
      '--password-store=basic',
      '--use-mock-keychain',
    ];
    const child = startChild('npm', ['start', '--', ...flags], { cwd: ROOT, env });
    let said = '';
    for (const stream of [child.process.stdout, child.process.stderr])
      stream.on('data', (bytes) => (said += bytes));

    try {
      await expect
        .poll(() => said, { timeout: 600_000 })
        .toMatch(/DevTools listening on \S+\s|Serving Cairn/);
      await drive(said);
    } finally {
      await child.stop();
    }
  };

  // As on Ubuntu 24.04. The remedy needs root, which only a machine of the workflow is asked for.
  if (process.platform === 'linux' && process.env.GITHUB_ACTIONS)
    await start(async (said) => {
      expect(said).toContain('sudo chown');
      execSync(/sudo chown.*/.exec(said)[0]);
    });

  await start(async (said) => {
    expect(said).not.toContain('Serving Cairn');
    const [address] = /(?<=DevTools listening on )\S+/.exec(said);
    const [context] = (await chromium.connectOverCDP(address, { noDefaults: true })).contexts();
    await expect(partsOf(context.pages()[0] ?? (await context.waitForEvent('page'))).message).toBeVisible();
  });
});
