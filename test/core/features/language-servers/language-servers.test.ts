import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';
import iconv from 'iconv-lite';
import { describe, expect, test } from 'vitest';
import { ProcessPool } from '../../../../core/workspace/process-pool';
import { translate } from '../../../../resources/translations';
import { runTurn, startEngine, until, type Options } from '../../../support/engine';
import { MB, sparseFile, watchDeadlines } from '../../../support/limits';
import { actOn, statesOf, trustFolder } from '../../../support/plugin-states';
import { isAlive } from '../../../support/processes';
import { writeFiles } from '../../../support/scratch';

// TypeScript's own server answers when asked, and Pyright pushes.
const PATH = [resolve('node_modules/.bin'), process.env.PATH].join(delimiter);
const tsconfig = JSON.stringify({ compilerOptions: { strict: true, lib: ['es5'], types: [] } });

/** The real server, behind a script that notes each start. */
const NOTED = {
  command: 'sh',
  args: ['-c', 'echo $$ >> starts; exec tsc --lsp --stdio'],
  extensionToLanguage: { '.ts': 'typescript' },
};

/** These tests watch a server's process from outside. `program-gate.test.ts` has servers in the sandbox. */
const OUTSIDE = { permissions: { allow: ['outside_sandbox(lsp:*)'] } };

async function setUp({ files, config, host, ...options }: Omit<Options, 'config'> & { config?: object }) {
  const started = await startEngine({
    mode: 'edits',
    files: { 'tsconfig.json': tsconfig, ...files },
    config: config && JSON.stringify(config),
    host: { trust: true, env: { PATH }, flags: OUTSIDE, ...host },
    ...options,
  });
  const { call, calls, project, engine } = started;
  const startsPath = join(project, 'starts');

  return {
    ...started,
    lsp: async (operation: string, file_path: string, more = {}) =>
      (await call('lsp', { operation, file_path, ...more })).output,
    /** What an edit's result says beyond the edit itself. */
    edit: async (file_path: string, old_string: string, new_string: string) => {
      const [, { outcome, output }] = await calls(
        { name: 'read_file', args: { file_path } },
        { name: 'edit_file', args: { file_path, old_string, new_string } },
      );
      expect(outcome).toBe('ok');
      return newsIn(output);
    },
    starts: () => (existsSync(startsPath) ? readFileSync(startsPath, 'utf8').trim().split('\n') : []),
    states: (probes = false) => statesOf(engine, project, 'lsp', probes),
  };
}

function newsIn(output: string) {
  return output.split('New errors after this change:\n')[1]?.split('\n') ?? [];
}

