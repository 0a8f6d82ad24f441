import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { intToRGBA, Jimp } from 'jimp';
import { pathWithout } from '../support/programs';
import { writeFiles } from '../support/scratch';
import { redirect, send, startSite } from '../support/web-site';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

/** Another program's window, which lies under Cairn's. It is red, and notes what it is given. */
const TARGET = `<body style="margin:0"><textarea style="width:100vw;height:100vh;background:red"></textarea><script>
  seen = [];
  for (const type of ['mousedown', 'mouseup', 'wheel'])
    addEventListener(type, (event) => seen.push([type, event.screenX, event.screenY]));
</script>`;

test('the app fetches, browses with no browser installed, and sees and drives the screen only when allowed, with its own window away', async ({
  launchDesktop,
  display,
  model,
  scratch,
}) => {
  let hasEnded = false;
  const denied = await startSite({}, '127.0.0.2');
  const site = await startSite({
    '/old': redirect('/new'),
    '/new': send('text/html', gzipSync('<h1>Moved</h1>'), 200, {
      'content-encoding': 'gzip',
      'x-name': 'Ã©',
    }),
    '/ask': `<script>document.title = confirm('Sure?'); fetch('${denied.origin}')</script>`,
    '/away': redirect(denied.origin),
    '/items': send('text/plain', '', 204),
    '/endless': (response) => {
      const more = () => response.write(Buffer.alloc(1e6, 'a'));
      response.on('drain', more).on('close', () => (hasEnded = true));
      more();
    },
  });
  const call = (name: string, args = {}) => ({ name, args });
  const fetching = [
    ...['/old', '/away', '/endless'].map((path) => call('web_fetch', { url: site.origin + path })),
    call('http', { url: `${site.origin}/items`, method: 'POST', body: { a: 1 } }),
    call('browser', { action: 'open', url: `${site.origin}/old` }),
    call('browser', { action: 'open', url: `${site.origin}/ask`, width: 390 }),
    call('browser', {
      action: 'evaluate',
      script: 'async () => [innerWidth, typeof require, await Notification.requestPermission()]',
    }),
    call('browser', { action: 'screenshot' }),
    call('browser', { action: 'close' }),
    call('system_info'),
    call('clipboard', { action: 'write', text: '剪贴' }),
  ];
  const asking = [
    call('screenshot'),
    call('computer', { action: 'drag', x: 400, y: 300, to_x: 500, to_y: 350 }),
    call('computer', { action: 'type', text: '-a $(b) "C"' }),
    call('computer', { action: 'key', key: 'ctrl+v' }),
    call('clipboard', { action: 'read' }),
  ];
  model.play({ calls: fetching }, { calls: asking }, { text: 'Finished.' });

  writeFiles(scratch.home, {
    'config.yaml':
      'detectLocalServers: false\npermissions: {mode: bypass, deny: ["WebFetch(domain:127.0.0.2)"]}',
    'desktop.json': JSON.stringify({ preferences: { approvals: 'card' } }),
  });
  const { app, page } = await launchDesktop({
    env: { XDG_SESSION_TYPE: 'x11', PATH: pathWithout(/chrom|edge/, scratch.root) },
  });
  const { send: say, card, chat } = partsOf(page);

  const opened = app.waitForEvent('window');
  await app.evaluate(async ({ BrowserWindow }, html) => {
    const [own] = BrowserWindow.getAllWindows();
    const other = new BrowserWindow({
      x: 300,
      y: 200,
      width: 500,
      height: 699,
      frame: false,
      title: 'Other',
    });
    await other.loadURL(`data:text/html,${encodeURIComponent(html)}`);
    own.moveTop();
  }, TARGET);
  const target = await opened;

  await say('Go');
  // The first step starts a browser and downloads a large page, which takes long beside other tests.
  await expect.poll(() => model.requests.length, { timeout: 60_000 }).toBe(2);
  for (const text of [
    'picture of your main screen',
    'Drag from (400, 300)',
    'Type: -a',
    'Press ctrl+v',
    'password',
  ]) {
    await expect(card).toContainText(text);
    await card.getByRole('button', { name: /^Allow once/ }).click();
  }
  await expect(chat).toContainText('Finished.');
  site.close();
  denied.close();

  expect(model.requests[1].results).toEqual([
    `URL: ${site.origin}/new\n\n# Moved`,
    expect.stringMatching(/127\.0\.0\.2:\d+ was not allowed/),
    expect.stringContaining('Only the first 10 MB'),
    expect.stringMatching(/^204 No Content/),
    expect.stringContaining('heading "Moved"'),
    expect.stringMatching(/Title: true\nA dialog \(confirm\) was accepted: Sure\?\nBlocked: 127\.0\.0\.2/),
    expect.stringContaining('Value: [390,"undefined","denied"]'),
    expect.stringContaining('The screenshot is attached'),
    expect.stringContaining('The browser is closed'),
    expect.stringContaining('Displays: 1440 by 900 at 1x'),
    'The text is on the clipboard.',
  ]);
  expect(hasEnded).toBe(true);
  expect(denied.visits).toEqual([]);
  expect(site.visits.find(({ method }) => method === 'POST').body).toBe('{"a":1}');
  expect(model.requests[2].results.at(-1)).toBe('剪贴');

  // The screen's 1440 pixels are the picture's 1327, in which the other window starts at 276.
  const [id] = readdirSync(join(scratch.home, 'sessions'));
  const folder = join(scratch.home, 'sessions', id, 'images');
  const pictures = await Promise.all(
    readdirSync(folder).map((name) => Jimp.fromBuffer(readFileSync(join(folder, name)))),
  );
  const [ofPage, picture] = pictures.toSorted((a, b) => a.width - b.width);
  expect([ofPage.width, ofPage.height]).toEqual([390, 800]);
  expect([picture.width, picture.height]).toEqual([1327, 829]);
  expect([272, 282].map((x) => intToRGBA(picture.getPixelColor(x, 820)).r > 200)).toEqual([false, true]);

  expect(await target.evaluate('seen')).toEqual([
    ['mousedown', 434, 326],
    ['mouseup', 543, 380],
  ]);
  await expect(target.getByRole('textbox')).toHaveValue('-a $(b) "C"剪贴');
  expect(display.xdotool('search', '--onlyvisible', '--name', '^Cairn$')).not.toBe('');
  await target.close();
});
