import { join } from 'node:path';
import { ASKING, BOOKED, callAsk } from '../support/mcp/asking';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

test("a server's form is checked and survives a reload, and its page opens only on a click", async ({
  launchDesktop,
  model,
  scratch,
}) => {
  const desk = {
    command: process.execPath,
    args: [join(import.meta.dirname, '../support/mcp/stdio-server.mjs'), JSON.stringify(ASKING)],
  };
  const config = {
    mcpServers: { desk },
    permissions: { mode: 'bypass' },
    memory: { extract: false, summaries: false },
  };
  writeFiles(scratch.home, { 'config.yaml': JSON.stringify(config) });
  const url = 'http://127.0.0.1:1/pay';
  const properties = {
    password: { type: 'string' },
    news: { type: 'boolean' },
    day: { type: 'string', format: 'date' },
  };
  const signIn = { message: 'Sign in', requestedSchema: { type: 'object', properties } };
  model.play(
    callAsk(),
    callAsk({ question: signIn }),
    callAsk({ question: { mode: 'url', message: 'Pay', elicitationId: '1', url } }),
    {
      text: 'Booked.',
    },
  );

  const { app, page } = await launchDesktop();
  const { send, button, chat } = partsOf(page);
  const card = page.getByRole('region', { name: 'Question' });
  const opened = () => app.evaluate(() => globalThis.opened);
  await app.evaluate(({ shell }) => {
    globalThis.opened = [];
    shell.openExternal = async (address) => void globalThis.opened.push(address);
  });

  await send('Book a table');
  await expect(card).toContainText('The MCP server desk asks');
  await card.getByLabel('Room').selectOption('Terrace');
  for (const name of ['Cake', 'Flowers', 'Remind me']) await card.getByLabel(name).click();
  await button('Submit').click();
  await expect(card.getByLabel('Email')).toBeFocused();
  await expect(card.getByLabel('Email')).toHaveAccessibleDescription(/This needs an answer/);
  await page.keyboard.type(BOOKED.email);

  await page.reload();
  await button('Submit').click();

  await expect(card.getByLabel('password')).toHaveAttribute('type', 'password');
  await card.getByLabel('password').fill('hunter22');
  await card.getByLabel('day').pressSequentially('0312');
  await button('Submit').click();
  await expect(card.getByLabel('day')).toHaveAccessibleDescription(/Enter a date/);
  await card.getByLabel('day').fill('2026-03-12');
  await button('Submit').click();

  await expect(card).toContainText('open a page on 127.0.0.1:1');
  expect(await opened()).toEqual([]);
  await button('Open in browser').click();
  await expect(chat).toContainText('Booked.');
  await expect.poll(opened).toEqual([url]);
  expect(
    model.requests
      .at(-1)
      .results.slice(0, 2)
      .map((result) => JSON.parse(result)),
  ).toEqual([
    { action: 'accept', content: BOOKED },
    { action: 'accept', content: { password: '[hidden]', news: false, day: '2026-03-12' } },
  ]);
});