describe('the lsp tool', () => {
  test('starts no server for a file of over 4 MB, and gives up on one that is silent for 30 s', async () => {
    const { lsp, project, starts } = await setUp({
      config: { lspServers: { noted: NOTED } },
      files: { 'a.ts': '' },
    });
    sparseFile(project, 'big.ts', 4 * MB + 1);
    expect(await lsp('symbols', 'big.ts')).toMatch(/big\.ts.*4 MB/);
    expect(starts()).toEqual([]);

    await lsp('symbols', 'a.ts');
    const pid = Number(starts()[0]);
    const expire = watchDeadlines();
    process.kill(-pid, 'SIGSTOP');
    const [output] = await Promise.all([lsp('symbols', 'a.ts'), expire(30_000)]);
    process.kill(-pid, 'SIGCONT');
    expect(output).toContain('30 s');
  });

  test('answers each question, in files with CRLF, Chinese, another encoding and spaces in their paths', async () => {
    const shop = 'my 店/shop file.ts';
    const { lsp } = await setUp({
      files: {
        [shop]:
          '\uFEFF/** 计算总价 */\r\nexport function total(n: number) {\r\n  return n;\r\n}\r\nexport class Cart {\r\n  size = 0;\r\n}\r\n',
        'main.ts': `import { total } from './my 店/shop file';\nconst subtotal = '😀价格' + total(1);\nexport const wrong: number = subtotal;\n`,
        'old.ts': iconv.encode(
          `// 这是一个用旧编码保存的文件\nexport const 价格表 = 1, 数量: string = 价格表;\n`,
          'gbk',
        ),
      },
    });
    const onTotal = { line: 2, symbol: 'total' };

    expect(await lsp('definition', 'main.ts', onTotal)).toBe(
      `${shop}:2:17: export function total(n: number) {`,
    );
    expect(await lsp('definition', 'main.ts', { line: 2, column: 26 })).toContain(`${shop}:2:17`);
    expect(await lsp('goToDefinition', undefined, { filePath: 'main.ts', line: 2, character: 26 })).toContain(
      `${shop}:2:17`,
    );
    expect(await lsp('references', shop, onTotal)).toContain(
      `main.ts:2:26: const subtotal = '😀价格' + total(1);`,
    );
    expect(await lsp('hover', 'main.ts', onTotal)).toMatch(/total\(n: number\): number[^]*计算总价/);
    expect(await lsp('symbols', shop)).toBe('2: function total\n5: class Cart\n  6: property size');
    expect(await lsp('workspace_symbols', 'main.ts', { symbol: 'Cart' })).toMatch(
      /shop file\.ts:5:\d+: class Cart/,
    );
    expect(await lsp('diagnostics', 'main.ts')).toBe(
      "main.ts:3:14: error: Type 'string' is not assignable to type 'number'. [2322]",
    );
    expect(await lsp('diagnostics', 'old.ts')).toMatch(/^old\.ts:2:23: error: Type 'number'[^\n]*$/);
    expect(await lsp('diagnostics', shop)).toBe('No errors or warnings.');

    expect(await lsp('hover', 'main.ts', { line: 3, symbol: 'total' })).toContain('It is on line 2, 1.');
    expect(await lsp('hover', 'main.ts', { line: 99, symbol: 'x' })).toContain('ends at line 4');
    expect(await lsp('hover', 'main.ts', { line: 1 })).toContain('Give the symbol');
    expect(await lsp('symbols', 'gone.ts')).toContain('gone.ts');
    expect(await lsp('symbols', 'notes.txt')).toContain('No language server is set up');
  });

  test('withholds what a rule denies, bounds a long answer, and sees what others have changed', async () => {
    const { lsp, project } = await setUp({
      config: { permissions: { deny: ['Read(private.ts)'] } },
      files: {
        'private.ts': `export const word = 'hidden';`,
        'lib.ts': 'export const n = 1;',
        'main.ts': `import { word } from './private';\nimport { n } from './lib';\nexport const all: number[] = [word.length,\n${'n,\n'.repeat(150)}];`,
      },
    });
    const onWord = { line: 3, symbol: 'word' };

    expect(await lsp('definition', 'main.ts', onWord)).toBe('[1 in files that you may not read.]');
    expect(await lsp('hover', 'main.ts', onWord)).toBe('This is defined in a file that you may not read.');
    expect(await lsp('symbols', 'private.ts')).toContain('Denied');
    expect((await lsp('references', 'main.ts', { line: 4, symbol: 'n' })).split('\n').slice(100)).toEqual([
      '[52 more.]',
    ]);

    writeFiles(project, { 'lib.ts': 'export const renamed = 1;' });
    expect(await lsp('diagnostics', 'main.ts')).toContain("no exported member 'n'");
    writeFiles(project, {
      'main.ts': `export { fresh } from './fresh';`,
      'fresh.ts': 'export const fresh = 1;',
    });
    expect(await lsp('diagnostics', 'main.ts')).toBe('No errors or warnings.');
  });
});

describe('after an edit', () => {
  test('the model hears only of new errors, wherever old ones have moved and whichever tool wrote', async () => {
    const { edit, call, lsp } = await setUp({
      mode: 'bypass',
      files: {
        'a.ts': `export const old: number = 'x';\r\nexport function f(n: number) {}\r\n`,
        'b.ts': `import { f } from './a';\nf(1);\n`,
      },
    });
    const mismatch = "error: Type 'string' is not assignable to type 'number'. [2322]";

    expect(await edit('a.ts', 'export const old', '// 注释\n\nexport const old')).toEqual([]);
    expect(await edit('a.ts', '// 注释', `export const twin: number = 'y';`)).toEqual([
      `a.ts:1:14: ${mismatch}`,
    ]);
    expect(await edit('a.ts', 'const old', 'const older')).toEqual([]);

    await lsp('symbols', 'b.ts');
    expect(await edit('a.ts', 'f(n: number)', 'f()')).toEqual([
      expect.stringMatching(/^b\.ts:2:3: error: Expected 0/),
    ]);

    const written = await call('write_file', {
      file_path: 'c.ts',
      content: `export const c: number = 'z';\n`,
    });
    expect(newsIn(written.output)).toEqual([`c.ts:1:14: ${mismatch}`]);
    const moved = await call('move_files', { moves: [{ from: 'c.ts', to: 'd.ts' }] });
    expect([moved.outcome, newsIn(moved.output)]).toEqual(['ok', []]);
    const appended = await call('bash', { command: 'echo "missing();" >> d.ts' });
    expect(newsIn(appended.output)).toEqual([
      expect.stringContaining("d.ts:2:1: error: Cannot find name 'missing'"),
    ]);
  });

  test('a server that pushes its diagnostics does as well', async () => {
    const { edit, lsp } = await setUp({ files: { 'a.py': 'print(old)\n' } });
    expect(await lsp('diagnostics', 'a.py')).toContain('a.py:1:7: error: "old" is not defined');
    expect(await edit('a.py', 'print(old)', 'print(fresh)\nprint(old)')).toEqual([
      'a.py:1:7: error: "fresh" is not defined [reportUndefinedVariable]',
    ]);
  });
});

