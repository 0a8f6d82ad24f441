import { expect, test } from 'vitest';
import { eventually, openWindow, refusalOf, startEngine } from '../../support/engine';

test("a session's grants are edited without duplicates, and another process reads the same", async () => {
  const { engine, project, another } = await startEngine();
  const { send } = await openWindow(engine);
  const session = await engine.sessions.create({ workspace: project, mode: 'normal' });
  const grant = (rule: string) => ({ session: session.id, rule });
  await session.record({ type: 'grants.set', grants: ['Bash(a)', 'Bash(b)', 'Bash(c)', 'Bash(d)'] });

  await Promise.all([
    send('grant.edit', { grant: grant('Bash(a)'), rule: ' Bash(b) ' }),
    send('grant.revoke', grant('Bash(c)')),
  ]);
  await send('grant.edit', { grant: grant('Bash(c)'), rule: 'Bash(*)' });
  expect((await refusalOf(send('grant.edit', { grant: grant('Bash(d)'), rule: 'Bash(' }))).key).toBe(
    'error.badRule',
  );

  expect((await (await another()).sessions.get(session.id)).state.grants).toEqual(['Bash(b)', 'Bash(d)']);
});

test('hosts that are added at once are all kept, and what is no host is refused', async () => {
  const { engine } = await startEngine();
  const { view, send } = await openWindow(engine);
  const settings = await view('settings');

  for (const host of ['', '*', 'a b', 'a.*.test'])
    expect((await refusalOf(send('network.allow', { host }))).key).toBe('error.badHost');
  await Promise.all(
    ['a.test', '*.b.test', 'https://A.test:80/docs'].map((host) => send('network.allow', { host })),
  );

  await eventually(() => expect(settings().hosts.toSorted()).toEqual(['*.b.test', 'a.test']));
});

test('a typed rule must name a tool', async () => {
  const { engine } = await startEngine();
  const rules = ['bash(touch *)', 'Edit(a)', 'WebFetch(domain:a.test)', 'todo_*', 'mcp__docs'];

  expect(await engine.call('rules.check', { rules })).toEqual(rules);
  await expect(engine.call('rules.check', { rules: ['Bsh(touch *)'] })).rejects.toThrow(
    /no tool named “Bsh”/,
  );
});
