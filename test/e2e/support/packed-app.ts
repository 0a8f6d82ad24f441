import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { FuseV1Options, getCurrentFuseWire } from '@electron/fuses';
import { chromium, expect, type Page } from '@playwright/test';
import { freePort } from '../../support/free-port';
import type { ModelServer } from '../../support/model-server';
import { writeFiles, type makeScratch } from '../../support/scratch';
import { scriptOfPage, SHIPPED_PARTS } from '../../support/shipped-parts';
import { startSite } from '../../support/web-site';
import { partsOf } from './window';

const [OFF, ON] = Buffer.from('01');
const AS_ROOT = process.getuid?.() === 0 ? ['--no-sandbox'] : [];

export async function expectFuses(program: string) {
  expect(await getCurrentFuseWire(program)).toMatchObject({
    [FuseV1Options.RunAsNode]: ON,
    [FuseV1Options.EnableNodeOptionsEnvironmentVariable]: ON,
    [FuseV1Options.EnableNodeCliInspectArguments]: OFF,
    [FuseV1Options.EnableEmbeddedAsarIntegrityValidation]: ON,
    [FuseV1Options.OnlyLoadAppFromAsar]: ON,
  });
}

interface PackedApp {
  program: string;
  args?: string[];
  env?: Record<string, string>;
  scratch: ReturnType<typeof makeScratch>;
  model: ModelServer;
}

/** Playwright's own launcher needs `--inspect`, which a fuse turns off. So this drives the page alone, by Chromium's port. */
export async function withPackedApp(
  { program, args = [], env, scratch, model }: PackedApp,
  drive: (page: Page) => Promise<void>,
) {
  const flags = ['--remote-debugging-port=0', '--inspect=0', '--lang=en-US', '--disable-gpu'];
  const noKeyring = ['--password-store=basic', '--use-mock-keychain'];
  const app = spawn(program, [...args, ...flags, ...noKeyring, ...AS_ROOT], {
    cwd: scratch.root,
    env: { ...scratch.env, ...model.env(), ...env },
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const exited = once(app, 'exit');
  let said = '';
  app.stderr.setEncoding('utf8').on('data', (text) => (said += text));

  try {
    await expect.poll(() => said, { timeout: 60_000 }).toMatch(/DevTools listening on \S+\s/);
    const [address] = /(?<=DevTools listening on )\S+/.exec(said);
    const [context] = (await chromium.connectOverCDP(address, { noDefaults: true })).contexts();
    const page = context.pages()[0] ?? (await context.waitForEvent('page'));

    await drive(page);
    expect(said).not.toContain('Debugger listening');
  } finally {
    app.kill();
    const last = setTimeout(() => app.kill('SIGKILL'), 10_000);
    await exited.finally(() => clearTimeout(last));
  }
}

export async function expectWorkingApp(packed: PackedApp) {
  const { scratch, model } = packed;
  const sharing = { isOn: true, isOnNetwork: false, port: await freePort(), names: [] };
  writeFiles(scratch.project, SHIPPED_PARTS.project);
  writeFiles(scratch.home, {
    ...SHIPPED_PARTS.home,
    'desktop.json': JSON.stringify({ version: 1, checksForUpdates: false, sharing }),
  });

  const site = await startSite({ '/': '<h1>Shop</h1>' });
  const browse = { name: 'browser', args: { action: 'open', url: site.origin } };
  model.play({ calls: [...SHIPPED_PARTS.calls, browse] }, { text: 'Packed and working.' });

  await withPackedApp(packed, async (page) => {
    const { chooseFolder, send, chat } = partsOf(page);

    await chooseFolder(scratch.project);
    await send('Try everything');
    await expect(chat).toContainText('Packed and working.', { timeout: 60_000 });

    expect(page.url()).toContain('/app.asar/');
    expect(model.requests.at(-1).results).toEqual([
      ...SHIPPED_PARTS.results,
      expect.stringContaining('heading "Shop"'),
    ]);
    expect(await scriptOfPage(`http://127.0.0.1:${sharing.port}/`)).toContain('Back to this computer');

    await partsOf(page).message.fill('!test -t 0 && echo "in a $(echo terminal)"');
    await page.keyboard.press('Enter');
    await expect(chat).toContainText('in a terminal', { timeout: 30_000 });
  }).finally(() => site.close());
}
