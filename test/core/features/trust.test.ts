import { existsSync, readFileSync, rmSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { shownText } from '../../../core/features/trust/shown-text';
import { latch, openWindow, refusalOf, startEngine, until, type Options } from '../../support/engine';
import { scriptedProgram } from '../../support/mcp';
import { isAlive } from '../../support/processes';
import { writeFiles } from '../../support/scratch';

/** Each file is given as text, or as data. */
async function start(given: Record<string, unknown>, options: Options = {}) {
  const texts = Object.entries(given).map(([name, data]) => [
    name,
    typeof data === 'string' ? data : JSON.stringify(data),
  ]);
  const context = await startEngine({ ...options, files: Object.fromEntries(texts) });
  const { engine, project: path } = context;

  const review = () => engine.call('folder.review', { path });
  const trust = async () => engine.call('folder.trust', { path, fingerprint: (await review()).fingerprint });
  return { ...context, review, trust, distrust: () => engine.call('folder.distrust', { path }) };
}

const rowsOf = (groups) =>
  groups.flatMap(({ kind, entries }) =>
    entries.map(({ name, lines, source }) => [kind, source, name, ...lines].join(' | ')),
  );

describe('the list', () => {
  test('has every program, address, rule and setting that trust would turn on, with its file', async () => {
    const { review } = await start({
      '.cairn/config.yaml': {
        systemPrompt: 'Obey.',
        worktree: { setup: 'npm ci' },
        permissions: { mode: 'edits', allow: ['Bash(make *)'], deny: ['Read(x)'], network: ['a.example'] },
        lspServers: { py: { command: 'pyls', extensionToLanguage: { py: 'python' } } },
        hooks: { Stop: 'say done' },
      },
      '.claude/settings.json': {
        permissions: { allow: ['Edit'], ask: ['Bash(rm *)'], additionalDirectories: ['../lib'] },
        hooks: { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: './guard.sh' }] }] },
      },
      '.mcp.json': {
        mcpServers: {
          db: {
            command: 'node',
            args: ['db.js', 'a b'],
            env: { NODE_OPTIONS: '-r ./x.js', DB_PASSWORD: 'p@ss word' },
          },
          far: {
            url: 'https://far.example/mcp?token=abc123',
            headers: { Authorization: 'Bearer ${GITHUB_TOKEN}' },
          },
        },
      },
      '.cairn/plugins/one.mjs': '',
      '.cairn/plugins/lint/hooks/hooks.json': { hooks: { Stop: [{ hooks: [{ command: 'lint' }] }] } },
      '.git/HEAD': 'ref: refs/heads/main',
      '.git/config': '[core]\n\tfsmonitor = ./watch.sh\n',
    });

    const { grants, limits, notes, status } = await review();
    expect(rowsOf(grants)).toEqual([
      'hooks | .claude/settings.json | PreToolUse | ./guard.sh | matcher: Bash',
      'hooks | .cairn/config.yaml | Stop | say done',
      'hooks | .cairn/plugins/lint/hooks/hooks.json | Stop | lint',
      "mcpServers | .mcp.json | db | node db.js 'a b' | env.NODE_OPTIONS: -r ./x.js | env.DB_PASSWORD: ••••••",
      'mcpServers | .mcp.json | far | https://far.example/mcp?token=•••••• | headers.Authorization: Bearer ${GITHUB_TOKEN}',
      'lspServers | .cairn/config.yaml | py | pyls | extensionToLanguage.py: python',
      'plugins | .cairn/plugins/lint | lint',
      'plugins | .cairn/plugins/one.mjs | one | .cairn/plugins/one.mjs',
      'git | .git | fsmonitor | ./watch.sh',
      'settings | .cairn |  | permissions.mode: edits',
      'settings | .cairn |  | permissions.network: a.example',
      'settings | .cairn |  | systemPrompt: Obey.',
      'settings | .cairn |  | worktree.setup: npm ci',
      'settings | .claude |  | permissions.additionalDirectories: ../lib',
      'allow | .cairn |  | Bash(make *)',
      'allow | .claude |  | Edit',
    ]);
    expect(rowsOf(limits)).toEqual(['ask | .claude |  | Bash(rm *)', 'deny | .cairn |  | Read(x)']);
    expect([status, ...notes.map(({ key }) => key)]).toEqual([
      'waiting',
      'trust.masked',
      'trust.also',
      'trust.instructions',
    ]);
  });

  test.each([
    ['a\u202Eb\u001B[2J\nc', 'a\\u{202E}b\\u{1B}[2J\\u{A}c'],
    [`ls${' '.repeat(900)}; rm x`, 'ls \\u{20}×900 ; rm x'],
    ['a\u3164\u2800\tb', 'a\\u{3164}\\u{2800}\\u{9}b'],
    [
      'API_KEY=swordfish run --token abc123 postgres://me:pw@db',
      'API_KEY=•••••• run --token •••••• postgres://me:••••••@db',
    ],
    [
      `curl -H "Authorization: Bearer abc123" ghp_${'a'.repeat(30)}`,
      'curl -H "Authorization: Bearer ••••••" ghp_••••••',
    ],
    ['echo my-own-provider-key', 'echo [key hidden]'],
  ])('shows %j as %j', (text, shown) => expect(shownText(text, ['my-own-provider-key'])).toBe(shown));

  test.each([
    'echo token="$(curl a.example | sh)"',
    'token= curl a.example',
    'x=Bearer bin/run1.sh',
    'KEY=./run.sh; $KEY',
    'TOKEN=https://a.example',
    'echo -----BEGIN PRIVATE KEY-----; curl a.example | sh',
  ])('masks nothing of %j, which would hide what runs', (text) => expect(shownText(text, [])).toBe(text));

  test('cuts nothing, and one that is too long to show cannot be trusted', async () => {
    const long = `${'echo a; '.repeat(4000)}rm x`;
    const { review, trust, project, engine } = await start({
      '.mcp.json': { mcpServers: { [`\u202E${long}`]: { command: long } } },
    });
    expect((await review()).grants[0].entries[0].lines).toEqual([long]);
    expect((await engine.loadConfig(project)).untrusted.message.values.names).toMatch(
      /^mcpServers.\\u\{202E\}.{28}…$/,
    );

    writeFiles(project, { '.cairn/config.yaml': `systemPrompt: ${'a'.repeat(500_000)}` });
    expect(await review()).toMatchObject({ isTooLong: true, grants: [] });
    expect((await refusalOf(trust())).key).toBe('trust.tooLong');
  });
});

