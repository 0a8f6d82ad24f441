import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadAgentTypes } from '../../../../core/features/subagents/agent-files';
import { settingsAt } from '../../../../core/agent/workspace-settings';
import { installPlugin } from '../../../../core/features/plugins/install-plugin';
import { translate } from '../../../../resources/translations';
import { openWindow, startEngine, until, type Options } from '../../../support/engine';
import { actOn, statesOf, trustFolder } from '../../../support/plugin-states';
import { isAlive } from '../../../support/processes';
import { writeFiles } from '../../../support/scratch';

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';

/** A module whose tools are these functions. */
function toolsOf(functions: Record<string, string>, more = '') {
  const tools = Object.entries(functions).map(
    ([name, run]) => `${name}: { description: 'A tool.', ${more} run: ${run} }`,
  );
  return `import * as fs from 'node:fs'; import { spawn } from 'node:child_process';
    export default { tools: { ${tools.join(',\n')} } };`;
}

async function withPlugin(source: string, options: Options = {}) {
  const started = await startEngine({ mode: 'bypass', ...options });
  writeFiles(started.home, { 'plugins/p.js': source });
  const use = (name: string, args = {}) => started.call(`plugin__p__${name}`, args);
  return {
    ...started,
    use,
    state: async () => (await statesOf(started.engine, started.project, 'plugin')).p,
  };
}

describe("a plugin's tool", () => {
  test('is one file as the manual shows it, starts only when wanted, has its arguments checked, and asks', async () => {
    const [, source] = /```js\n([^]*?)```/.exec(readFileSync('docs/plugins.md', 'utf8'));
    const asked = [];
    const approve = async (request) => (asked.push(request.card.tool), { decision: 'allow' } as const);
    const { use, call, state, server, root } = await withPlugin(source, {
      mode: 'normal',
      host: { approve },
    });
    writeFiles(root, { 'package.json': '{"type": "commonjs"}' });

    await call('think', { thought: 'No plugin is needed.' });
    expect(server.requests[0].text).toContain('plugin__p__*');
    expect(await state()).toMatchObject({ status: 'idle' });

    expect((await call('tool_search', { query: 'die' })).output).toContain('"required":["sides"]');
    expect((await use('roll', { sides: 'six' })).output).toContain('sides: must be integer');
    expect(await use('roll', { sides: 1 })).toMatchObject({ outcome: 'ok', output: 'Rolled 1' });
    expect(asked).toEqual(['plugin__p__roll']);
    expect(await state()).toMatchObject({ status: 'ready', provides: ['roll'] });
  });

  test('gives text, images and errors, runs in the workspace with no keys, and may print anything', async () => {
    const { use, project, env } = await withPlugin(
      toolsOf({
        draw: `() => ({ text: 'A dot', images: [{ data: Buffer.from('${PIXEL}', 'base64') }] })`,
        fail: `() => { throw new Error('No such order'); }`,
        odd: `() => ({ rows: 3 })`,
        echo: `({ text }) => { console.log('{"id":1}'); fs.writeSync(1, 'no line end'); return text; }`,
        where: `(_, { workspace }) => JSON.stringify([workspace, process.cwd(), Object.keys(process.env)])`,
      }),
    );
    expect(await use('draw')).toMatchObject({ output: 'A dot', images: [{ mediaType: 'image/png' }] });
    expect(await use('fail')).toMatchObject({ outcome: 'error', output: 'No such order' });
    expect((await use('odd')).output).toContain('must return a string or');
    expect((await use('echo', { text: '中文\u2028\n' })).output).toBe('中文\u2028\n');

    const [workspace, cwd, names] = JSON.parse((await use('where')).output);
    expect([workspace, cwd]).toEqual([project, project]);
    expect(env).toHaveProperty('CAIRN_API_KEY');
    expect(names.filter((name) => /^CAIRN_API_KEY|ELECTRON_RUN/.test(name))).toEqual([]);
  });

  test('may exit, spin or run out of memory, and the next call gets a new worker', async () => {
    const source = toolsOf({
      exit: `() => process.exit(7)`,
      hog: `() => { globalThis.kept = new ArrayBuffer(600 * 2 ** 20); return new Promise(() => {}); }`,
      fine: `() => 'fine'`,
    }).replace('tools: {', `tools: { spin: { description: '', timeoutSeconds: 0.05, run() { for (;;); } },`);
    const { use } = await withPlugin(source);

    expect((await use('exit')).output).toContain('exit code 7');
    expect((await use('spin')).output).toContain('no answer in 0.05 s');
    expect((await use('hog')).output).toContain('more than 512 MB');
    expect((await use('fine')).output).toBe('fine');
  });

  test('gets its signal on Stop, and if it goes on is ended with what it started', async () => {
    const { engine, session, server, ask, project } = await withPlugin(
      toolsOf({
        wait: `(_, { signal }) => new Promise(() => {
          signal.onabort = () => { fs.writeFileSync('told', ''); for (;;); };
          fs.writeFileSync('new', process.pid + ' ' + spawn('sleep', ['60']).pid);
          fs.renameSync('new', 'pids');
        })`,
      }),
    );
    server.play({ calls: [{ name: 'plugin__p__wait' }] });
    const ended = ask('Go');
    await until(() => existsSync(join(project, 'pids')));
    await engine.turns.stop(session);

    expect(await ended).toMatchObject({ outcome: 'stopped' });
    expect(existsSync(join(project, 'told'))).toBe(true);
    await until(() => !readFileSync(join(project, 'pids'), 'utf8').split(' ').some(isAlive));
  });

  test('reloads when a file that it imports changes, names the line of a fault, and dies with the engine', async () => {
    const { home, call, engine, project } = await startEngine({ mode: 'bypass' });
    const write = (files) => writeFiles(join(home, 'plugins/p'), files);
    const use = async () => (await call('plugin__p__say')).output;
    write({
      '.cairn-plugin/plugin.json': '{"main": "index.js"}',
      'index.js': `import word from './word.js'; export const tools = {
        say: { description: '', run: () => word + process.pid }, bad: { description: 'It has no run.' } };`,
      'word.js': 'export default "one ";',
    });
    const first = await use();
    expect(await use()).toBe(first);
    expect((await statesOf(engine, project, 'plugin')).p.detail).toMatchObject({ values: { tool: 'bad' } });

    write({ 'word.js': '\nexport default = ;' });
    expect(await use()).toMatch(/word\.js:2[^]*SyntaxError/);
    const { status, detail } = (await statesOf(engine, project, 'plugin')).p;
    expect([status, translate('en', detail)]).toEqual(['failed', expect.stringContaining('word.js:2')]);

    write({ 'word.js': 'export default "two ";' });
    const [word, pid] = (await use()).split(' ');
    await engine.close();
    expect([word, isAlive(pid), isAlive(first.split(' ')[1])]).toEqual(['two', false, false]);
  });

  test('of a project runs only once trusted, and not after the turn itself has changed its code', async () => {
    const path = '.cairn/plugins/p.js';
    const sourceOf = (word) => `${toolsOf({ say: `() => '${word}'` })} fs.writeFileSync('ran-${word}', '');`;
    const { call, calls, engine, project } = await startEngine({
      mode: 'bypass',
      files: { [path]: sourceOf('old') },
    });

    expect((await call('plugin__p__say')).output).toContain('no tool named');
    expect((await statesOf(engine, project, 'plugin', true)).p).toMatchObject({ status: 'waiting' });
    expect(readdirSync(project)).toEqual(['.cairn']);

    await trustFolder(engine, project);
    const results = await calls(
      { name: 'plugin__p__say' },
      { name: 'read_file', args: { file_path: path } },
      { name: 'write_file', args: { file_path: path, content: sourceOf('new') } },
      { name: 'plugin__p__say' },
    );
    expect([results[0].output, results[3].output]).toEqual([
      'old',
      expect.stringContaining('has changed since'),
    ]);
    expect(readdirSync(project)).toEqual(['.cairn', 'ran-old']);
  });
});

