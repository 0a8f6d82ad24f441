import { expect, test } from 'vitest';
import { eventually, openWindow, refusalOf, startEngine } from '../../support/engine';
import { writeFiles } from '../../support/scratch';

test('settings show what was saved, and where each key is but never the key', async () => {
  const { engine, server } = await startEngine();
  const { view, send, received } = await openWindow(engine);
  const settings = await view('settings');
  const form = { name: 'Mine', baseUrl: server.url, protocol: 'anthropic', apiKey: 'sk-typed-0123456789' };
  const preferences = { theme: 'dark', language: 'zh', approvals: 'card' };

  expect(await send('provider.test', form)).toEqual(['test-model']);
  await send('provider.save', form);
  await send('config.update', { mode: 'edits', maxSteps: 5 });
  await send('preferences.set', preferences);

  await eventually(() =>
    expect(settings()).toMatchObject({
      preferences,
      mode: 'edits',
      maxSteps: 5,
      keyFile: expect.stringContaining('keys.json'),
      providers: [{ keyVariable: 'CAIRN_API_KEY' }, { name: 'Mine', hasKey: true }],
    }),
  );
  expect(JSON.stringify(received)).not.toContain('0123456789');
});

test('settings follow a config file that is broken and then mended by hand', async () => {
  const { engine, home } = await startEngine();
  const settings = await (await openWindow(engine)).view('settings');

  writeFiles(home, { 'config.yaml': '\nmaxSteps: many' });
  await eventually(() =>
    expect(settings().problem.message).toMatchObject({ key: 'error.config', values: { line: 2 } }),
  );
  writeFiles(home, { 'config.yaml': 'maxSteps: 3' });
  await eventually(() => expect(settings()).toMatchObject({ problem: null, maxSteps: 3 }));
});

test("a folder's settings apply once the user trusts what they were shown", async () => {
  const { engine, project } = await startEngine({
    files: { '.cairn/config.yaml': 'permissions: {mode: edits}' },
  });
  const { view, send } = await openWindow(engine);
  const folder = await view('folder', project);

  const refusal = await refusalOf(send('folder.trust', { path: project, fingerprint: 'of something else' }));
  expect(refusal.key).toBe('trust.changed');
  expect((await view('folder', project))().mode).toBe('normal');
  await send('folder.trust', { path: project, fingerprint: folder().untrusted.fingerprint });
  await eventually(() => expect(folder()).toMatchObject({ untrusted: null, mode: 'edits' }));
});
