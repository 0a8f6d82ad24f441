import { appendFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { callBash, callWrite, jsonLines, setUpCli } from '../../support/cli';
import { startModelServer } from '../../support/model-server';
import { writeFiles } from '../../support/scratch';

const READ = { calls: [{ name: 'read_file', args: { file_path: 'a.txt' } }] };
const DONE = { text: 'Done.' };
const files = { 'a.txt': 'one\n' };

const said = (request) => JSON.stringify(request.body.messages);

describe('output', () => {
  test.each(['openai', 'anthropic'])(
    'stdout has the answer alone, and stderr the progress, over %s',
    async (protocol) => {
      const grep = { calls: [{ name: 'grep', args: { pattern: 'one' } }] };
      const { cairn, server } = await setUpCli({
        files,
        replies: [{ text: 'Looking.', ...READ }, grep, DONE],
      });

      expect(await cairn(['run', 'look', 'around'], { env: server.env(protocol) })).toEqual({
        code: 0,
        stdout: 'Done.\n',
        stderr: expect.stringMatching(/^Looking\.\n• Read a\.txt\n• Search one.*\n$/),
      });
      expect(said(server.requests[0])).toContain('look around');
      expect(server.requests[2]).toMatchObject({ protocol, results: ['1|one', 'a.txt:1:one'] });
    },
  );

  test('--json prints versioned events and ends in a result with the usage of this run only', async () => {
    const { cairn, sessions } = await setUpCli({ files, replies: [DONE, READ, DONE] });
    await cairn(['run', 'first']);

    const { code, stdout } = await cairn(['run', '--json', '--continue', 'look']);
    const lines = jsonLines(stdout);
    const [{ id }] = await sessions();

    expect(code).toBe(0);
    expect(lines.map(({ v, type }) => `${v} ${type}`)).toEqual(
      ['start', 'step', 'reply', 'call_result', 'step', 'reply', 'result'].map((type) => `1 ${type}`),
    );
    expect(lines[0]).toMatchObject({ sessionId: id, turn: 2 });
    expect(lines[2].calls).toEqual([
      { id: lines[3].id, tool: 'read_file', arguments: '{"file_path":"a.txt"}' },
    ]);
    expect(lines[3]).toMatchObject({ outcome: 'ok', output: '1|one' });
    expect(lines.at(-1)).toEqual({
      v: 1,
      type: 'result',
      outcome: 'answered',
      exitCode: 0,
      sessionId: id,
      answer: 'Done.',
      steps: 2,
      denied: 0,
      cost: null,
      provider: 'environment',
      model: 'test-model',
      usage: { input: 200, output: 40, cacheRead: 0, cacheWrite: 0 },
      error: null,
    });
  });

  test('a reply that was cut short is not passed off as the answer', async () => {
    const { cairn } = await setUpCli({ replies: [{ text: 'Half of', finish: 'content_filter' }] });
    expect(await cairn(['run', 'go'])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('Half of'),
    });
  });

  test('a reader that has gone away causes no complaint', async () => {
    const { start } = await setUpCli({ replies: [DONE] });
    const { child, ended } = start(['run', '--json', 'go']);
    child.stdout.destroy();

    expect(await ended).toMatchObject({ code: 0, stderr: '' });
  });

  test('a long answer arrives whole through a pipe', async () => {
    const text = 'line of the answer\n'.repeat(10_000);
    const { cairn } = await setUpCli({ replies: [{ text }] });
    expect((await cairn(['run', 'go'])).stdout).toBe(text);
  });
});

