import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { settingsAt } from '../../../../core/agent/workspace-settings';
import type { Approve } from '../../../../core/permissions/approval-broker';
import { browserPlaces } from '../../../../core/features/browser/find-browser';
import { PageHosts } from '../../../../core/features/browser/page-hosts';
import { Tabs } from '../../../../core/features/browser/tabs';
import { setUpCli } from '../../../support/cli';
import { startEngine, until } from '../../../support/engine';
import { takeIntervals } from '../../../support/limits';
import { isAlive } from '../../../support/processes';
import { findProgram, missingPrograms } from '../../../support/programs';
import { writeFiles } from '../../../support/scratch';
import { redirect, send, startSite, type Route } from '../../../support/web-site';

// Only Linux answers on every loopback address, which stand in here for other hosts.
const isSkipped = Boolean(missingPrograms('chromium')) || process.platform !== 'linux';

async function siteOn(host: string, routes: Record<string, Route> = {}) {
  const site = await startSite(routes, host);
  onTestFinished(site.close);
  return site;
}

/** Chromium behind a script that notes its process, which leads a group of its own. */
function watchedBrowser(folder: string) {
  const [path, pidFile] = [join(folder, 'my browser'), join(folder, 'pid')];
  writeFileSync(path, `#!/bin/sh\necho $$ > '${pidFile}'\nexec '${findProgram('chromium')}' "$@"\n`, {
    mode: 0o755,
  });

  const pid = () => readFileSync(pidFile, 'utf8').trim();
  const isRunning = () =>
    execFileSync('ps', ['-e', '-o', 'pgid=,stat='], { encoding: 'utf8' }).match(
      new RegExp(`^ *${pid()} [^Z]`, 'm'),
    );
  return { path, pid, isRunning, hasStarted: () => existsSync(pidFile) };
}

async function stateOf(engine, probes: boolean) {
  const place = await settingsAt(engine, null);
  const feature = engine.features.find(({ tools }) => tools?.some(({ name }) => name === 'browser'));
  return (await feature.inspect(place, probes))[0];
}

async function expectFolderPages({ call, events, project, site, asked }) {
  writeFiles(project, {
    '.env': 'PASSWORD=canary',
    'site/app.js': `console.error('no stock');\ndocument.querySelector('button').onclick = () => total();`,
    'site/菜单 1.html':
      '<button>Order</button><img src="cake.png"><script type="module" src="app.js"></script>',
  });
  const browse = async (args: object) => (await call('browser', args)).output;
  asked();

  const opened = await browse({ action: 'open', url: 'site/菜单 1.html', width: 390 });
  expect(opened).toContain('- GET failed with 404 (./site/cake.png)');
  expect(opened).toContain('- Console error: no stock (./site/app.js:1)');

  const clicked = await browse({ action: 'click', ref: /"Order".*?ref=(\w+)/.exec(opened)[1] });
  expect(clicked).toMatch(
    /Errors on the page:\n- Uncaught ReferenceError: total is not defined \(.\/site\/app.js:2:\d+\)\n(?!- (GET|Console))/,
  );
  expect(JSON.stringify(await events())).toContain('"subject":"click button \\"Order\\""');

  const value = async (script: string) => (await browse({ action: 'evaluate', script })).split('Value: ')[1];
  expect(await value('[innerWidth, document.querySelectorAll("button"), NaN]')).toBe(
    '[390,["<button>Order</button>"],"NaN"]',
  );
  expect(await value('async () => (await fetch("/app.js")).text()')).toContain('no stock');
  expect(await value('async () => (await fetch("/.env")).text()')).not.toContain('canary');
  expect(await browse({ action: 'evaluate', script: 'nothing.here' })).toContain('nothing is not defined');

  site.visits.length = 0;
  const send = `Promise.allSettled(['GET', 'POST'].map((method) => fetch('${site.origin}', { method, mode: 'no-cors' })))`;
  expect(await browse({ action: 'evaluate', script: send })).toContain('POST was not sent');
  expect(site.visits.map(({ method }) => method)).toEqual(['GET']);
  expect(await browse({ action: 'open', url: 'missing.html' })).toContain('missing.html does not exist');
  expect(asked()).toEqual([]);
}

