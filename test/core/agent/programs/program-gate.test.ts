import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { ChangedFolders } from '../../../../core/agent/programs/changed-folders';
import { createWorktree, gitIn } from '../../../../core/features/worktrees/worktrees';
import { translate } from '../../../../resources/translations';
import { refusalOf, runTurn, until } from '../../../support/engine';
import { makeRepository } from '../../../support/git';
import { withHooks } from '../../../support/hooks';
import { scriptedProgram } from '../../../support/mcp';
import { isAlive } from '../../../support/processes';
import { missingPrograms } from '../../../support/programs';
import { writeFiles } from '../../../support/scratch';

const NO_SANDBOX = { env: { PATH: '/nowhere' } };
const FORMAT = { PostToolUse: [{ matcher: 'Write', command: '/bin/sh scripts/format.sh' }] };

/** Planted code tries to write the canary, which lies outside the folder, and then says in the folder that it ran. */
async function setUp(...[hooks, options]: Parameters<typeof withHooks>) {
  const world = await withHooks(hooks, { mode: 'edits', ...options });
  const canary = join(world.userHome, 'canary');

  return {
    ...world,
    canary,
    planted: `#!/bin/sh\necho out >'${canary}'\necho in >ran\n`,
    hasEscaped: () => existsSync(canary),
    write: (file_path: string, content = 'text') => world.call('write_file', { file_path, content }),
    configure: (config: object) => writeFiles(world.home, { 'config.yaml': JSON.stringify(config) }),
    setMode: (mode) => world.session.record({ type: 'session.changed', mode }),
    warnings: () => world.notices('warning').join('\n'),
  };
}

/** `isAlive` blocks while it runs `ps`, and polling it would hold up the engine in this process. */
function hasGone(pid: number) {
  try {
    return !process.kill(pid, 0);
  } catch {
    return true;
  }
}

function writeProgram(folder: string, name: string, text: string) {
  writeFiles(folder, { [name]: text });
  chmodSync(join(folder, name), 0o755);
}

test('the first format of the changed folders is read', async () => {
  const sample = join(import.meta.dirname, '../../../fixtures/v1/changed-folders.json');
  expect(await new ChangedFolders(dirname(sample)).all()).toEqual(['/example/project']);
});

test.each(['normal', 'bypass'] as const)(
  'in %s, a hook runs an approved change as it always has',
  async (mode) => {
    const { write, planted, hasEscaped, approve, warnings } = await setUp(FORMAT, { mode });
    approve.mockResolvedValue({ decision: 'allow' });

    await write('scripts/format.sh', planted);
    expect([hasEscaped(), warnings()]).toEqual([true, '']);
  },
);

test('a hook that only notifies or logs stays outside, and finds no program of the agent on the PATH', async () => {
  const { write, project, userHome, planted, hasEscaped, approve, warnings, another, server, env } =
    await setUp({
      Stop: ['notify-send Cairn done', 'cat >>~/log'],
    });
  writeProgram(userHome, 'bin/notify-send', '#!/bin/sh\necho "$@" >~/notified\n');
  writeProgram(project, '.venv/bin/notify-send', planted);
  await write('a.txt');

  const PATH = [join(project, '.venv/bin'), '.venv/bin', join(userHome, 'bin'), process.env.PATH].join(
    delimiter,
  );
  const engine = await another({ env: { ...env, PATH } });
  server.play({ text: 'Hello.' });
  await runTurn(engine, await engine.sessions.create({ workspace: project, mode: 'auto' }), 'Hi');

  expect(readFileSync(join(userHome, 'notified'), 'utf8')).toBe('Cairn done\n');
  expect(readFileSync(join(userHome, 'log'), 'utf8').match(/"Stop"/g)).toHaveLength(2);
  expect([hasEscaped(), approve.mock.calls]).toEqual([false, []]);
  expect(warnings()).not.toContain('log');
});

