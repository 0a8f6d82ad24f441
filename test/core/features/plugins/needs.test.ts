import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { settingsAt } from '../../../../core/agent/workspace-settings';
import { survey } from '../../../../core/features/import';
import { examine } from '../../../../core/view-models/doctor';
import { inspectAll } from '../../../../core/view-models/extensions';
import { amongFiles, CLAUDE } from '../../../support/among-files';
import { scriptedProgram } from '../../../support/mcp';
import { writeFiles } from '../../../support/scratch';

const ROOT = '${CLAUDE_PLUGIN_ROOT}';
const onStop = (...commands: string[]) => ({
  hooks: { Stop: [{ hooks: commands.map((command) => ({ command })) }] },
});

/** The hook's command, the files beside it, and what they can be seen to lack. */
const HOOKS: [string, Record<string, string>, string[]][] = [
  ['absent-tool --fix', {}, ['absent-tool noProgram']],
  [`bash "${ROOT}/a.sh"`, { 'a.sh': 'set -e\nID=$(cat | absent-jq -r .id)' }, ['absent-jq noProgram']],
  [`${ROOT}/a.ts`, { 'a.ts': '#!/usr/bin/env absent-bun\nrun();' }, ['absent-bun noProgram']],
  [`sh ${ROOT}/a.sh`, { 'a.sh': ': "${TEAM_URL:?}"\n: "${HOME:?}"' }, ['TEAM_URL unsetVariable']],
  [
    `env ${ROOT}/a.py`,
    { 'a.py': 'from llm import ask', 'llm.py': 'KEY = os.environ.get("ANTHROPIC_API_KEY", "")' },
    ['ANTHROPIC_API_KEY withheldKey'],
  ],
  [`env ${ROOT}/a.py`, { 'a.py': 'URL = os.environ["TEAM_URL"]' }, ['TEAM_URL unsetVariable']],
  [`env ${ROOT}/a.js`, { 'a.js': 'ask(process.env.OPENAI_API_KEY);' }, ['OPENAI_API_KEY withheldKey']],

  ['absent-tool || true', {}, []],
  [`sh ${ROOT}/a.sh`, { 'a.sh': 'command -v absent-jq >/dev/null || exit 0\nabsent-jq .' }, []],
  [`sh ${ROOT}/a.sh`, { 'a.sh': 'case $(uname) in Darwin) absent-say hi;; esac\ncd /; exit 0' }, []],
  [`sh ${ROOT}/a.sh`, { 'a.sh': 'main() { :; }\nmain\ncat <<X\nabsent words\nX\n# $ANTHROPIC_API_KEY' }, []],
  [`sh ${ROOT}/a.sh`, { 'a.sh': '. ./lib.sh\nfrom_lib\n: "${FROM_LIB:?}"' }, []],
  [`sh ${ROOT}/a.sh`, { 'a.sh': 'PATH=/opt/own:$PATH\nown-tool\nOWN=1\n: "${OWN:?}"' }, []],
  [`env ${ROOT}/a.py`, { 'a.py': 'BANNED = ["ANTHROPIC_API_KEY"]\nos.getenv("DEBUG_ME")' }, []],
  [`env ${ROOT}/a.py`, { 'a.py': 'import os', 'unused.py': 'os.getenv("ANTHROPIC_API_KEY")' }, []],
];

test('a plugin is not ready if its files show that a hook lacks something, and is ready if they leave it open', async () => {
  const files = HOOKS.flatMap(([command, beside], index) =>
    // The same command twice is one loss.
    Object.entries({ 'hooks/hooks.json': onStop(command, `${command} again`), ...beside }).map(
      ([path, text]) => [`../home/plugins/p${index}/${path}`, text],
    ),
  );
  const { all } = await amongFiles(Object.fromEntries(files));
  const states = await all('plugin');

  for (const [index, row] of HOOKS.entries()) {
    const { status, unhonoured = [] } = states.find(({ name }) => name === `p${index}`);
    const lacks = unhonoured.map(({ name, reason }) => `${name} ${reason.key.replace('lost.', '')}`);
    expect([row, status, lacks]).toEqual([row, row[2].length > 0 ? 'partial' : 'ready', row[2]]);
  }
});

test('a channel and a missing program are named before a server starts, in the import report and the doctor too', async () => {
  const root = `${CLAUDE}/plugins/cache/chat`;
  const { engine, project, userHome, lost } = await amongFiles({
    [`${CLAUDE}/settings.json`]: { enabledPlugins: { 'chat@shop': true } },
    [`${root}/.mcp.json`]: { chat: { command: 'absent-bun', args: ['run', '--cwd', ROOT, 'start'] } },
    [`${root}/server.ts`]: "serve({ experimental: { 'claude/channel': {} } });",
    [`${root}/hooks/hooks.json`]: onStop('absent-jq .'),
  });
  const installed = { 'chat@shop': [{ scope: 'user', installPath: join(project, root) }] };
  writeFiles(userHome, {
    '.claude/plugins/installed_plugins.json': JSON.stringify({ version: 2, plugins: installed }),
  });

  const reasons = {
    'absent-bun': 'lost.noProgram',
    'absent-jq': 'lost.noProgram',
    'claude/channel': 'lost.channel',
  };
  expect(await lost('plugin')).toEqual(reasons);
  const [found] = (await survey(engine.importer.services, project)).agents;
  expect(found.lost.map(({ name }) => name).sort()).toEqual(Object.keys(reasons));
  expect(JSON.stringify(await examine(engine, project, 'en'))).toContain(
    'absent-jq: This program is not installed',
  );
});

test('a plugin whose hook or server failed last time is not ready after a restart, until they work', async () => {
  const { command, args } = scriptedProgram().entry;
  const { engine, another, home, project, say } = await amongFiles({
    '../home/plugins/p/hooks/hooks.json': {
      hooks: { Stop: [{ hooks: [{ command: 'test -e ../mended || exit 1', brandNew: 1 }] }] },
    },
    '../home/plugins/p/.mcp.json': { s: { command: `${ROOT}/serve`, args: [command, ...args] } },
    '../home/plugins/p/serve':
      '#!/bin/sh\ntest -e "$CLAUDE_PLUGIN_ROOT/../../../mended" && exec "$@"\nexit 3',
  });
  chmodSync(join(home, 'plugins/p/serve'), 0o755);
  const lostIn = async (one, probes = false) => {
    const { states } = await inspectAll(one, await settingsAt(one, project), probes);
    return states
      .find(({ name }) => name === 'p')
      .unhonoured.map(({ name }) => name)
      .sort();
  };
  expect(await lostIn(engine)).toEqual(['brandNew']);

  await say('Go');
  await lostIn(engine, true);
  const restarted = await another();
  expect(await lostIn(restarted)).toEqual(['Stop', 'brandNew', 'plugin:p:s']);

  writeFiles(project, { '../mended': '' });
  await say('Again');
  await lostIn(restarted, true);
  expect(await lostIn(await another())).toEqual(['brandNew']);
});
