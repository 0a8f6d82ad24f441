import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { rewind } from '../../../../core/features/history';
import { testTool, until } from '../../../support/engine';
import { decides, LISTEN, prints, withHooks } from '../../../support/hooks';
import { missingPrograms } from '../../../support/programs';
import { writeFiles } from '../../../support/scratch';
import { byFirstMessage, callAgent } from '../../../support/subagents';

const write = (file_path: string) => ({ name: 'write_file', args: { file_path, content: 'new' } });
const bash = (command: string) => ({ name: 'bash', args: { command } });

describe('PreToolUse', () => {
  test('hears the call, and with exit 2 denies it, tells the model why and skips lower priorities', async () => {
    const { call, has, heard, audited, session, project } = await withHooks(
      {
        pre_tool_use: [
          { command: 'touch skipped' },
          {
            matcher: 'Bash',
            priority: 5,
            hooks: [{ type: 'command', command: 'printf "Use %s" pnpm >&2; exit 2' }],
          },
          { matcher: 'bash', priority: 9, command: LISTEN },
          { matcher: '*', priority: 8, command: LISTEN },
        ],
      },
      { mode: 'bypass' },
    );

    const result = await call('bash', { command: 'touch a' });
    expect(result).toMatchObject({ outcome: 'denied', output: expect.stringContaining('Use pnpm') });
    expect([has('a'), has('skipped')]).toEqual([false, false]);
    expect(audited()).toMatchObject([{ decision: 'deny', by: 'hook' }]);
    expect(heard()).toEqual([
      {
        session_id: session.id,
        transcript_path: session.log.path,
        cwd: project,
        permission_mode: 'bypassPermissions',
        hook_event_name: 'PreToolUse',
        tool_name: 'bash',
        tool_input: { command: 'touch a' },
        tool_use_id: result.call,
      },
    ]);
  });

  test('an allow spares the usual question, and is in the audit log and the permit', async () => {
    const { bash, has, audited, events, questions } = await withHooks({ PreToolUse: decides('allow') });

    await bash('touch a');
    expect([has('a'), questions()]).toEqual([true, []]);
    expect(audited()).toMatchObject([{ decision: 'allow', by: 'hook' }]);
    expect(events('call.started')).toMatchObject([
      { permit: { by: 'hook', reason: { key: 'hook.allowed' } } },
    ]);
  });

  test('no allow overrides a hard block, a rule, the always-ask class or plan mode', async () => {
    const { calls, session, has, approve } = await withHooks(
      {
        PreToolUse: decides('allow'),
        PermissionRequest: prints({ hookSpecificOutput: { decision: { behavior: 'allow' } } }),
      },
      { settings: { permissions: { deny: ['Bash(touch a)'], ask: ['Bash(touch b)'] } } },
    );

    const results = await calls(bash('mkfs.none nothing'), bash('touch a'), bash('touch b'), write('.env'));
    await session.record({ type: 'session.changed', mode: 'plan' });
    results.push(...(await calls(write('c'))));

    expect(results.map(({ outcome }) => outcome)).toEqual(Array(5).fill('denied'));
    expect(approve.mock.calls.map(([{ reason }]) => reason.key)).toEqual(['reason.askRule', 'reason.secret']);
    expect(['a', 'b', '.env', 'c'].filter(has)).toEqual([]);
  });

  test('rewritten arguments are what is judged, and void an earlier allow', async () => {
    const rewrites = (command: string) => prints({ hookSpecificOutput: { updatedInput: { command } } });
    const { calls, approve, has } = await withHooks(
      {
        PreToolUse: [
          decides('allow'),
          { if: 'Bash(touch a)', command: rewrites('touch denied') },
          { if: 'Bash(touch b)', command: rewrites('touch other') },
        ],
      },
      { settings: { permissions: { deny: ['Bash(touch denied)'] } } },
    );

    expect(await calls(bash('touch a'), bash('touch b'), bash('touch c'))).toMatchObject([
      { reason: { key: 'reason.denyRule' } },
      { reason: { key: 'reason.byUser' } },
      { outcome: 'ok' },
    ]);
    expect(approve.mock.calls).toMatchObject([[{ detail: 'touch other' }, {}]]);
    expect(['a', 'b', 'c', 'denied', 'other'].filter(has)).toEqual(['c']);
  });

  test("a hook in Claude Code's settings gets its names and absolute paths, and answers in them", async () => {
    const { calls, userHome, project, heard } = await withHooks(undefined, {
      files: { 'a.txt': 'Hello', 'b.txt': 'other' },
    });
    const hooks = (...commands: string[]) => commands.map((command) => ({ type: 'command', command }));
    const PreToolUse = [
      { matcher: 'Read|Grep', hooks: hooks(LISTEN) },
      {
        matcher: '^Rea',
        hooks: hooks(decides('allow', { updatedInput: { file_path: join(project, 'b.txt') } })),
      },
      { matcher: 'Grep', hooks: hooks(decides('allow', { updatedInput: { pattern: 'hello', '-i': true } })) },
    ];
    writeFiles(userHome, { '.claude/settings.json': JSON.stringify({ hooks: { PreToolUse } }) });

    const results = await calls(
      { name: 'read_file', args: { file_path: 'a.txt' } },
      { name: 'grep', args: { pattern: 'none', ignore_case: false } },
    );
    expect(results).toMatchObject([{ output: '1|other' }, { output: expect.stringContaining('Hello') }]);
    expect(heard()).toMatchObject([
      { tool_name: 'Read', tool_input: { file_path: join(project, 'a.txt') } },
      { tool_name: 'Grep', tool_input: { '-i': false } },
    ]);
  });

  test("holds for a subagent's calls, and for an outside tool through use_tool", async () => {
    const run = vi.fn<() => { output: string }>(() => ({ output: 'ran' }));
    const tools = [testTool('mcp__shop__refund', { run, effects: undefined })];
    const { ask, heard, has, session } = await withHooks(
      { PreToolUse: { matcher: 'Write, mcp__shop', command: `${LISTEN}; exit 2` } },
      {
        mode: 'bypass',
        host: { features: [{ tools }] },
        replies: byFirstMessage({
          Go: [
            { calls: [callAgent('Child')] },
            { calls: [{ name: 'use_tool', args: { name: tools[0].name } }] },
          ],
          Child: [{ calls: [write('a')] }],
        }),
      },
    );

    await ask('Go');
    expect(heard()).toMatchObject([
      {
        tool_name: 'write_file',
        session_id: session.id,
        agent_id: expect.stringContaining(`${session.id}.`),
      },
      { tool_name: 'mcp__shop__refund' },
    ]);
    expect([has('a'), run.mock.calls]).toEqual([false, []]);
  });

  test('continue: false denies the rest of the step and ends the turn', async () => {
    const { ask, has, server } = await withHooks(
      { PreToolUse: { matcher: 'Bash', command: prints({ continue: false, stopReason: 'Frozen' }) } },
      { mode: 'bypass', replies: [{ calls: [bash('touch a'), write('b')] }] },
    );

    expect(await ask('Go')).toMatchObject({
      outcome: 'limit',
      problem: { message: { values: { detail: 'Frozen' } } },
    });
    expect([has('a'), has('b'), server.requests.length]).toEqual([false, false, 1]);
  });

  test('Stop ends a hook that is running', async () => {
    const { ask, engine, session, has } = await withHooks(
      { PreToolUse: 'touch running; sleep 60' },
      { mode: 'bypass', replies: [{ calls: [write('a')] }] },
    );

    const ended = ask('Go');
    await until(() => has('running'));
    await engine.turns.stop(session);
    expect([(await ended).outcome, has('a')]).toEqual(['stopped', false]);
  });
});

