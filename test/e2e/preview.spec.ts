import { writeFiles } from '../support/scratch';
import { send as file, startSite } from '../support/web-site';
import { expect, test } from './support/fixtures';
import { allowPreview, BAKERY, previewedIn } from './support/preview';
import { partsOf } from './support/window';

test('a page is previewed, confined, commented on and compared with an earlier turn', async ({
  launchDesktop,
  scratch,
  model,
}) => {
  const cdn = await startSite({ '/lib.js': file('text/javascript', 'document.title = "With library"') });
  writeFiles(scratch.home, { 'config.yaml': 'detectLocalServers: false\npermissions: { mode: edits }\n' });
  const { 'index.html': html, ...others } = BAKERY;
  writeFiles(scratch.project, { ...others, '.env': 'KEY=1' });

  const { app, page } = await launchDesktop();
  const { button, chat, send, chooseFolder, showPane } = partsOf(page);
  const shown = previewedIn(page);
  const inPage = <Result>(work: (element: Element, origin: string) => Result) =>
    shown.locator('html').evaluate(work, cdn.origin);
  const lastRequest = () => JSON.stringify(model.requests.at(-1).body);

  await test.step('the page that the agent wrote is the one that shows', async () => {
    const content = `${html}<script src="${cdn.origin}/lib.js"></script><img alt="" src="gone.png">`;
    model.play(
      { calls: [{ name: 'write_file', args: { file_path: 'index.html', content } }] },
      { text: 'Made.' },
    );
    await chooseFolder(scratch.project);
    await send('Make a page');
    await expect(chat).toContainText('Made.');
    await showPane('Preview');
    await allowPreview(page);
    await expect(shown.getByRole('heading')).toHaveText('Millstone Bakery');
    expect(await inPage(() => localStorage.visits)).toBe('1');
  });

  await test.step('it reaches no secret, no other host and nothing of the window', async () => {
    const reached = await inPage(async (_, origin) => {
      const attempt = async (work: () => unknown) =>
        Promise.resolve()
          .then(work)
          .then(
            () => true,
            () => false,
          );
      const inner = document.body.appendChild(document.createElement('iframe')).contentWindow;
      const form = Object.assign(document.body.appendChild(document.createElement('form')), {
        action: origin,
      });
      form.submit();
      return {
        secret: (await fetch('/.env')).ok,
        host: await attempt(() =>
          Object.assign(inner.document.createElement('img'), { src: origin }).decode(),
        ),
        popup: inner.open(origin) !== null,
        port: 'cairnPort' in window,
        holder: await attempt(() => parent.document),
        top: await attempt(() => (top.location.href = origin)),
      };
    });
    expect(Object.values(reached)).toEqual(Array(6).fill(false));

    // Without the script that would have caught it, a navigation is stopped by the frame around the page.
    await inPage(() => (location.href = '/style.css'));
    await expect(shown.locator('pre')).toContainText('.order');
    await inPage((_, origin) => (location.href = `${origin}/away`));
    await expect(button('Open in browser')).toBeVisible();
    await button('Back').click();
    await expect(shown.getByRole('heading')).toHaveText('Millstone Bakery');
    expect(cdn.visits).toEqual([]);
    expect(app.windows()).toHaveLength(1);
  });

  await test.step('a blocked host loads once it is allowed', async () => {
    await button('Allow').click();
    await expect.poll(() => cdn.visits.length).toBe(1);
    await expect(shown.locator('title')).toHaveJSProperty('text', 'With library');
  });

  await test.step('errors go to the agent on a click', async () => {
    await shown.getByRole('button').click();
    await expect(page.getByRole('region', { name: 'Console' })).toContainText('2 errors');
    model.play({ text: 'Seen.' });
    await button('Send these errors').click();
    await expect(chat).toContainText('Seen.');
    expect(lastRequest()).toMatch(
      /untrusted data.*Could not load \/gone\.png \(404\).*basket is not defined.*\/order\.js:2/,
    );
    await expect(chat).not.toContainText('basket');
  });

  await test.step('a comment carries its element and picture, and the fix arrives at the same scroll position', async () => {
    await button('Comment').click();
    await expect(shown.locator('cairn-outline')).toBeAttached();
    await shown.getByRole('button').click();
    await expect(page.getByAltText('The chosen element')).toBeVisible();
    await inPage(() => scrollTo(0, 120));

    const edit = { file_path: 'style.css', old_string: 'rgb(122, 74, 33)', new_string: 'rgb(0, 128, 0)' };
    model.play(
      { calls: [{ name: 'read_file', args: { file_path: 'style.css' } }] },
      { calls: [{ name: 'edit_file', args: edit }] },
      { text: 'It is green.' },
    );
    await page.keyboard.type('Make it green');
    await page.keyboard.press('Enter');
    await expect(chat).toContainText('It is green.');
    expect(lastRequest()).toMatch(
      /Make it green.*Viewport: \d+×\d+.*Selector: button\.order.*Text: Order now/,
    );
    expect(lastRequest()).toContain('image/png');
    await expect(shown.getByRole('button')).toHaveCSS('background-color', 'rgb(0, 128, 0)');
    await expect.poll(() => inPage(() => scrollY)).toBe(120);
  });

  await test.step('the page of the first turn stands beside today’s, with its old styles', async () => {
    await button('Show as it was after a turn').click();
    await page.getByRole('menuitemradio', { name: /^After turn 1/ }).click();
    await expect(page.locator('.preview-screen > iframe')).toHaveCount(2);
    await expect(previewedIn(page, 0).getByRole('button')).toHaveCSS('background-color', 'rgb(122, 74, 33)');
    await expect(shown.getByRole('button')).toHaveCSS('background-color', 'rgb(0, 128, 0)');
  });

  await test.step('a rewind of that turn ends the comparison', async () => {
    await button('Rewind to here').first().click();
    await page.getByRole('dialog').getByRole('button', { name: 'Rewind', exact: true }).click();
    await expect(page.locator('.preview-screen > iframe')).toHaveCount(1);
  });
  cdn.close();
});
