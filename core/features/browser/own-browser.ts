import { spawn } from 'node:child_process';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import type { BrowserContext, BrowserType, ConnectOverCDPTransport } from 'playwright-core';
import type { Environment } from '../../config/home';
import { StderrTail } from '../../workspace/stderr-tail';

export const DIALOG_MARK = 'cairn-dialog:';

/** Electron would show a dialog on the user's screen. So the page says in the console what it asked, and gets a yes. */
const IN_EVERY_PAGE = `
  for (const type of ['alert', 'confirm', 'prompt', 'print'])
    window[type] = (message = '', answer = '') => {
      console.debug('${DIALOG_MARK}' + type + ' ' + message);
      return { confirm: true, prompt: answer }[type];
    };
  delete Navigator.prototype.serviceWorker;`;

interface Start {
  path: string;
  args: string[];
  env: Environment;
  timeout: number;
}

/**
 * Starts the desktop app's own Chromium as a browser. Electron cannot make a profile or a page on request, so each profile is
 * a process that brings its page, and Playwright's own launcher does not fit.
 */
export async function startOwnBrowser(
  chromium: BrowserType,
  { path, args, env, timeout }: Start,
): Promise<BrowserContext> {
  const profile = await mkdtemp(join(tmpdir(), 'cairn-browser-'));
  const child = spawn(path, [...args, `--user-data-dir=${profile}`, '--remote-debugging-pipe'], {
    env,
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  const stderr = new StderrTail(child.stderr);
  const [input, output] = [child.stdio[3] as Writable, child.stdio[4] as Readable];

  // Nothing in the profile is worth a clean exit.
  const transport: ConnectOverCDPTransport = {
    send: (message) => void input.write(`${JSON.stringify(message)}\0`),
    close: () => void child.kill('SIGKILL'),
  };
  let unread = '';
  output.setEncoding('utf8').on('data', (text: string) => {
    const [end, ...rest] = text.split('\0');
    const messages = [unread + end, ...rest];
    unread = messages.pop() ?? '';
    // Playwright expects the promises of one message to settle before the next arrives.
    for (const message of messages) setImmediate(() => transport.onmessage?.(JSON.parse(message) as object));
  });

  const end = (): void =>
    void rm(profile, { recursive: true, force: true, maxRetries: 5 })
      .catch(() => {})
      .then(() => transport.onclose?.());
  child.on('exit', end).on('error', end);
  for (const pipe of [input, output]) pipe.on('error', () => transport.close());

  try {
    const [context] = (await chromium.connectOverCDP(transport, { noDefaults: true, timeout })).contexts();
    if (!context) throw new Error('It has no profile');

    if (context.pages().length === 0) await context.waitForEvent('page', { timeout });
    await context.addInitScript(IN_EVERY_PAGE);
    return context;
  } catch (error) {
    transport.close();
    throw new Error(stderr.text.trim().split('\n').at(-1) || String(error), { cause: error });
  }
}
