import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { survey } from '../../../../core/features/import';
import { runInProcess } from '../../../support/cli-in-process';
import { runTurn } from '../../../support/engine';
import { startModelServer } from '../../../support/model-server';
import { CODEX_CONFIG, otherAgentsHome } from '../../../support/other-agents';
import { writeFiles } from '../../../support/scratch';
import { startImport } from './setup';

test('cairn import shows what it found, and imports only on --yes and from the agent named', async () => {
  const { write, imported, project, env, home } = await startImport();
  const cairn = (...args: string[]) => runInProcess(['import', ...args], project, env);
  expect(await cairn()).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Nothing of Claude Code or Codex'),
  });

  write(otherAgentsHome(project));
  const { code, stdout } = await cairn();
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /Claude Code[^]*1 new[^]*Works already[^]*release-notes[^]*standup[^]*Will not work[^]*TeammateIdle/,
  );
  expect(stdout).toMatch(
    /Codex[^]*https:\/\/relay.example\/v1 · key from the variable RELAY_KEY[^]*X-Api-Key[^]*--yes/,
  );
  expect(stdout).not.toContain('header-secret');
  expect([await imported(), existsSync(join(home, 'import'))]).toEqual([[], false]);

  expect((await cairn('--from', 'claude', '--yes')).stdout).toMatch(/\nImported 1 session.\n$/);
  expect((await cairn('--yes')).stdout).toMatch(/Added to your providers: relay.\nImported 1 session.\n$/);
  expect((await cairn('--yes')).stdout).toContain('There is nothing new to import.');
  expect((await cairn('--from', 'cursor')).code).toBe(2);
});

test('a provider gets its own key and headers, no key is copied, and the default stays', async ({
  onTestFinished,
}) => {
  const relay = await startModelServer();
  onTestFinished(() => relay.close());
  const env = { RELAY_KEY: 'relay-key-0123456789', REGION: 'north' };
  const { write, run, found, engine, session, home, ask, server } = await startImport({
    host: { env, fetch },
  });
  const more =
    'env_http_headers = { "X-Region" = "REGION", "X-None" = "UNSET" }\nexperimental_bearer_token = "bearer-0123456789"';
  write({ '.codex/config.toml': CODEX_CONFIG.replace('https://relay.example', relay.origin) + more });

  expect((await found()).agents[0].lost.map(({ name }) => name)).toEqual([
    'model_providers.relay.experimental_bearer_token',
    'model_providers.relay.http_headers.X-Api-Key',
    'model_providers.relay.env_http_headers.X-None',
  ]);
  expect((await run()).providers).toEqual([]);
  expect((await run({ providers: ['relay'] })).providers).toEqual(['relay']);
  expect(readFileSync(join(home, 'config.yaml'), 'utf8')).not.toContain('0123456789');

  server.play({ text: 'From the default.' });
  expect(await ask('Hi')).toEqual({ outcome: 'answered' });
  expect(relay.requests).toEqual([]);

  relay.play({ text: 'From the relay.' });
  await session.record({ type: 'session.changed', model: { provider: 'relay', model: 'any' } });
  await runTurn(engine, session, 'Hi');
  expect(relay.requests[0].headers).toMatchObject({
    authorization: `Bearer ${env.RELAY_KEY}`,
    'x-team': 'shop',
    'x-region': 'north',
  });

  await engine.providers.remove('relay');
  expect((await run({ providers: ['relay'] })).providers).toEqual([]);
});

test('a provider never takes the name of the user’s or a vendor’s, and an unusable one is named', async () => {
  const { write, run, found, engine } = await startImport({
    config: 'providers: { mine: { baseUrl: https://mine.example/v1 } }',
  });
  const entry = (id: string) => `[model_providers.${id}]\nbase_url = "https://other.example/v1"\n`;
  write({ '.codex/config.toml': `${entry('mine')}${entry('openai')}[model_providers.bare]\nname = "Bare"` });

  expect((await found()).agents[0].lost).toMatchObject([{ name: 'model_providers.bare' }]);
  await run({ providers: ['mine-codex', 'openai-codex'] });

  const other = { baseUrl: 'https://other.example/v1', protocol: 'openai-responses' };
  expect((await engine.loadConfig(null)).config.providers).toEqual({
    mine: { baseUrl: 'https://mine.example/v1', protocol: 'openai' },
    'mine-codex': other,
    'openai-codex': other,
  });
});

test('instructions, memories, rules and servers go under their agent, and Cairn’s own are left out', async () => {
  const { write, engine, project, home } = await startImport({ files: { 'AGENTS.md': 'Use tabs.' } });
  writeFiles(home, { 'AGENTS.md': 'Be kind.' });
  expect((await survey(engine.importer.services, null)).agents).toEqual([]);

  write({
    '.claude/CLAUDE.md': 'Answer briefly.',
    [`.claude/projects/${project.replace(/[^a-z\d]/gi, '-')}/memory/MEMORY.md`]: 'The shop opens at six.',
    '.claude.json': JSON.stringify({ mcpServers: { orders: { command: 'orders-server' } } }),
    '.codex/rules/default.rules': 'prefix_rule(pattern = ["rm"], decision = "forbidden")',
    '.codex/config.toml': `notify = ["beep"]\n${CODEX_CONFIG}`,
  });
  const [claude, codex] = (await survey(engine.importer.services, project)).agents;

  expect(claude.works.map(({ kind }) => kind)).toEqual(['mcp', 'instructions', 'memory']);
  expect(codex.works.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['rules', 'instructions']));
  expect(codex.lost.map(({ name }) => name)).toEqual([
    'notify',
    'model_providers.relay.http_headers.X-Api-Key',
  ]);
});