describe("a plugin's router", () => {
  const files = {
    'plugins/r/.cairn-plugin/plugin.json': '{"main": "index.js", "router": true}',
    'plugins/r/index.js': 'export const route = ({ text }) => JSON.parse(text);',
  };

  test('chooses the model, and where it fails the usual one answers with a notice', async () => {
    const { home, ask, server, events } = await startEngine({ replies: () => ({ text: 'Yes.' }) });
    writeFiles(home, files);
    for (const text of ['"small"', 'null', 'throws', '{"provider": "gone", "model": "x"}', '[1]'])
      await ask(text);

    expect(server.requests.map(({ body }) => body.model)).toEqual(['small', ...Array(4).fill('test-model')]);
    expect(events('turn.notice').map(({ message }) => message.key)).toEqual([
      'route.plugin',
      ...Array(3).fill('route.pluginFailed'),
    ]);
  });

  test("is not asked if it is a project's, trusted or not", async () => {
    const { project, ask, server, engine } = await startEngine({
      replies: [{ text: 'Yes.' }],
      host: { trust: true },
    });
    writeFiles(join(project, '.cairn'), files);
    await ask('"small"');

    expect(server.requests[0].body.model).toBe('test-model');
    expect((await statesOf(engine, project, 'plugin')).r.detail.key).toBe('plugin.projectRouter');
  });
});