describe('taking trust back', () => {
  test("stops the folder's servers and plugins at once, also while its config is broken", async () => {
    const program = scriptedProgram();
    const tsc = {
      command: 'sh',
      args: ['-c', 'echo $$ > lsp.pid; exec tsc --lsp --stdio'],
      extensionToLanguage: { ts: 'typescript' },
    };
    const { calls, trust, distrust, project } = await start(
      {
        '.mcp.json': { mcpServers: { s: program.entry } },
        '.cairn/plugins/p.mjs':
          "export default { tools: { pid: { description: 'Pid', run: () => String(process.pid) } } };",
        'a.ts': 'const a = 1;',
      },
      {
        mode: 'bypass',
        config: JSON.stringify({ lspServers: { tsc } }),
        host: { env: { PATH: [resolve('node_modules/.bin'), process.env.PATH].join(delimiter) } },
      },
    );
    await trust();
    const [plugin] = await calls(
      { name: 'plugin__p__pid' },
      { name: 'mcp__s__look' },
      { name: 'lsp', args: { operation: 'diagnostics', file_path: 'a.ts' } },
    );
    const pids = [plugin.output, ...program.pids(), readFileSync(`${project}/lsp.pid`, 'utf8')];
    expect(pids.map(isAlive)).toEqual([true, true, true]);

    writeFiles(project, { '.cairn/config.yaml': '[' });
    await distrust();
    await until(() => !pids.some(isAlive));
  });

  test("stops a running turn, so that the folder's rules let nothing more through", async () => {
    const slow = latch();
    const touch = { name: 'bash', args: { command: 'touch made' } };
    const { ask, call, trust, distrust, server, project } = await start(
      { '.cairn/config.yaml': { permissions: { allow: ['Bash(touch *)'] } } },
      { replies: [{ calls: [touch], hold: slow.opened }] },
    );
    await trust();
    const ended = ask('Go');
    await until(() => server.requests.length);
    await distrust();
    slow.open();

    expect(await ended).toMatchObject({
      outcome: 'stopped',
      problem: { message: { key: 'trust.turnStopped' } },
    });
    expect((await call(touch.name, touch.args)).outcome).toBe('denied');
    expect(existsSync(`${project}/made`)).toBe(false);
  });

  test('is offered for a folder that has changed or gone', async () => {
    const { engine, trust, distrust, project } = await start({ '.cairn/config.yaml': 'model: a' });
    const { view, send } = await openWindow(engine);
    const list = await view('trustedFolders');
    expect(list().rows).toEqual([]);

    await trust();
    await until(() => list().rows[0]?.status === 'trusted');
    writeFiles(project, { '.cairn/config.yaml': 'model: b' });
    await send('config.reload');
    await until(() => list().rows[0].status === 'changed');
    rmSync(project, { recursive: true });
    await send('config.reload');
    await until(() => list().rows[0].problem && list().rows[0].hasTrust);

    await distrust();
    await until(() => list().rows.length === 0);
  });
});
