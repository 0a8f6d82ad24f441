import { expect, onTestFinished, test } from 'vitest';
import { settingsAt } from '../../../../core/agent/workspace-settings';
import { configSchema } from '../../../../core/config/schema';
import { inspectAll } from '../../../../core/view-models/extensions';
import { callDelegate, startWithShannon } from '../../../support/delegation';
import { startEngine, testTool } from '../../../support/engine';
import { SHANNON_KEY, startShannon } from '../../../support/shannon-server';

test("with no remote but a project's, the tool is not offered", async () => {
  const files = { '.cairn/config.yaml': 'remotes:\n  theirs: { kind: cairn, url: "http://127.0.0.1:1" }\n' };
  const { call, server, engine, project } = await startEngine({ files, host: { trust: true } });

  expect((await call('cloud_delegate', { task: 'Go' })).output).toContain('no tool named');
  expect(server.requests[0].text).not.toContain('cloud_delegate');
  expect((await engine.loadConfig(project)).warnings).toMatchObject([{ values: { name: 'remotes' } }]);
});

test('the tool is unlisted, the remotes are named, and a subagent gets neither', async () => {
  const { server, ask, shannon } = await startWithShannon({ description: 'Deep research' });
  const agent = { name: 'agent', args: { description: 'Help', prompt: 'Pass it on' } };
  server.play(
    { calls: [agent] },
    callDelegate(),
    { text: 'I could not.' },
    callDelegate({ remote: 'other' }),
    { text: 'No.' },
  );
  await ask('Go');

  const [first, child, refused, , last] = server.requests;
  expect(JSON.stringify(first.body.tools)).not.toContain('cloud_delegate');
  expect(first.text).toContain('cloud (shannon: Deep research)');
  expect(child.text).not.toContain('cloud_delegate');
  expect(refused.results[0]).toContain('no tool named');
  expect(last.results.at(-1)).toBe('Give remote as one of: cloud.');
  expect(shannon.requests).toEqual([]);
});

test('a key is kept from children, masked in results, and not carried by a redirect', async () => {
  const tools = [testTool('peek', { run: (_, { env }) => ({ output: `${env.CLOUD_KEY} ${SHANNON_KEY}` }) })];
  const { call, shannon } = await startWithShannon({}, { host: { features: [{ tools }] } });
  expect((await call('peek')).output).toBe('undefined [key hidden]');

  const other = await startShannon();
  onTestFinished(other.close);
  shannon.hooks.intercept = (_, response) => response.writeHead(307, { location: other.origin }).end();
  expect((await call('cloud_delegate', { task: 'Go' })).output).toContain('redirect');
  expect(other.requests).toEqual([]);
});

test('an address is taken as it is pasted, but not with a key in it', () => {
  const parse = (remote: object, name = 'a') =>
    configSchema.safeParse({ remotes: { [name]: { kind: 'Cairn', url: 'https://h', ...remote } } });

  expect(parse({ url: ' https://host/shannon/api/v1/ ' }).data.remotes.a.url).toBe('https://host/shannon');
  expect(parse({ url: 'http://api' }).data.remotes.a.url).toBe('http://api');
  for (const url of ['http://host/?token=secret', 'https://me:secret@host', 'file:///x', 'host:80'])
    expect(parse({ url }).error.issues[0].message).toContain('apiKeyEnv');
  expect(parse({ apiKeyEnv: 'sk-secret' }).error.issues[0].message).toContain('not the key itself');
  expect(parse({}, 'two words').error.issues[0].message).toContain('hyphens');
});

test('gateway tools come only from the allow list, and ask', async () => {
  const { call, answer, shannon, session } = await startWithShannon(
    { tools: ['web_search'] },
    { mode: 'auto' },
  );

  const found = (await call('tool_search', { query: 'remote__cloud__' })).output;
  expect(found).toContain('remote__cloud__web_search');
  expect(found).not.toContain('remote__cloud__calculator');
  expect((await call('remote__cloud__calculator')).output).toContain('no tool named');
  expect((await call('remote__cloud__web_search', {})).output).toContain('Invalid arguments');

  const search = async (query: string, decision: 'allow' | 'deny') =>
    (await Promise.all([call('remote__cloud__web_search', { query }), answer({ decision })]))[0];
  expect(await search('secret', 'deny')).toMatchObject({ outcome: 'denied' });
  expect(await search('cairns', 'allow')).toMatchObject({ outcome: 'ok', output: '[{"title":"cairns"}]' });
  expect(await search('fail', 'allow')).toMatchObject({ outcome: 'error', output: 'Quota used up' });
  expect(shannon.seen('POST /tools/web_search/execute').map(({ body }) => body)).toEqual(
    ['cairns', 'fail'].map((query) => ({ arguments: { query }, session_id: session.id })),
  );
});

test('a probe tells a good remote from a wrong key, a missing one and a server that is down', async () => {
  const { engine, another, env, shannon } = await startWithShannon({ tools: ['web_search', 'gone'] });
  const stateIn = async (each: typeof engine, probes = true) =>
    (
      await inspectAll(
        { ...each, features: each.features.filter(({ tools }) => tools?.[0]?.name === 'cloud_delegate') },
        await settingsAt(each, null),
        probes,
      )
    ).states[0];
  const withKey = (CLOUD_KEY: string) => another({ env: { ...env, CLOUD_KEY } });

  expect(await stateIn(engine, false)).toMatchObject({ kind: 'remote', name: 'cloud', status: 'idle' });
  expect(shannon.requests).toEqual([]);
  expect(await stateIn(engine)).toMatchObject({ status: 'ready', detail: { values: { tools: 'gone' } } });
  expect((await stateIn(await withKey('wrong'))).detail.key).toBe('remote.keyRefused');
  expect((await stateIn(await withKey(''))).detail.key).toBe('remote.noKey');

  await shannon.close();
  await engine.call('extension.act', { folder: null, kind: 'remote', name: 'cloud', action: 'check' });
  expect(await stateIn(engine, false)).toMatchObject({
    status: 'failed',
    detail: { key: 'remote.unreachable' },
  });
});
