import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import type { Approve } from '../../../../core/permissions/approval-broker';
import { latch, runTurn, startEngine, testTool, until, type Options } from '../../../support/engine';
import { missingPrograms } from '../../../support/programs';
import { writeFiles } from '../../../support/scratch';

const read = (file_path: string) => ({ name: 'read_file', args: { file_path } });
const write = (file_path: string) => ({ name: 'write_file', args: { file_path, content: 'new' } });
const edit = (file_path: string, old_string: string) => ({
  name: 'edit_file',
  args: { file_path, old_string, new_string: 'new' },
});
const bash = (command: string) => ({ name: 'bash', args: { command } });
const IN_SANDBOX = missingPrograms('bwrap', 'socat') ? 'asks' : 'runs';
const ALLOW = { decision: 'allow' } as const;

/** An engine whose user says no, and a way to learn what the gate makes of each call. */
async function gate(options: Options = {}) {
  const features = [{ tools: [testTool('opaque', { effects: undefined })] }];
  const context = await startEngine({
    ...options,
    host: { features, approve: async () => ({ decision: 'deny' }) },
  });
  writeFiles(context.root, { 'outside/file.txt': 'outside' });

  const verdictOf = ({ outcome, reason }) => {
    if (outcome !== 'denied') return outcome === 'ok' ? 'runs' : outcome;
    return reason.key === 'reason.byUser' ? 'asks' : 'denied';
  };
  return {
    ...context,
    verdicts: async (...calls) => (await context.calls(...calls)).map(verdictOf).join(' '),
  };
}

test.each([
  // In turn: read inside, read outside, read a secret, write inside, write outside, command, undeclared, ask rule, deny rule.
  ['plan', 'runs asks asks denied denied denied denied asks denied'],
  ['normal', 'runs asks asks asks asks asks asks asks denied'],
  ['edits', 'runs asks asks runs asks asks asks asks denied'],
  ['auto', `runs asks asks runs asks ${IN_SANDBOX} asks asks denied`],
  ['bypass', 'runs runs runs runs runs runs runs runs denied'],
] as const)('%s mode judges each kind of call as documented', async (mode, expected) => {
  const { verdicts } = await gate({
    mode,
    config: 'permissions: {ask: [Read(ask.txt)], deny: [Read(deny.txt)]}',
    files: { 'a.txt': 'a', '.env': 'a', 'ask.txt': 'a', 'deny.txt': 'a' },
  });

  const reads = [read('a.txt'), read('../outside/file.txt'), read('.env')];
  const changes = [write('b.txt'), write('../outside/b.txt'), bash('touch c.txt'), { name: 'opaque' }];
  expect(await verdicts(...reads, ...changes, read('ask.txt'), read('deny.txt'))).toBe(expected);
});

test('allow rules open nothing in plan mode', async () => {
  const { verdicts } = await gate({ mode: 'plan', config: 'permissions: {allow: [Edit, Bash, opaque]}' });
  expect(await verdicts(write('a'), bash('touch a'), { name: 'opaque' })).toBe('denied denied denied');
});

test('secrets, the home, git and agent config ask whatever the allow rules say', async () => {
  const { verdicts, home } = await gate({
    mode: 'auto',
    config: 'permissions: {allow: ["*", Read, Edit]}',
    files: { '.env.example': 'a' },
  });
  const secrets = ['.env', 'app/.ENV.local', 'id_rsa', 'tls.pem', '.ssh/config', join(home, 'keys.json')];
  const controls = ['.git/config', 'sub/.git/hooks/pre-commit', '.GIT/x', '.cairn/config.yaml', '.mcp.json'];

  const calls = [...secrets.map(read), ...[...secrets, ...controls].map(write)];
  expect(await verdicts(...calls)).toBe(calls.map(() => 'asks').join(' '));
  expect(await verdicts(read('.env.example'), write('.gitignore'), write('.github/ci.yml'))).toBe(
    'runs runs runs',
  );
});

test('a path is judged by where it really leads', async () => {
  const { verdicts, project, root } = await gate({
    mode: 'edits',
    files: { '.env': 'a', '.git/config': 'a', 'a.txt': 'a' },
  });
  mkdirSync(join(root, 'outside/deep'));
  writeFiles(root, { 'project-twin/a.txt': 'a' });
  const links = {
    folder: '../outside',
    deep: '../outside/deep',
    file: '../outside/file.txt',
    dangling: '../outside/absent.txt',
    chain: 'dangling',
    roundabout: 'deep/../absent.txt',
    harmless: '.env',
    settings: '.git/config',
  };
  for (const [name, target] of Object.entries({ ...links, inner: 'a.txt' }))
    symlinkSync(target, join(project, name));

  const reads = [
    'folder/file.txt',
    'file',
    'harmless',
    'sub/../../outside/file.txt',
    '../project-twin/a.txt',
  ];
  const writes = ['folder/new/deep.txt', 'file', 'dangling', 'chain', 'roundabout', 'settings'];
  const calls = [...reads.map(read), ...writes.map(write)];
  expect(await verdicts(read('settings'))).toBe('runs');
  expect(await verdicts(...calls)).toBe(calls.map(() => 'asks').join(' '));
  expect(await verdicts(read('inner'), write('../project/..dots'))).toBe('runs runs');
  expect(readdirSync(join(root, 'outside'))).toEqual(['deep', 'file.txt']);
});

