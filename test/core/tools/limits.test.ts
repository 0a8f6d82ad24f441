import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Approve } from '../../../core/permissions/approval-broker';
import { parseBash } from '../../../core/permissions/shell/parser';
import { writeFile } from '../../../core/tools/change-file';
import type { ToolContext } from '../../../core/tools/tool';
import { latch, startEngine, testTool, until } from '../../support/engine';
import { makePng } from '../../support/faults';
import { many, MB, takeIntervals, watchDeadlines } from '../../support/limits';
import { send, startSite, type Route } from '../../support/web-site';

async function withSite(routes: Record<string, Route>) {
  const site = await startSite(routes);
  onTestFinished(site.close);
  return { origin: site.origin, ...(await startEngine({ mode: 'bypass', host: { fetch } })) };
}

test('a write of over 16 MB is refused, and makes no file', async () => {
  const { home, session, project } = await startEngine();
  const args = { file_path: 'big', content: '字'.repeat((16 * MB) / 3 + 1) };
  const context = { workspace: project, session, signal: new AbortController().signal } as ToolContext;

  await expect(writeFile(home).run(args, context)).rejects.toThrow('more than 16 MB. Use a command');
  expect(existsSync(join(project, 'big'))).toBe(false);
});

test('a command that names no timeout is stopped after 2 minutes', async () => {
  const { call } = await startEngine({ mode: 'bypass' });
  const expire = watchDeadlines();
  const [result] = await Promise.all([call('bash', { command: 'sleep 600' }), expire(120_000)]);

  expect(result).toMatchObject({
    outcome: 'error',
    output: expect.stringContaining('after 120000 ms. Pass a longer timeout'),
  });
});

test('a search that has taken a minute ends, and says that there may be more', async () => {
  const { call } = await startEngine({ files: { 'a.txt': '' } });
  // Due as soon as it is set, since a real search would otherwise be over first.
  const real = setTimeout;
  const spy = vi.spyOn(globalThis, 'setTimeout').mockImplementation((run: () => void, ms, ...args) => {
    if (ms === 60_000) queueMicrotask(run);
    return real(run, ms, ...args);
  });
  onTestFinished(() => spy.mockRestore());

  expect((await call('glob', { pattern: '*' })).output).toContain('The search stopped here. Narrow');
});

test('a line that has taken half a second to parse counts as one that cannot be read', async () => {
  const line = 'ls; '.repeat(1000);
  const parsedAfter = async (ms: number) => {
    const now = vi.spyOn(performance, 'now').mockReturnValue(ms).mockReturnValueOnce(0);
    return (await parseBash(line).finally(() => now.mockRestore())).type;
  };
  await parseBash('ls');

  expect([await parsedAfter(500), await parsedAfter(501)]).toEqual(['program', 'ERROR']);
});

test('a session forgets the oldest of its tasks once 20 more have ended', async () => {
  const { call, calls, engine, session } = await startEngine({ mode: 'bypass' });
  const ids = [];
  for (const count of [1, 7, 7, 6]) {
    const task = () => ({ name: 'bash', args: { command: 'true', run_in_background: true } });
    for (const { output } of await calls(...many(count, task))) ids.push(/task (\w+)/.exec(output)[1]);
    await until(() => engine.shells.taskCount === 0);
  }

  expect(engine.shells.tasks(session.id).map(({ identity }) => identity.id)).toEqual(ids.slice(1));
  expect((await call('task_output', { id: ids[0] })).outcome).toBe('error');
});

test('a call asks about 10 hosts, and is denied the next with nobody asked', async () => {
  const approve = vi.fn<Approve>(async () => ({ decision: 'allow' }));
  const reach = testTool('reach', {
    run: async (_, { hosts }) => {
      const answers = [];
      for (let count = 1; count <= 11; count++) answers.push(await hosts.allows(`h${count}.test`));
      return { output: answers.join() };
    },
  });
  const { call } = await startEngine({ host: { approve, features: [{ tools: [reach] }] } });

  expect((await call('reach')).output).toBe(`${'true,'.repeat(10)}false`);
  expect(approve).toHaveBeenCalledTimes(10);
});

test('a document or an image of over 10 MB is refused, with another way to get it', async () => {
  const padded = (start: Buffer) => Buffer.concat([start], 10 * MB + 1);
  const { call, origin } = await withSite({
    '/a.pdf': send('application/pdf', padded(Buffer.from('%PDF-1.4'))),
    '/a.png': send('image/png', padded(await makePng(8, 8))),
  });

  for (const path of ['/a.pdf', '/a.png'])
    expect((await call('web_fetch', { url: origin + path })).output).toContain('over 10 MB. Download it');
});

test('a download that names no timeout fails after 30 s', async () => {
  const asked = latch();
  const { call, origin } = await withSite({ '/': () => asked.open() });
  const pass = takeIntervals();
  const [{ output }] = await Promise.all([
    call('web_fetch', { url: origin }),
    asked.opened.then(() => pass(30_000)),
  ]);

  expect(output).toContain('did not finish answering within 30 s');
});