describe('a guard that fails (C16)', () => {
  const asksWith = async (hook: object | string, shown: string) => {
    const context = await withHooks({ PreToolUse: [decides('allow'), hook] }, { mode: 'bypass' });
    const { calls, approve, questions, has, notices } = context;

    await calls(write('a'));
    expect(questions()).toEqual([expect.stringContaining(shown)]);
    expect(notices('warning')).toEqual([expect.stringContaining(shown)]);
    expect(has('a')).toBe(false);

    approve.mockResolvedValue({ decision: 'allow' });
    await calls(write('a'));
    return has('a');
  };

  test.for<[string, object | string, string]>([
    ['times out', { command: 'sleep 60', timeout: 0.05 }, 'no answer in 0.05 s'],
    ['crashes after an allow', `${decides('allow')}; printf 'Bro%s' ken >&2; exit 1`, 'Broken'],
    ['is killed', 'kill -9 $$', 'SIGKILL'],
    ['has no interpreter', 'no-such-interpreter guard', 'not found'],
    ['has no script for sh', 'sh missing.sh', 'failed with'],
    ['is not valid shell', 'echo "open', 'unexpected EOF'],
    ['prints half of its JSON', `echo '{"decision":'`, 'JSON that cannot be used'],
    ['prints an unknown decision', decides('refuse'), 'hookSpecificOutput.permissionDecision'],
    [
      'gives arguments that do not fit',
      decides('allow', { updatedInput: { content: 1 } }),
      'Invalid arguments',
    ],
    ['prints without end', 'yes', 'more than 4 MB'],
    ['has no command', { matcher: 'Write', comand: 'true' }, 'config.yaml, line 1: command'],
    [
      'has a matcher that is no expression',
      { matcher: '(', command: 'true' },
      'a regular expression whose brackets are closed',
    ],
    ['has a matcher that never ends', { matcher: `${'(.*)*'.repeat(30)}!`, command: 'true' }, 'timed out'],
  ])('asks even in bypass mode, and locks nothing, when it %s', async ([, hook, shown]) => {
    expect(await asksWith(hook, shown)).toBe(true);
  });

  test.skipIf(missingPrograms('python3'))("Python's exit 2 for a missing script is no block", async () => {
    expect(await asksWith('python3 missing.py', "can't open file")).toBe(true);
  });

  test('a settings file that cannot be read asks until it is turned off, and a list of servers does not', async () => {
    const { calls, project, userHome, home, questions, states } = await withHooks(undefined, {
      mode: 'bypass',
    });
    writeFiles(project, { '.mcp.json': '{' });
    writeFiles(userHome, { '.claude/settings.json': '{\n"hooks": oops }' });

    expect(await calls(write('a'))).toMatchObject([{ outcome: 'denied' }]);
    expect(questions()).toEqual([expect.stringContaining('settings.json, line 2')]);

    const [{ name }] = await states();
    writeFiles(home, { 'config.yaml': `disabled: ["hook:${name}"]` });
    expect(await calls(write('a'))).toMatchObject([{ outcome: 'ok' }]);
  });
});