test('links that go round in a circle fail the call, with a plain message', async () => {
  const { calls, project } = await gate({ mode: 'edits' });
  symlinkSync('self', join(project, 'self'));
  symlinkSync('absent/../sly', join(project, 'sly'));

  const failed = { outcome: 'error', output: expect.stringContaining('Check the path') };
  expect(await calls(write('self'), write('sly'), read('x'.repeat(300)))).toMatchObject([
    failed,
    failed,
    failed,
  ]);
});

test('an edit tells nothing about a file that may not be read', async () => {
  const { verdicts } = await gate({
    mode: 'edits',
    config: 'permissions: {deny: [Read(private.txt)]}',
    files: { '.env': 'right', 'private.txt': 'right' },
  });

  expect(await verdicts(edit('.env', 'right'), edit('.env', 'wrong'))).toBe('asks asks');
  expect(await verdicts(edit('../outside/file.txt', 'outside'), edit('../outside/file.txt', 'wrong'))).toBe(
    'asks asks',
  );
  expect(await verdicts(edit('private.txt', 'right'), edit('private.txt', 'wrong'))).toBe('denied denied');
});

test('nobody is asked about an ordinary edit that could not work', async () => {
  const { verdicts } = await gate({ files: { 'a.txt': 'right' } });
  expect(await verdicts(edit('a.txt', 'wrong'))).toBe('error');
});