test.skipIf(isSkipped)(
  'the browser fills in a form, reaches only what the gate allows, and gives up on a silent page',
  async () => {
    const other = await siteOn('127.0.0.2', {
      '/': '<h1>Elsewhere</h1>',
      '/lib.js': send('text/javascript', ''),
    });
    const far = other.origin;
    const farHost = new URL(far).host;
    const site = await siteOn('127.0.0.1', {
      '/': `<meta charset="utf-8"><title>Shop</title><script src="${far}/lib.js"></script><img src="/away"><iframe src="${far}"></iframe>
      <script>new WebSocket('${far.replace('http', 'ws')}'); fetch('${far}/beacon'); document.cookie = 'cart=1'</script>
      <form method="post" action="/order"><input name="item" aria-label="Item"><button>Buy</button></form>
      <a href="${far}" target="_blank">Popup</a> <a href="/file">File</a>`,
      '/order': '<h1>Thanks</h1>',
      '/away': redirect(far),
      '/file': send('application/zip', 'zip', 200, { 'content-disposition': 'attachment' }),
    });
    let connections = 0;
    other.server.on('connection', () => connections++);

    let allowsOther = false;
    const approve = vi.fn<Approve>(async ({ detail }) => ({
      decision: detail === farHost && !allowsOther ? 'deny' : 'allow',
    }));
    const { call, engine, session, root, home, project, events } = await startEngine({ host: { approve } });
    const watched = watchedBrowser(root);
    const config = {
      browser: { path: watched.path },
      permissions: { network: ['localhost'], ask: ['WebFetch(domain:127.0.0.2)'] },
    };
    writeFileSync(join(home, 'config.yaml'), JSON.stringify(config));

    let last = '';
    const browse = async (args: object) => (last = (await call('browser', args)).output);
    const refOf = (name: string) => new RegExp(`"${name}".*?ref=(\\w+)`).exec(last)[1];
    const asked = () => approve.mock.calls.splice(0).map(([request]) => request.detail);

    expect(await stateOf(engine, false)).toMatchObject({ status: 'ready', runs: watched.path });
    expect(watched.hasStarted()).toBe(false);

    expect(await browse({ action: 'open', url: site.origin })).toMatch(
      /Title: Shop\nBlocked: 127\.0\.0\.2:\d+\./,
    );
    expect(asked()).toEqual([]);

    await browse({ action: 'type', ref: refOf('Item'), text: '绿茶' });
    expect(await browse({ action: 'click', ref: refOf('Buy') })).toContain('heading "Thanks"');
    expect(approve.mock.calls[1][0].summary[0].values).toEqual({ element: 'button "Buy"' });
    expect(asked()).toEqual(['input 127.0.0.1', 'input 127.0.0.1']);
    expect(decodeURIComponent(site.visits.find(({ url }) => url === '/order').body)).toBe('item=绿茶');

    await browse({ action: 'back' });
    await browse({ action: 'click', ref: refOf('File') });
    await until(
      async () => last.includes('A download was refused') || !(await browse({ action: 'snapshot' })),
    );
    expect(await browse({ action: 'click', ref: refOf('Popup') })).toContain(
      `${farHost}, which was not allowed`,
    );
    expect(await browse({ action: 'open', url: `${site.origin}/away` })).toContain('which was not allowed');
    expect(asked().filter((detail) => detail === farHost)).toHaveLength(2);
    expect(connections).toBe(0);

    allowsOther = true;
    expect(await browse({ action: 'open', url: `${site.origin}/away` })).toContain('heading "Elsewhere"');
    expect(asked()).toEqual([farHost]);
    expect((await call('browser', { action: 'screenshot' })).images).toMatchObject([
      { mediaType: 'image/png' },
    ]);
    expect(await browse({ action: 'screenshot', url: site.origin })).toContain('screenshot does not use url');
    site.routes['/size'] = '<script>document.write(innerWidth)</script>';
    expect(await browse({ action: 'open', url: `${site.origin}/size`, width: 390 })).toContain('390');
    await browse({ action: 'open', url: far });
    expect(await browse({ action: 'open', url: `file://${watched.path}` })).toContain(
      'is outside the folder',
    );
    expect(await browse({ action: 'open', url: 'chrome://version' })).toContain(
      'not an http or https address',
    );
    expect(await browse({ action: 'click', ref: 'e999' })).toContain('has no e999');

    await session.record({ type: 'session.changed', mode: 'plan' });
    expect((await call('browser', { action: 'press', key: 'Enter' })).outcome).toBe('denied');
    expect(await browse({ action: 'snapshot' })).toContain('Elsewhere');

    await session.record({ type: 'session.changed', mode: 'normal' });
    await expectFolderPages({ call, events, project, site, asked });

    const pass = takeIntervals();
    site.routes['/silent'] = () => pass(30_000);
    expect(await browse({ action: 'open', url: `${site.origin}/silent` })).toContain(
      'did not respond within 30 s, and was closed',
    );

    await engine.close();
    expect(isAlive(watched.pid())).toBe(false);
  },
  60_000,
);

