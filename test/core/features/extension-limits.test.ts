import { expect, test } from 'vitest';
import { settingsAt } from '../../../core/agent/workspace-settings';
import { inspectAll } from '../../../core/view-models/extensions';
import { translate } from '../../../resources/translations';
import { startWithShannon } from '../../support/delegation';
import { startEngine, until } from '../../support/engine';
import { makePng } from '../../support/faults';
import { withHooks } from '../../support/hooks';
import { many, MB, sparseFile } from '../../support/limits';
import { startRemote, startWithServers } from '../../support/mcp';
import { writeFiles } from '../../support/scratch';

test('a skill of over 1 MB is left out and reported, and a command four levels down is not found', async () => {
  const { engine, home, project } = await startEngine();
  writeFiles(home, { 'commands/a/b/near.md': 'Go', 'commands/a/b/c/far.md': 'Go' });
  sparseFile(home, 'skills/big/SKILL.md', MB + 1);
  const { states } = await inspectAll(engine, await settingsAt(engine, project));
  const own = states.filter(({ origin }) => origin?.owner === 'user');

  expect(own.map(({ name, status, detail }) => [name, status, translate('en', detail)])).toEqual([
    ['big', 'failed', expect.stringContaining('1 MB')],
    ['a:b:near', 'ready', 'Go'],
  ]);
});

test('a command with 21 inline commands is refused, and none of them runs', async () => {
  const { ask, home, events } = await startEngine({ mode: 'bypass' });
  writeFiles(home, { 'commands/busy.md': '!`touch ran` '.repeat(21) });
  const { problem } = await ask('/busy');

  expect(translate('en', problem.message)).toMatch(/busy\.md.*20/);
  expect(events('call.started')).toEqual([]);
});

test('the 17th hook in the background fails, and says why', async () => {
  const PreToolUse = many(17, (index) => ({ async: true, command: `exec sleep ${600 + index}` }));
  const { call, notices } = await withHooks({ PreToolUse });

  expect((await call('list_directory', {})).outcome).toBe('ok');
  await until(() => notices('warning').length > 0);
  expect(notices('warning')).toEqual([expect.stringMatching(/sleep 616.* 16 /)]);
});

test("rules past the 5,000th in Claude Code's settings are passed over, with a warning", async () => {
  const { engine, userHome, project } = await startEngine();
  const allow = many(5001, (index) => `Bash(make t${index})`);
  writeFiles(userHome, { '.claude/settings.json': JSON.stringify({ permissions: { allow } }) });
  const { config, warnings } = await engine.loadConfig(project);

  expect(config.permissions.allow).toEqual(allow.slice(0, 5000));
  expect(warnings).toMatchObject([{ values: { detail: 'give at most 5000' } }]);
});

test("an MCP server's list is read up to its 5,000th item", async () => {
  const remote = await startRemote({ tools: many(5200, (index) => ({ name: `t${index}` })), pageSize: 1700 });
  const { states } = await startWithServers({ s: { url: remote.url } });

  expect((await states(true))[0].provides).toHaveLength(5000);
  expect(remote.heard.filter(({ method }) => method === 'tools/list')).toHaveLength(3);
});

test('the 11th image of an MCP result is left out, and the model is told', async () => {
  const { call } = await startWithServers({ s: { url: (await startRemote()).url } });
  const image = { type: 'image', mimeType: 'image/png', data: (await makePng(1, 1)).toString('base64') };
  const { images, output } = await call('mcp__s__answer', { content: many(11, () => image) });

  expect(images).toHaveLength(10);
  expect(output).toMatch(/\[image 10\]\s+\[Not shown: image/);
});

test('a task of over 100,000 characters is not sent to a remote agent', async () => {
  const { call, shannon } = await startWithShannon();

  expect((await call('cloud_delegate', { task: 'x'.repeat(100_001) })).output).toMatch(/task.*100000/);
  expect(shannon.requests).toEqual([]);
});
