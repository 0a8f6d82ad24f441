import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openWindow, startEngine, until } from '../../support/engine';
import { sized } from '../../support/fuzz';

const KEY = 'sk-test-0123456789abcdef';
const MEGABYTE = 1024 * 1024;

test('output that is too long goes whole to a private file, with keys hidden', async () => {
  const { call, session } = await startEngine({ mode: 'bypass', apiKey: KEY, files: { key: `${KEY}\n` } });
  const { output } = await call('bash', { command: 'seq 1 50000; cat key; seq 50001 100000' });

  const [, path] = /\[The whole output is in (.*)\]$/.exec(output);
  const lines = Array.from({ length: 100_000 }, (_, index) => `${index + 1}\n`);
  expect(path.startsWith(join(session.folder, 'output'))).toBe(true);
  expect(readFileSync(path, 'utf8')).toBe(lines.toSpliced(50_000, 0, '[key hidden]\n').join(''));
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('short output is cleaned, keeps the order of both streams, and leaves no file', async () => {
  const { call, session } = await startEngine({ mode: 'bypass' });
  const command = String.raw`printf '\033[31mred\033[0m\n'; echo two >&2; printf '10%%\r50%%\r100%%\n'`;

  expect((await call('bash', { command })).output).toBe('red\ntwo\n100%');
  expect(readdirSync(join(session.folder, 'output'))).toEqual([]);
  expect(readdirSync(join(session.folder, 'commands'))).toEqual([]);
});

test('a window sees the end of the output while the command runs, and the log does not', async () => {
  const { engine, session, server, ask, events } = await startEngine({ mode: 'bypass' });
  server.play({ calls: [{ name: 'bash', args: { command: 'seq 1 20000; printf "half%s" way; sleep 60' } }] });
  const ended = ask('Go');

  const { step, call } = await until(() => events('call.started')[0]);
  const live = await (await openWindow(engine)).view('output', `${session.id}/${step}/${call}`);
  await until(() => live().text.endsWith('20000\nhalfway'));
  expect(live().text.length).toBeLessThan(8100);
  expect(JSON.stringify(events())).not.toContain('halfway');

  await engine.turns.stop(session);
  await ended;
  expect(events('call.finished')[0]).toMatchObject({
    outcome: 'stopped',
    output: expect.stringContaining('halfway'),
  });
});

test.each([
  ['in lines', 'yes "a line of output, as a build might print it"'],
  ['on one line', String.raw`tr '\0' x </dev/zero`],
])(
  'hundreds of megabytes printed %s cost under 100 MB, and Stop ends the command',
  { timeout: 120_000 },
  async (_, source) => {
    const { engine, session, server, ask, call, events, project } = await startEngine({ mode: 'bypass' });
    await call('bash', { command: 'true' });
    const command = `${source} | head -c ${sized(256, 1024) * MEGABYTE}; touch printed; ${source}`;
    server.play({ calls: [{ name: 'bash', args: { command } }] });

    const before = process.memoryUsage.rss();
    let peak = before;
    const ended = ask('Go');
    await expect
      .poll(
        () => {
          peak = Math.max(peak, process.memoryUsage.rss());
          return existsSync(join(project, 'printed'));
        },
        { timeout: 110_000, interval: 20 },
      )
      .toBe(true);

    await engine.turns.stop(session);
    expect((await ended).outcome).toBe('stopped');
    expect(peak - before).toBeLessThan(100 * MEGABYTE);

    const [, path] = /\[The first 64 MB of the output are in (.*)\]/.exec(events('call.finished')[1].output);
    expect(statSync(path).size).toBe(64 * MEGABYTE);
  },
);
