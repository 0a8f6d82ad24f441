import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import { createServer as createEverything } from '@modelcontextprotocol/server-everything/dist/server/index.js';
import { isAlive } from '../support/processes';
import { writeFiles } from '../support/scratch';
import { expect, test } from './support/fixtures';
import { partsOf } from './support/window';

test('the app calls a server over HTTP and one over stdio, whose progress shows on its line', async ({
  launchDesktop,
  model,
  scratch,
}) => {
  const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => 'session' });
  await createEverything().server.connect(transport);
  const remote = createServer((request, response) => void transport.handleRequest(request, response));
  await once(remote.listen(0, '127.0.0.1').unref(), 'listening');

  const program = join(import.meta.dirname, '../support/mcp/stdio-server.mjs');
  const mcpServers = {
    maths: { url: `http://127.0.0.1:${(remote.address() as AddressInfo).port}/mcp` },
    notes: {
      command: process.execPath,
      args: [program, JSON.stringify({ log: join(scratch.root, 'heard') })],
    },
  };
  const config = { detectLocalServers: false, permissions: { mode: 'bypass' }, mcpServers };
  writeFiles(scratch.home, { 'config.yaml': JSON.stringify(config) });
  model.play(
    { calls: [{ name: 'mcp__maths__get-sum', args: { a: 2, b: 3 } }, { name: 'mcp__notes__about' }] },
    { calls: [{ name: 'mcp__notes__work', args: { steps: 3, hangs: true } }] },
  );

  const { app, page } = await launchDesktop();
  const { send, chat, button } = partsOf(page);
  await send('Add up, then index my notes.');

  await expect(chat.getByRole('button', { name: /notes: work/ })).toContainText('75%Step 3');
  await page.screenshot({ path: join(process.env.CAIRN_SCREENSHOTS, 'mcp-progress.png') });
  await button('Stop').click();
  await expect(chat.getByRole('button', { name: /notes: work/ })).not.toContainText('75%');

  const [sum, about] = model.requests.at(-1).results;
  expect(sum).toBe('The sum of 2 and 3 is 5.');
  await app.close();
  await expect.poll(() => isAlive(/"pid":(\d+)/.exec(about)[1])).toBe(false);
});