test.for([
  ['after other output', `echo Loading; ${decides('deny')}`],
  ['with exit 1', `${decides('DENY')}; exit 1`],
  ['in the wrong place', prints({ permissionDecision: 'deny' })],
  ['in the older form', prints({ decision: 'block' })],
  ['against its own JSON', `${decides('allow')}; exit 2`],
  ["with another script's syntax error", `printf '%s.sh: line 3: syntax error' deploy >&2; exit 2`],
])('a denial counts %s', async ([, command]) => {
  const { calls } = await withHooks({ PreToolUse: command }, { mode: 'bypass' });
  expect(await calls(write('a'))).toMatchObject([{ outcome: 'denied', reason: { key: 'hook.blocked' } }]);
});

test("a hook's ask is put to the user with its reason, also for a read", async () => {
  const { call, questions } = await withHooks({
    PreToolUse: decides('ask', { permissionDecisionReason: 'Customer data' }),
  });
  expect(await call('list_directory', {})).toMatchObject({ outcome: 'denied' });
  expect(questions()).toEqual([expect.stringMatching(/decide\. Customer data$/)]);
});

test('PermissionRequest hears only calls that would ask, and answers for the user', async () => {
  const answers = (decision: object) => prints({ hookSpecificOutput: { decision } });
  const { calls, heard, questions, has, audited } = await withHooks({
    PermissionRequest: [
      LISTEN,
      { matcher: 'Bash', command: answers({ behavior: 'allow', updatedInput: { command: 'touch b' } }) },
      { matcher: 'Write', command: answers({ behavior: 'deny', message: 'Not today' }) },
    ],
  });

  await calls(bash('ls'), bash('touch a'), write('c'));
  expect(heard()).toMatchObject([{ tool_input: { command: 'touch a' } }, { tool_name: 'write_file' }]);
  expect([['a', 'b', 'c'].filter(has), questions()]).toEqual([['b'], []]);
  expect(audited().map(({ by, decision }) => `${by} ${decision}`)).toEqual([
    'policy allow',
    'hook allow',
    'hook deny',
  ]);
});

describe('after a call', () => {
  test('each event hears its own outcome and no denied call, and the model gets what they say', async () => {
    const { calls, heard, server, notices } = await withHooks(
      {
        PostToolUse: [LISTEN, prints({ systemMessage: 'Checked', decision: 'block', reason: 'Lint failed' })],
        PostToolUseFailure: [LISTEN, prints({ hookSpecificOutput: { additionalContext: 'Try make' } })],
      },
      { mode: 'bypass', settings: { permissions: { deny: ['Write'] } } },
    );

    await calls(bash('echo fine'), bash('echo bad; false'), write('a'));
    expect(heard()).toMatchObject([
      { hook_event_name: 'PostToolUse', tool_response: { stdout: expect.stringContaining('fine') } },
      { hook_event_name: 'PostToolUseFailure', error: expect.stringContaining('bad') },
    ]);
    expect(notices('warning')).toEqual([
      expect.stringMatching(/Checked$/),
      expect.stringMatching(/Lint failed$/),
    ]);

    const [first, second] = server.requests.map(({ body }) => body.messages);
    expect(second.slice(0, first.length)).toEqual(first);
    expect(JSON.stringify(second.filter(({ role }) => role === 'user'))).toMatch(/Lint failed.*Try make/);
  });

  test("a formatter's change is part of the call, and is rewound with it", async () => {
    const { calls, engine, session, project, has } = await withHooks(
      { PostToolUse: 'echo formatted >a' },
      { mode: 'edits' },
    );

    await calls(write('a'));
    expect(readFileSync(join(project, 'a'), 'utf8')).toBe('formatted\n');
    await rewind(engine, session, 1, { what: 'files' });
    expect(has('a')).toBe(false);
  });

  test('an async hook holds nothing up and decides nothing', async () => {
    const { calls, project, notices } = await withHooks(
      { PreToolUse: { async: true, command: 'until [ -e go ]; do sleep 0.01; done; exit 1' } },
      { mode: 'edits' },
    );

    expect(await calls(write('a'))).toMatchObject([{ outcome: 'ok' }]);
    writeFiles(project, { go: '' });
    expect(await until(() => notices('warning')[0])).toContain('failed with status 1');
  });
});