describe('a server', () => {
  const files = { 'a.ts': 'export const a: number = 1;\n' };
  const config = { lspServers: { noted: NOTED } };

  test('starts in an untrusted folder only after an approval, which holds for that session', async () => {
    const asked = [];
    const approve = async (request) => (
      asked.push(request),
      { decision: asked.length === 2 ? 'allow' : 'deny' } as const
    );
    const { edit, lsp, starts, states, engine, project, server } = await setUp({
      files,
      config,
      host: { trust: false, approve },
    });

    expect(await edit('a.ts', '1', 'one')).toEqual([]);
    expect((await states(true)).noted).toMatchObject({ status: 'idle', detail: { key: 'lsp.asksFirst' } });
    expect(await lsp('symbols', 'a.ts')).toContain('Denied');
    expect(asked).toMatchObject([
      {
        reason: { key: 'reason.startsServer' },
        detail: expect.stringContaining('tsc --lsp'),
        rules: ['lsp'],
      },
    ]);
    expect(starts()).toEqual([]);

    await lsp('symbols', 'a.ts');
    expect(await lsp('diagnostics', 'a.ts')).toContain("'one'");
    expect(await edit('a.ts', 'one', 'two')).toEqual([expect.stringContaining("'two'")]);
    expect([asked.length, starts().length]).toEqual([2, 1]);

    server.play(
      { calls: [{ name: 'lsp', args: { operation: 'symbols', file_path: 'a.ts' } }] },
      { text: 'No.' },
    );
    await runTurn(engine, await engine.sessions.create({ workspace: project, mode: 'normal' }), 'Go');
    expect(asked).toHaveLength(3);
  });

  test.each([
    [{ trust: false }, { allow: ['lsp'] }, 1],
    [{ trust: true }, { deny: ['lsp'] }, 0],
    [{ trust: true }, { ask: ['lsp'] }, 0],
  ])('with %j and %j is started by an edit %i times', async (host, permissions, count) => {
    const { edit, starts } = await setUp({ files, host, config: { ...config, permissions } });
    expect(await edit('a.ts', '1', 'one')).toHaveLength(count);
    expect(starts()).toHaveLength(count);
  });

  test('of a project waits for trust, starts again after a crash, and dies with the engine', async () => {
    const { lsp, starts, states, engine, project } = await setUp({
      files: { ...files, '.cairn/config.yaml': JSON.stringify(config) },
      host: { trust: false },
    });
    expect((await states(true)).noted.status).toBe('waiting');

    await trustFolder(engine, project);
    expect((await states(true)).noted.status).toBe('ready');
    process.kill(Number(starts()[0]), 'SIGKILL');
    await until(async () => (await states()).noted.status === 'failed');

    expect(await lsp('symbols', 'a.ts')).toMatch(/^1: \w+ a$/);
    await engine.close();
    expect(starts().map(isAlive)).toEqual([false, false]);
  });

  test('that is broken, missing, silent or off says so, costs an edit nothing, and is not started for ever', async () => {
    const serverFor = (ending: string, more: object) => ({
      ...NOTED,
      extensionToLanguage: { [ending]: 'x' },
      ...more,
    });
    const lspServers = {
      dies: serverFor('.ts', { args: ['-c', 'echo $$ >> starts; echo no licence >&2; exit 3'] }),
      silent: serverFor('s', { args: ['-c', 'sleep 60'], startupTimeout: 50 }),
      missing: serverFor('.m', { command: 'no-such-server' }),
      broken: { command: 'x' },
    };
    const { lsp, edit, starts, states, engine, project } = await setUp({
      files: { ...files, 'a.s': '', 'a.m': '' },
      config: { lspServers, disabled: ['lsp:pyright'] },
    });

    expect(await edit('a.ts', '1', 'one')).toEqual([]);
    for (let count = 0; count < 4; count++)
      expect(await lsp('symbols', 'a.ts')).toContain('exit code 3; no licence');
    expect(starts()).toHaveLength(3);
    await actOn(engine, project, 'lsp', 'dies', 'check');
    expect(starts()).toHaveLength(4);

    expect(await lsp('symbols', 'a.s')).toContain('no answer in 0.05 s');
    expect(await lsp('symbols', 'a.m')).toContain('no-such-server is not on the PATH');
    const { broken, ...others } = await states();
    expect(translate('en', broken.detail)).toMatch(/config\.yaml, line 1: broken\.extensionToLanguage/);
    expect(others).toMatchObject({
      dies: { status: 'failed' },
      missing: { status: 'failed' },
      pyright: { status: 'off', actions: ['enable'] },
      typescript: { status: 'idle' },
    });
  });

  test("is not taken from a project's TypeScript that is too old to have one", async () => {
    const { states, project } = await setUp({
      files: {
        'node_modules/.bin/tsc': '',
        'node_modules/typescript/package.json': '{"name": "typescript", "version": "5.9.2"}',
      },
    });
    chmodSync(join(project, 'node_modules/.bin/tsc'), 0o755);
    expect((await states()).typescript.status).toBe('unset');
  });

  test('is shared while in use, and ended once idle', async () => {
    const pool = new ProcessPool<{ hasEnded: boolean; stop(): Promise<unknown> }>(1);
    const start = () => ({
      hasEnded: false,
      async stop() {
        this.hasEnded = true;
      },
    });
    const [first, second] = await Promise.all(
      [1, 2].map(() => pool.use('key', 'v1', start, async (member) => member)),
    );

    expect([first === second, first.hasEnded]).toEqual([true, false]);
    await until(() => first.hasEnded);
    expect(pool.running('key')).toBeUndefined();
  });
});