describe('stdin', () => {
  test('it is the prompt when there is none, and follows one that is given', async () => {
    const { cairn, server } = await setUpCli({ replies: () => DONE });
    await cairn(['run'], { stdin: 'from the pipe\n' });
    await cairn(['run', 'review'], { stdin: Buffer.from('\uFEFF+ 新的一行\n', 'utf16le') });

    expect(said(server.requests[0])).toContain('from the pipe');
    expect(said(server.requests[1])).toContain('review\\n\\n+ 新的一行');
  });

  test('a silent pipe is given up with a warning, unless "-" asks for it', async () => {
    const { start, cairn, server } = await setUpCli({ replies: () => DONE });
    const patient = start(['run', 'review', '-'], { stdin: null });

    const warned = { code: 0, stderr: expect.stringContaining('Nothing came on stdin for 3 seconds') };
    expect(await cairn(['run', 'go'], { stdin: null })).toMatchObject(warned);
    expect(server.requests).toHaveLength(1);

    patient.child.stdin.end('late');
    expect(await patient.ended).toEqual({ code: 0, stdout: 'Done.\n', stderr: '' });
    expect(said(server.requests[1])).toContain('review\\n\\nlate');
  });

  test.each([
    ['binary', Buffer.of(1, 0, 2, 0), 'not text'],
    ['too long', 'x'.repeat(2_000_001), 'more than 2000000 characters'],
    ['far too long', 'x'.repeat(9_000_000), 'more than 2000000 characters'],
  ])('input that is %s is refused, and leaves no session', async (_, stdin, message) => {
    const { cairn, sessions } = await setUpCli();

    expect(await cairn(['run'], { stdin })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
    expect(await sessions()).toEqual([]);
  });
});

describe('permissions', () => {
  test.each([
    [[], false, false],
    [['--mode', 'plan'], false, false],
    [['--mode', 'edits'], true, false],
    [['--mode', 'bypass'], true, true],
    [['-y'], true, true],
  ])(
    'with no terminal and flags %j, a write runs: %s, and a command runs: %s',
    async (flags, writes, runs) => {
      const { quickly, has } = await setUpCli({
        replies: [callWrite('written'), callBash('touch ran'), DONE],
      });
      const { code, stdout, stderr } = await quickly(['run', ...flags, 'go']);

      expect({ code, stdout }).toEqual({ code: 0, stdout: 'Done.\n' });
      expect([has('written'), has('ran')]).toEqual([writes, runs]);
      expect(stderr.includes('Denied: ')).toBe(!runs);
    },
  );

  test('--fail-on-denied stops at the first denial with code 3', async () => {
    const calls = [...callBash('touch ran').calls, ...callWrite('written').calls];
    const { quickly, has, server } = await setUpCli({ replies: [{ calls }] });
    const { code, stdout } = await quickly(['run', '--json', '--mode', 'edits', '--fail-on-denied', 'go']);

    expect(code).toBe(3);
    expect(jsonLines(stdout).at(-1)).toMatchObject({
      outcome: 'limit',
      exitCode: 3,
      denied: 1,
      answer: null,
    });
    expect([has('ran'), has('written'), server.requests.length]).toEqual([false, false, 1]);
  });

  test("a folder's own settings count only with --trust, and only for that run", async () => {
    const { quickly, has } = await setUpCli({
      files: { '.cairn/config.yaml': 'permissions:\n  mode: edits\n' },
      replies: [callWrite('trusted'), DONE, callWrite('untrusted'), DONE],
    });

    expect((await quickly(['run', '--trust', 'go'])).stderr).not.toContain('--trust');
    expect((await quickly(['run', 'go'])).stderr).toMatch(/permissions\.mode.*\nPass --trust/);
    expect([has('trusted'), has('untrusted')]).toEqual([true, false]);
  });

  test('--continue does not inherit bypass from the run before', async () => {
    const { quickly, has } = await setUpCli({ replies: [DONE, callBash('touch ran'), DONE] });
    await quickly(['run', '-y', 'first']);

    expect((await quickly(['run', '--continue', 'second'])).stderr).toMatch(/nobody to ask.*\n.*allow rule/);
    expect(has('ran')).toBe(false);
  });
});

describe('limits', () => {
  test('a loop ends with code 3 and the last answer, also where nothing is asked', async () => {
    const replies = ({ body }) => (body.tool_choice === 'none' ? { text: 'I am stuck.' } : READ);
    const { quickly } = await setUpCli({ files, replies });

    expect(await quickly(['run', '-y', 'go'])).toMatchObject({
      code: 3,
      stdout: 'I am stuck.\n',
      stderr: expect.stringMatching(/5 times in a row[^]*going in circles/),
    });
  });

  test('--max-steps ends with code 3, and --continue with no prompt finishes the turn', async () => {
    const { quickly, server } = await setUpCli({ files, replies: [READ, READ, DONE] });

    expect(await quickly(['run', '--max-steps', '2', 'go'])).toMatchObject({
      code: 3,
      stdout: '',
      stderr: expect.stringContaining('limit of 2 steps'),
    });
    expect(server.requests).toHaveLength(2);
    expect(await quickly(['run', '--continue'])).toMatchObject({ code: 0, stdout: 'Done.\n' });
    expect(await quickly(['run', '--continue'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Give a prompt'),
    });
  });

  test.each(['1', '1s', '0.02m'])('--timeout %s ends a stalled turn with code 3', async (time) => {
    const { cairn } = await setUpCli({ replies: [{ text: 'Hm', fault: 'stall' }] });

    expect(await cairn(['run', '--timeout', time, 'go'])).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(/time limit of (1 second|1\.2 seconds)\./),
    });
  });

  test('--timeout also ends a wait for stdin', async () => {
    const { cairn } = await setUpCli();
    expect((await cairn(['run', '--timeout', '0.2', '-'], { stdin: null })).code).toBe(3);
  });

  test('a --timeout that is not reached does not hold the process', async () => {
    const { cairn } = await setUpCli({ replies: [DONE] });
    expect((await cairn(['run', '--timeout', '1h', 'go'])).code).toBe(0);
  });
});