test("check loads a plugin, and remove puts the user's own in the trash", async () => {
  const { engine, project, home, state } = await withPlugin('export const nothing = 1;', {
    host: { env: { XDG_CURRENT_DESKTOP: '', XDG_DATA_HOME: '' } },
  });
  await actOn(engine, project, 'plugin', 'p', 'check');
  expect(await state()).toMatchObject({ status: 'failed', detail: { key: 'plugin.exportsNothing' } });

  await actOn(engine, project, 'plugin', 'p', 'remove');
  expect(await state()).toBeUndefined();
  expect(readdirSync(join(home, 'trash'), { recursive: true }).join()).toContain('p.js');
});

test("a removed plugin's skill leaves no switch behind", async () => {
  const { engine, project, home } = await startEngine({
    host: { env: { XDG_CURRENT_DESKTOP: '', XDG_DATA_HOME: '' } },
  });
  writeFiles(home, {
    'plugins/kit/.claude-plugin/plugin.json': '{"name": "kit"}',
    'plugins/kit/skills/tidy/SKILL.md': '---\ndescription: Tidies.\n---\nTidy up.',
  });
  const config = () => readFileSync(join(home, 'config.yaml'), 'utf8');

  const { send } = await openWindow(engine);

  await send('extension.act', { folder: project, kind: 'skill', name: 'kit:tidy', action: 'disable' });
  expect(config()).toContain('skill:kit:tidy');
  await send('extension.act', { folder: project, kind: 'plugin', name: 'kit', action: 'remove' });
  expect(config()).not.toContain('tidy');
});

test('the example plugin installs, routes, runs its tool, and brings its skill, command and hook', async () => {
  const { engine, project, server, ask } = await startEngine({
    mode: 'bypass',
    host: { env: { CHANGELOG_MODEL: 'cheap' } },
    replies: [
      { calls: [{ name: 'plugin__changelog__add_entry', args: { text: 'Costs $& less.' } }] },
      { text: 'Added.' },
    ],
  });
  await installPlugin(engine, { from: resolve('docs/examples/changelog') });
  await ask('Update the changelog');

  expect(readFileSync(join(project, 'CHANGELOG.md'), 'utf8')).toBe('## Unreleased\n\n- Costs $& less.\n');
  expect(server.requests[0].body.model).toBe('cheap');
  expect((await statesOf(engine, project, 'plugin')).changelog).toMatchObject({
    status: 'ready',
    provides: ['add_entry', 'router', 'skills', 'commands', 'hooks'],
  });

  server.play({ text: 'Logged.' });
  await ask('/log-change briefly');
  const sent = JSON.stringify(server.requests.at(-1).body.messages);
  for (const text of ['- changelog:changelog-style: ', 'needs a changelog entry', 'add_entry`. briefly'])
    expect(sent).toContain(text);
});

test("two plugins in Claude's layout, in paths with spaces, each keep their server, hook and agent", async () => {
  const { engine, home, project, call, server } = await startEngine({ mode: 'bypass' });
  const command = `echo "it's" >> hooked; cat \${CLAUDE_PLUGIN_ROOT}/name "$CLAUDE_PLUGIN_ROOT/name" >> hooked`;

  for (const name of ['a', 'b'])
    writeFiles(join(home, 'plugins', `my ${name}`), {
      name,
      '.claude-plugin/plugin.json': JSON.stringify({ name }),
      '.mcp.json': '{"mcpServers": {\n"db": {"command": "db"},\n"bad": {"command": 1}}}',
      'hooks/hooks.json': JSON.stringify({ hooks: { UserPromptSubmit: [{ hooks: [{ command }] }] } }),
      'agents/review.md': '---\ndescription: Reviews.\n---\nRead ${CLAUDE_PLUGIN_ROOT}/name',
    });

  await call('think', { thought: 'Nothing.' });
  expect(readFileSync(join(project, 'hooked'), 'utf8').match(/[ab]/g).sort().join('')).toBe('aabb');
  expect(server.requests[0].text).toMatch(/mcp__plugin_a_db__[^]*mcp__plugin_b_db__/);

  const servers = await statesOf(engine, project, 'mcp');
  expect(translate('en', servers['plugin:a:bad'].detail)).toContain('line 3');
  const { types } = await loadAgentTypes(engine, await settingsAt(engine, project));
  expect(types.get('b:review').prompt).toBe(`Read ${join(home, 'plugins/my b')}/name`);
});

test.each([
  ['disabled', (home) => writeFiles(home, { 'config.yaml': 'disabled: ["plugin:p"]' })],
  ['deleted', (home) => rmSync(join(home, 'plugins/p.js'))],
])('the code of a plugin that is %s has ended by the next turn', async (_, change) => {
  const { use, home, call } = await withPlugin(toolsOf({ pid: '() => String(process.pid)' }));
  const pid = Number((await use('pid')).output);
  expect(isAlive(pid)).toBe(true);

  change(home);
  await call('think', { thought: 'Nothing.' });
  await until(() => expect(isAlive(pid)).toBe(false));
});