test('a server that is turned off ends', async () => {
  const { lsp, starts, states, home } = await setUp({
    files: { 'a.ts': '' },
    config: { lspServers: { noted: NOTED } },
  });
  await lsp('symbols', 'a.ts');
  const pid = Number(starts()[0]);
  expect(isAlive(pid)).toBe(true);

  writeFiles(home, {
    'config.yaml': JSON.stringify({ lspServers: { noted: NOTED }, disabled: ['lsp:noted'] }),
  });
  await states();
  await until(() => expect(isAlive(pid)).toBe(false));
});

test('a server that needs an unset variable says which, and holds up no other', async () => {
  const lspServers = {
    unset: { ...NOTED, env: { SDK: '${NOT_SET}/lib' }, extensionToLanguage: { '.x': 'x' } },
    noted: { ...NOTED, command: '${NOT_SET:-sh}' },
  };
  const { lsp, starts } = await setUp({ files: { 'a.x': '', 'a.ts': '' }, config: { lspServers } });

  expect(await lsp('symbols', 'a.x')).toContain('unset: The variable NOT_SET is not set. Set it');
  expect(starts()).toEqual([]);
  await lsp('symbols', 'a.ts');
  expect(starts()).toHaveLength(1);
});

test("a patch's result names the errors that it brought, in each of its files", async () => {
  const good = 'export const count: number = 1;';
  const { call } = await setUp({ files: { 'a.ts': `${good}\n`, 'b.ts': `${good}\n` } });
  const parts = ['a.ts', 'b.ts'].map(
    (name) => `*** Update File: ${name}\n-${good}\n+${good.replace('1', "'one'")}\n`,
  );

  await call('lsp', { operation: 'diagnostics', file_path: 'a.ts' });
  const { output } = await call('apply_patch', { input: `*** Begin Patch\n${parts.join('')}*** End Patch` });
  expect(
    newsIn(output)
      .map((line) => line.slice(0, 4))
      .sort(),
  ).toEqual(['a.ts', 'b.ts']);
});