test.skipIf(isSkipped)(
  'the built command line drives a browser, which does not outlive kill -9',
  async () => {
    let reached = false;
    const site = await siteOn('127.0.0.1', { '/': '<h1>Hello</h1>', '/hold': () => (reached = true) });
    const { start, server, root, home } = await setUpCli({ config: '{}' });
    const watched = watchedBrowser(root);
    writeFileSync(
      join(home, 'config.yaml'),
      JSON.stringify({ browser: { path: watched.path }, permissions: { network: ['localhost'] } }),
    );

    const open = (path: string) => ({ name: 'browser', args: { action: 'open', url: site.origin + path } });
    server.play(
      { calls: [{ name: 'web_fetch', args: { url: site.origin } }, open('/')] },
      { calls: [open('/hold')] },
    );
    const { child } = start(['run', 'Look']);
    await vi.waitUntil(() => reached, 40_000);

    expect(JSON.stringify(server.requests[1].body)).toMatch(/# Hello.*heading \\"Hello\\"/);
    expect(watched.isRunning()).toBeTruthy();
    child.kill('SIGKILL');
    await until(() => !watched.isRunning());
  },
  60_000,
);

test.skipIf(isSkipped)(
  'sessions share a browser and no cookies, and it closes once all of them are idle',
  async () => {
    const site = await siteOn('127.0.0.1', { '/': send('text/html', '', 200, { 'set-cookie': 'a=1' }) });
    const { env, root } = await startEngine();
    const watched = watchedBrowser(root);
    const hosts = {
      allows: async () => true,
      decisionOn: async (host) => (host === new URL(site.origin).host ? 'allow' : 'deny'),
    };
    const settings = { config: { browser: { path: watched.path } } };
    const tabs = new Tabs({ withoutChanged: async (env) => env });
    onTestFinished(() => tabs.close());

    const timers = vi.spyOn(globalThis, 'setTimeout');
    onTestFinished(() => timers.mockRestore());
    for (const id of ['one', 'two', 'one']) {
      const tab = await tabs.open({ session: { id }, env, hosts, settings } as any);
      await tab.hosts.request(new URL(site.origin).host);
      await (await tab.mainPage()).goto(site.origin);
    }
    const cookies = site.visits.filter(({ url }) => url === '/').map(({ headers }) => headers.cookie);
    expect(cookies).toEqual([undefined, undefined, 'a=1']);

    const [[idleOne], [idleTwo]] = timers.mock.calls.filter(([, ms]) => ms === 15 * 60_000);
    idleOne();
    expect([tabs.of('one'), await tabs.of('two').page.title()]).toEqual([undefined, '']);
    idleTwo();
    await until(() => !isAlive(watched.pid()));
  },
  60_000,
);

test('with no browser the tool is not offered, and one that does not start fails only when probed', async () => {
  const { engine, call, home, root } = await startEngine({ config: 'browser: {path: /no/such/browser}' });
  expect((await call('browser', { action: 'snapshot' })).output).toContain(
    'There is no tool named "browser"',
  );
  expect(await stateOf(engine, false)).toMatchObject({
    status: 'failed',
    detail: { key: 'browser.badPath' },
  });

  const path = join(root, 'broken');
  writeFileSync(path, '#!/bin/sh\necho "no libnss" >&2; exit 1', { mode: 0o755 });
  writeFileSync(join(home, 'config.yaml'), `browser: {path: ${path}}`);
  expect(await stateOf(engine, false)).toMatchObject({ status: 'ready' });
  expect(await stateOf(engine, true)).toMatchObject({
    status: 'failed',
    detail: { key: 'browser.cannotStart' },
  });

  writeFileSync(join(home, 'config.yaml'), `browser: {path: ${path}}\ndisabled: ["tool:browser"]`);
  expect(await stateOf(engine, true)).toMatchObject({ status: 'off', actions: ['enable'] });
  expect((await call('browser', { action: 'snapshot' })).output).toContain(
    'There is no tool named "browser"',
  );
});

test("a site's scripts reach this machine only once it was opened, and a new deny rule holds at once", async () => {
  const decisions = { 'a.test': 'ask', 'localhost:80': 'allow' };
  const hosts = new PageHosts({
    allows: async () => true,
    decisionOn: async (host) => decisions[host],
    isAsking: () => false,
  });

  await hosts.request('a.test');
  expect([await hosts.admits('a.test'), await hosts.admits('localhost:80')]).toEqual([true, false]);
  await hosts.request('localhost:80');
  decisions['a.test'] = 'deny';
  expect([await hosts.admits('a.test'), await hosts.admits('localhost:80')]).toEqual([false, true]);
});

test('browsers are looked for where each system installs them', () => {
  expect(browserPlaces({ 'ProgramFiles(x86)': 'D:\\Apps' }, 'win32')).toContain(
    'D:\\Apps\\Microsoft\\Edge\\Application\\msedge.exe',
  );
  expect(browserPlaces({}, 'darwin')[0]).toBe('/Applications/Google Chrome.app/Contents/MacOS/Google Chrome');
  expect(browserPlaces({ PATH: '.:/snap/bin' }, 'linux').every((path) => path.startsWith('/snap/bin/'))).toBe(
    true,
  );
});