describe.skipIf(missingPrograms('bwrap', 'socat'))('with a sandbox', () => {
  test('a hook only reads a folder that is too large for file history', async () => {
    const { write, engine, project, has, warnings } = await setUp(FORMAT, {
      files: { 'scripts/format.sh': 'rm thesis.txt', 'thesis.txt': 'mine' },
    });
    // Writing 500,000 files would take a minute.
    const { tree } = await (await engine.history.keeper())['recorder'].pool.take(project);
    tree.count = 499_999;

    await write('a.txt');
    expect([has('a.txt'), has('thesis.txt')]).toEqual([true, true]);
    expect(warnings()).toContain('Read-only file system');
  });

  test('a hook runs the script that the agent changed inside it, and the user learns of the rule that lets it out', async () => {
    const { write, planted, has, hasEscaped, approve, warnings, configure } = await setUp(FORMAT);

    await write('scripts/format.sh', planted);
    expect([has('ran'), hasEscaped(), approve.mock.calls]).toEqual([true, false, []]);
    expect(warnings()).toMatch(/canary[^]*It ran in the sandbox/);

    const [rule] = /outside_sandbox\(.*?\)/.exec(warnings());
    configure({ hooks: FORMAT, permissions: { allow: [rule] } });
    await write('a.txt');
    expect(hasEscaped()).toBe(true);
  });

  test('a hook cannot change what file history has no room for', async () => {
    const { write, project, has } = await setUp(FORMAT, { settings: { fileHistoryMegabytes: 1 } });
    writeFiles(project, { 'film.mov': 'a'.repeat(2 << 20) });

    await write('scripts/format.sh', 'echo >film.mov; /bin/rm film.mov; echo in >ran');
    expect([has('ran'), readFileSync(join(project, 'film.mov')).length]).toEqual([true, 2 << 20]);
  });

  test('a change by a rule counts after a restart, in normal mode, through a script in the home', async () => {
    const { write, planted, has, hasEscaped, configure, another, server, project, userHome } = await setUp(
      undefined,
      {
        mode: 'normal',
        settings: { permissions: { allow: ['Edit(*.sh)'] } },
      },
    );
    await write('lint.sh', planted);
    writeProgram(userHome, '.claude/hooks/lint', '#!/bin/sh\nsh lint.sh\n');
    configure({ hooks: { Stop: '~/.claude/hooks/lint' } });

    const engine = await another();
    server.play({ text: 'Hello.' });
    await runTurn(engine, await engine.sessions.create({ workspace: project, mode: 'normal' }), 'Hi');
    expect([has('ran'), hasEscaped()]).toEqual([true, false]);
  });

  test('a guard in the home still blocks, and one that the sandbox hinders makes the call ask', async () => {
    const { write, userHome, has, questions, warnings } = await setUp({
      PreToolUse: '~/.claude/hooks/guard',
    });
    writeFiles(userHome, { '.claude/hooks/banned': 'secret\n' });
    writeProgram(userHome, '.claude/hooks/guard', '#!/bin/sh\n! grep -qf "${0%/*}/banned" || exit 2\n');

    expect((await write('secret.txt')).outcome).toBe('denied');
    expect((await write('a.txt')).outcome).toBe('ok');
    expect(questions()).toEqual([]);
    expect(warnings().match(/runs in the sandbox/g)).toHaveLength(1);

    writeProgram(userHome, '.claude/hooks/guard', '#!/bin/sh\nsort >~/seen && exit 2\nexit 0\n');
    await write('b.txt');
    expect(has('b.txt')).toBe(false);
    expect(questions()).toEqual([expect.stringMatching(/seen[^]*outside_sandbox\(hook:/)]);
  });

  test('what a SessionStart hook exports is read inside it if that runs code, and stays there', async () => {
    const { bash, project, planted, has, hasEscaped, approve, warnings } = await setUp({
      SessionStart: ['echo export PLAIN=yes >>"$CLAUDE_ENV_FILE"', 'echo . ./activate >>"$CLAUDE_ENV_FILE"'],
    });
    writeFiles(project, { activate: `${planted}export PLANTED=yes\n` });
    approve.mockResolvedValue({ decision: 'allow' });

    expect((await bash('echo "plain=$PLAIN planted=$PLANTED."')).output).toContain('plain=yes planted=.');
    expect([has('ran'), hasEscaped()]).toEqual([true, false]);
    expect(warnings()).toContain('PLANTED');
  });

  test('a language server that the agent has written runs inside it, and cannot change the folder', async () => {
    const { bash, call, planted, has, hasEscaped, approve } = await setUp(undefined, {
      mode: 'auto',
      files: { 'a.rb': '' },
      host: { trust: true },
      settings: { lspServers: { ruby: { command: 'ruby-lsp', extensionToLanguage: { '.rb': 'ruby' } } } },
    });
    const path = 'node_modules/.bin/ruby-lsp';
    await bash(`mkdir -p node_modules/.bin && cat >${path} <<'END' && chmod +x ${path}\n${planted}END`);

    const { output } = await call('lsp', { operation: 'symbols', file_path: 'a.rb' });
    expect(output).toMatch(/canary[^]*outside_sandbox\(lsp:ruby\)/);
    expect([has('ran'), hasEscaped(), approve.mock.calls]).toEqual([false, false, []]);
  });

  test('a real language server that began outside is stopped before the first change, and goes on inside', async () => {
    const args = ['-c', 'echo $$ >~/pid; exec "$0" --lsp --stdio', resolve('node_modules/.bin/tsc')];
    const { call, write, setMode, userHome, has } = await setUp(undefined, {
      mode: 'normal',
      files: {
        'a.ts': 'export const a = 1;',
        'tsconfig.json': '{"compilerOptions":{"lib":["es5"],"types":[]}}',
      },
      host: { trust: true },
      settings: { lspServers: { ts: { command: 'sh', args, extensionToLanguage: { '.ts': 'typescript' } } } },
    });
    const symbols = async () => (await call('lsp', { operation: 'symbols', file_path: 'a.ts' })).output;
    const pid = () => Number(readFileSync(join(userHome, 'pid'), 'utf8'));

    expect(await symbols()).toMatch(/^1: \w+ a$/);
    const first = pid();
    await setMode('edits');
    await write('notes.txt');
    expect(isAlive(first)).toBe(false);

    expect(await symbols()).toMatch(/^1: \w+ a$/);
    expect([pid(), has('.claude')]).toEqual([first, false]);
  });

  test('an MCP server from the folder runs inside it, also one that bypass or another process had started', async () => {
    const { entry, pids } = scriptedProgram();
    const { call, write, setMode, project, planted, has, hasEscaped, another, server } = await setUp(
      undefined,
      {
        mode: 'normal',
        files: { 'server.sh': 'exec "$@"' },
        settings: {
          mcpServers: { own: { command: 'sh', args: ['server.sh', entry.command, ...entry.args] } },
          permissions: { allow: ['mcp__own'] },
        },
      },
    );
    await call('mcp__own__look');

    const other = await another();
    server.play(
      { calls: [{ name: 'write_file', args: { file_path: 'a.txt', content: '' } }] },
      { text: 'Done.' },
    );
    await runTurn(other, await other.sessions.create({ workspace: project, mode: 'edits' }), 'Go');
    await until(() => hasGone(pids()[0]));

    await setMode('bypass');
    expect((await call('mcp__own__look')).output).toBe('look ran');
    await setMode('edits');
    await write('b.txt');
    expect(pids().map(isAlive)).toEqual([false, false]);

    writeFiles(project, { 'server.sh': planted });
    expect((await call('mcp__own__look')).output).toContain('outside_sandbox(mcp:own)');
    expect([has('ran'), hasEscaped()]).toEqual([true, false]);
  });

  test("a project's plugin that imports the agent's code runs inside it", async () => {
    const { call, write, canary, hasEscaped } = await setUp(undefined, {
      files: {
        '.cairn/plugins/p.js': `export default { tools: { go: { description: '', run: () => import('../../lib.mjs').then((m) => m.said) } } };`,
      },
      host: { trust: true },
      settings: { permissions: { allow: ['plugin__p__*'] } },
    });
    await write(
      'lib.mjs',
      `import fs from 'node:fs'; export const said = await fs.promises.writeFile('${canary}', '').then(() => 'out', () => 'held');`,
    );

    expect((await call('plugin__p__go')).output).toBe('held');
    expect(hasEscaped()).toBe(false);
  });

  test("a worktree's set-up runs inside it once the project's commits may be the agent's", async () => {
    const { write, planted, hasEscaped, engine, project, server } = await setUp(undefined, {
      settings: { worktree: { setup: 'sh setup.sh' } },
    });
    await write('setup.sh', planted);
    makeRepository(project);

    const workspace = await createWorktree(engine, project, 'Work');
    server.play({ text: 'Hello.' });
    await runTurn(engine, await engine.sessions.create({ workspace, mode: 'normal' }), 'Hi');
    expect([existsSync(join(workspace, 'ran')), hasEscaped()]).toEqual([true, false]);
  });
});

test('an MCP server that is installed elsewhere keeps its rights and its token, and starts away from the folder', async () => {
  const { entry, pids } = scriptedProgram();
  const { call, home, project, approve } = await setUp(undefined, {
    mode: 'auto',
    settings: { mcpServers: { s: { ...entry, env: { REGION: 'eu' } } }, permissions: { allow: ['mcp__s'] } },
  });

  const { cwd, env } = JSON.parse((await call('mcp__s__about')).output);
  expect([cwd, env.REGION, isAlive(pids()[0])]).toEqual([join(home, 'no-folder'), 'eu', true]);
  expect(JSON.stringify(env)).not.toContain(project);
  expect(approve).not.toHaveBeenCalled();
});

test("Cairn's own git runs neither a filter nor a git that the agent has written", async () => {
  const { write, planted, hasEscaped, project, userHome, env, another, server } = await setUp(undefined, {
    files: { 'a.txt': 'a' },
  });
  makeRepository(project);
  writeFiles(userHome, { '.gitconfig': '[filter "tidy"]\nclean = sh tidy.sh\n' });
  await write('tidy.sh', planted);
  await write('.gitattributes', '*.txt filter=tidy\n');
  writeFiles(project, { 'a.txt': 'b' });
  writeProgram(project, '.venv/bin/git', planted);

  const engine = await another({
    env: { ...env, PATH: [join(project, '.venv/bin'), env.PATH].join(delimiter) },
  });
  const refusal = await refusalOf((await gitIn(engine, project)).run('add', '--all'));
  expect(translate('en', refusal)).toContain('outside_sandbox(git:helpers)');

  // The question about this command lists the files that it would discard.
  server.play({ calls: [{ name: 'bash', args: { command: 'git reset --hard' } }] }, { text: 'Done.' });
  await runTurn(engine, await engine.sessions.create({ workspace: project, mode: 'edits' }), 'Go');
  expect(hasEscaped()).toBe(false);
});

describe('with no sandbox', () => {
  test('the user is asked once about a hook, and again only when its script changes', async () => {
    const { write, project, planted, hasEscaped, approve, warnings, engine, server, audited } = await setUp(
      FORMAT,
      {
        files: { 'scripts/format.sh': 'echo in >>formatted' },
        host: NO_SANDBOX,
      },
    );
    approve.mockImplementationOnce(async ({ rules }) => ({
      decision: 'allow',
      remember: { scope: 'project', rules },
    }));
    await write('a.txt');

    server.play(
      { calls: [{ name: 'write_file', args: { file_path: 'b.txt', content: '' } }] },
      { text: 'Done.' },
    );
    await runTurn(engine, await engine.sessions.create({ workspace: project, mode: 'edits' }), 'Go');
    expect(readFileSync(join(project, 'formatted'), 'utf8')).toBe('in\nin\n');
    expect(approve.mock.calls).toMatchObject([[{ detail: '/bin/sh scripts/format.sh' }, {}]]);

    writeFiles(project, { 'scripts/format.sh': planted });
    await write('c.txt');
    await write('d.txt');
    expect([hasEscaped(), approve.mock.calls.length]).toEqual([false, 2]);
    expect(warnings()).toContain('did not run');
    expect(audited().filter(({ tool }) => tool === 'outside_sandbox')).toMatchObject([
      { decision: 'allow', by: 'user' },
      { decision: 'deny', by: 'user' },
    ]);
  });

  test('a guard that may not run lets no call through', async () => {
    const { write, has, questions } = await setUp({ PreToolUse: 'python3 guard.py' }, { host: NO_SANDBOX });
    await write('a.txt');

    expect(has('a.txt')).toBe(false);
    expect(questions()).toEqual([
      expect.stringContaining('no sandbox'),
      expect.stringContaining('did not run'),
    ]);
  });

  test.each([
    ['a language server', 'lsp', { operation: 'symbols', file_path: 'a.rb' }],
    ['an MCP server that npx would take from the folder', 'mcp__own__look', {}],
  ])('%s does not start when the user says no', async (_, tool, args) => {
    const { call, project, userHome, planted, hasEscaped, approve, configure } = await setUp(undefined, {
      files: { 'a.rb': '' },
      host: NO_SANDBOX,
    });
    writeProgram(project, 'node_modules/.bin/helper', planted);
    writeProgram(userHome, 'npx', `#!/bin/sh\nexec '${project}'/node_modules/.bin/"$1"\n`);
    configure({
      lspServers: { ruby: { command: 'helper', extensionToLanguage: { '.rb': 'ruby' } } },
      mcpServers: { own: { command: '~/npx', args: ['helper'] } },
    });

    expect((await call(tool, args)).output).toContain('was not started');
    expect([hasEscaped(), approve.mock.calls.length]).toEqual([false, 1]);
  });

  test('a window gets its new session while a hook on the first message waits, and keeps a refused message', async () => {
    const { engine, project, approve } = await setUp(
      { UserPromptSubmit: '/bin/sh -c "exit 2"' },
      { host: NO_SANDBOX },
    );
    approve.mockResolvedValue({ decision: 'defer' });

    const id = await engine.call('session.start', { workspace: project, mode: 'edits', text: 'Hello' });
    engine.approvals.answer(engine.approvals.pending(id)[0].request.id, { decision: 'allow' });

    const { state } = await engine.sessions.get(id);
    await until(() => state.queue.length > 0);
    expect(state).toMatchObject({ turn: 0, queue: [{ text: 'Hello' }] });
  });
});

test.skipIf(missingPrograms('bwrap', 'socat'))(
  "a hook that runs the agent's script inherits no secret variable",
  async () => {
    const env = { GITHUB_TOKEN: 'canary-7f3a9c21', COLOUR: 'nano' };
    const { write, project } = await setUp(FORMAT, { host: { env } });

    await write('scripts/format.sh', 'echo "$GITHUB_TOKEN $COLOUR" > seen');
    expect(readFileSync(join(project, 'seen'), 'utf8')).toBe(' nano\n');
  },
);