describe('an approval', () => {
  test.each<[string, any, string]>([
    ['nobody to ask', {}, 'reason.byNobody'],
    [
      'a callback that rejects',
      { approve: () => Promise.reject(new Error('No display')) },
      'reason.byNobody',
    ],
    ['a callback that throws', { approve: () => JSON.parse('{') }, 'reason.byNobody'],
    ['the answer true', { approve: async () => true }, 'reason.byNobody'],
    ['no answer', { approve: async () => undefined }, 'reason.byNobody'],
    ['an unknown decision', { approve: async () => ({ decision: 'ALLOW' }) }, 'reason.byNobody'],
    ['a timeout', { approve: () => new Promise(() => {}), approvalTimeoutMs: 10 }, 'reason.byTimeout'],
  ])('is denied with %s', async (_, host, key) => {
    const { calls, project } = await startEngine({ host });

    expect(await calls(write('a.txt'))).toMatchObject([{ outcome: 'denied', reason: { key } }]);
    expect(readdirSync(project)).toEqual([]);
  });

  test("shows the real path and the diff, and passes on the user's words", async () => {
    const approve = vi.fn<Approve>(async () => ({ decision: 'deny' as const, message: 'Use b.txt' }));
    const { calls, project } = await startEngine({ files: { 'a.txt': 'old\n' }, host: { approve } });

    expect((await calls(edit('a.txt', 'old')))[0].output).toContain('Use b.txt');
    expect(approve.mock.calls[0][0]).toMatchObject({
      detail: join(project, 'a.txt'),
      rules: ['Edit(/a.txt)'],
      diff: { hunks: [{ lines: ['-old', '+new'] }] },
    });
  });

  test('goes to the first answer, and closes the dialog', async () => {
    const dialog = latch<any>();
    const approve = vi.fn<Approve>(() => dialog.opened);
    const { calls, engine, project } = await startEngine({ host: { approve } });
    const results = calls(write('a.txt'));
    const [request, signal] = await until(() => approve.mock.calls[0]);

    engine.approvals.answer(request.id, { decision: 'deny' });
    engine.approvals.answer(request.id, ALLOW);
    dialog.open(ALLOW);

    expect(await results).toMatchObject([{ outcome: 'denied' }]);
    expect(signal.aborted).toBe(true);
    expect(readdirSync(project)).toEqual([]);
  });

  test.each([
    ['session', 2],
    ['project', 1],
  ] as const)(
    'that is remembered for the %s reaches that far and survives a restart (C3)',
    async (scope, asks) => {
      const approve = vi.fn<Approve>(async ({ rules }) => ({ ...ALLOW, remember: { scope, rules } }));
      const { session, another, project, root, ask } = await startEngine({
        host: { approve },
        replies: ({ body }) =>
          body.messages.at(-1).role === 'tool'
            ? { text: 'Done.' }
            : { calls: [bash('touch a'), bash('touch b')] },
      });
      await ask('Go');

      const engine = await another();
      await runTurn(engine, await engine.sessions.get(session.id), 'Again');
      expect(approve).toHaveBeenCalledTimes(1);
      await runTurn(engine, await engine.sessions.create({ workspace: project }), 'Same folder');
      expect(approve).toHaveBeenCalledTimes(asks);

      mkdirSync(join(root, 'other'));
      await session.record({ type: 'session.changed', workspace: join(root, 'other') });
      await ask('Other folder');
      expect(approve).toHaveBeenCalledTimes(asks + 1);
    },
  );

  test.each([
    ['edited', (path: string) => writeFileSync(path, 'old, and more')],
    ['removed', (path: string) => rmSync(path)],
    [
      'swapped for a link',
      (path: string) => {
        rmSync(path);
        symlinkSync('../twin.txt', path);
      },
    ],
  ])('does not cover a file that was %s meanwhile', async (_, change) => {
    const approve = async ({ detail }) => {
      change(detail);
      return ALLOW;
    };
    const { calls, root, project } = await startEngine({
      files: { 'a.txt': 'old', '../twin.txt': 'old' },
      host: { approve },
    });

    await calls(read('a.txt'));
    expect(await calls(write('a.txt'))).toMatchObject([
      { outcome: 'error', output: expect.stringContaining('changed') },
    ]);
    for (const path of [join(project, 'a.txt'), join(root, 'twin.txt')].filter(existsSync)) {
      expect(readFileSync(path, 'utf8')).toMatch(/^old/);
    }
  });

  test('of one call gives no time to redirect its neighbour', async () => {
    const approve = async () => {
      rmSync(join(project, 'a.txt'));
      symlinkSync('.env', join(project, 'a.txt'));
      return ALLOW;
    };
    const { calls, project } = await startEngine({
      files: { 'a.txt': 'a', '.env': 'secret', '../b.txt': 'b' },
      host: { approve },
    });

    expect(await calls(read('a.txt'), read('../b.txt'))).toMatchObject([
      { outcome: 'error' },
      { output: '1|b' },
    ]);
  });

  test('yields to a switch to plan mode', async () => {
    const approve = async () => {
      await session.record({ type: 'session.changed', mode: 'plan' });
      return ALLOW;
    };
    const { calls, session } = await startEngine({ host: { approve } });

    expect(await calls(write('a.txt'))).toMatchObject([{ reason: { key: 'reason.plan' } }]);
  });
});

describe('a search', () => {
  const options = {
    config: 'permissions: {deny: [Read(private/**)]}',
    files: {
      'open.txt': 'token open',
      '.env': 'token=abc',
      'private/plan.txt': 'token plan',
      'private/a\nb.txt': 'token odd',
    },
  };

  test('shows nothing of secrets and denied files, not even whether they match', async () => {
    const { call } = await gate(options);
    const grep = async (args) => (await call('grep', args)).output;

    expect(await grep({ pattern: 'token' })).toBe('open.txt:1:token open');
    expect(await grep({ pattern: 'token=a', glob: '.env' })).toBe(
      await grep({ pattern: 'token=z', glob: '.env' }),
    );
    expect(await grep({ pattern: 'token', path: '.env' })).toContain('Denied');
  });

  test('does not name what lies in a denied folder', async () => {
    const { call } = await gate(options);

    expect((await call('glob', { pattern: '**' })).output).toBe('.env\nopen.txt');
    expect((await call('list_directory', { depth: 3 })).output).toBe(
      '.env\nopen.txt\n[Not shown: 1 held back by a permission rule.]',
    );
  });

  test('does not leave the folder by its pattern or by a link', async () => {
    const { calls, verdicts, root, project } = await gate();
    symlinkSync('../outside', join(project, 'link'));
    const glob = (pattern: string) => ({ name: 'glob', args: { pattern } });
    const grep = (args: object) => ({ name: 'grep', args: { pattern: 'outside', ...args } });

    expect(
      await verdicts(
        glob('../outside/*'),
        glob(`${root}/outside/*`),
        glob('a/../../*/*'),
        grep({ path: 'link' }),
      ),
    ).toBe('asks asks asks asks');
    const results = await calls(
      glob('{..,x}/outside/*'),
      glob('*/../../**'),
      glob('link/*'),
      grep({}),
      grep({ glob: '../**' }),
    );
    expect(results.map((result) => result.output).join()).not.toContain('file.txt');
  });
});