describe('sessions', () => {
  test("--continue takes this folder's newest session, and --session works in its own folder", async () => {
    const { quickly, server, sessions, root, project } = await setUpCli({
      files,
      replies: [DONE, DONE, DONE, DONE, READ, DONE],
    });
    const cwd = join(root, 'other');
    mkdirSync(cwd);
    await quickly(['run', 'task A']);
    await quickly(['run', 'task B']);
    await quickly(['run', 'task C'], { cwd });

    await quickly(['run', '--continue', 'task D']);
    expect(said(server.requests[3]).match(/task [A-D]/g)).toEqual(['task B', 'task D']);

    const { id } = (await sessions()).find(({ title }) => title === 'task A');
    expect((await quickly(['run', '--session', id, 'read'], { cwd })).stderr).toContain(
      `works in ${project}`,
    );
    expect(said(server.requests[5])).toContain('task A');
    expect(server.requests[5].results).toEqual(['1|one']);
  });

  test("--model beats the environment and a session's stored choice, which lasts until then", async () => {
    const { quickly, server } = await setUpCli({ replies: () => DONE });
    await quickly(['run', '--model', 'first', 'go']);
    await quickly(['run', '--continue', 'go']);
    await quickly(['run', '--continue', '--model', 'second', 'go']);

    expect(server.requests.map(({ body }) => body.model)).toEqual(['first', 'first', 'second']);
  });

  test('--provider beats CAIRN_BASE_URL without taking its key, and a mistyped one does not stick', async () => {
    const other = await startModelServer({ replies: () => ({ text: 'From the other.' }) });
    const { quickly, server } = await setUpCli({
      config: `providers:\n  other:\n    baseUrl: ${other.url}\n`,
    });

    try {
      expect((await quickly(['run', '--provider', 'other', 'go'])).stdout).toBe('From the other.\n');
      expect((await quickly(['run', '--continue', '--provider', 'typo', 'go'])).code).toBe(2);
      expect((await quickly(['run', '--continue', 'go'])).stdout).toBe('From the other.\n');
      expect(JSON.stringify(other.requests)).not.toContain(server.env().CAIRN_API_KEY);
    } finally {
      await other.close();
    }
  });

  test('an unknown setting and a damaged log line are warnings, also in --json', async () => {
    const { quickly, sessions, logPath, home } = await setUpCli({ replies: () => DONE });
    await quickly(['run', 'first']);
    appendFileSync(logPath((await sessions())[0].id), 'not json\n');
    writeFiles(home, { 'config.yaml': 'colour: blue\n' });

    const { code, stdout, stderr } = await quickly(['run', '--json', '--continue', 'second']);
    const warnings = jsonLines(stdout).filter(({ type }) => type === 'warning');

    expect(code).toBe(0);
    expect(warnings.map((warning) => warning.code)).toEqual(['config.unknownKey', 'session.damaged']);
    expect(stderr).toMatch(/line 1: "colour".*\n1 line of this session's log/);
  });

  test('sessions list shows the newest first, as JSON and as a table', async () => {
    const { cairn, sessions, project } = await setUpCli({ replies: () => DONE });
    expect(await cairn(['sessions', 'list'])).toMatchObject({
      code: 0,
      stdout: '',
      stderr: expect.stringContaining('no sessions'),
    });
    await cairn(['run', 'first']);
    await cairn(['run', 'second \u001B[2J']);

    const listed = await sessions();
    const entry = {
      id: expect.any(String),
      workspace: project,
      updatedAt: expect.stringMatching(/^\d{4}-.*Z$/),
    };
    expect(listed).toEqual([
      { ...entry, title: 'second \u001B[2J' },
      { ...entry, title: 'first' },
    ]);

    const { stdout } = await cairn(['sessions', 'list'], { env: { TZ: 'UTC' } });
    const rows = stdout
      .trimEnd()
      .split('\n')
      .map((row) => row.split(/ {2,}/));
    const time = listed[0].updatedAt.slice(0, 16).replace('T', ' ');
    expect(rows.slice(0, 2)).toEqual([
      ['ID', 'UPDATED', 'FOLDER', 'TITLE'],
      [listed[0].id, time, project, 'second \\u{1B}[2J'],
    ]);
  });
});
