import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { version } from '../../../package.json';
import { callBash, freePort, jsonLines, setUpCli } from '../../support/cli';

const DONE = { text: 'Done.' };

/** The whole of stderr is one line, and so no stack trace. After a turn began, a second says how to go on. */
function failure(code: number, message: RegExp) {
  const stderr = new RegExp(`^.*${message.source}.*\\n(To go on: .*\\n)?$`);
  return { code, stdout: '', stderr: expect.stringMatching(stderr) };
}

describe('usage', () => {
  test.each([
    [['run'], /There is no task/],
    [['run', '  '], /There is no task/],
    [['run', '--nope', 'go'], /no option --nope/],
    [['run', 'go', '--model'], /--model <name> needs a value/],
    [['run', '--model', '', 'go'], /--model is empty/],
    [['run', '--mode', 'wild', 'go'], /"wild".*plan, normal/],
    [['run', '-y', '--mode', 'plan', 'go'], /--yes and --mode <mode> cannot/],
    [['run', '--continue', '--session', 'x'], /cannot be used together/],
    [['run', '--max-steps', '0', 'go'], /--max-steps is "0"/],
    [['run', '--timeout', 'soon', 'go'], /--timeout is "soon"/],
    [['run', '--timeout', '9999h', 'go'], /at most 500h/],
    [['run', '--continue', 'go'], /no session to continue/],
    [['run', '--session', '../x', 'go'], /no session \.\.\/x/],
    [['run', '--provider', 'nope', 'go'], /no provider named "nope"/],
    [['serve', '--port', '70000'], /0 to 65535/],
    [['serve', 'extra'], /takes no arguments/],
    [['rewind'], /The argument <id> is missing/],
    [['login', '--provider', 'nope'], /does not know where that provider is/],
    [['fly'], /no command "fly"/],
  ])('%j is refused with code 2', async (args, message) => {
    const { quickly } = await setUpCli();
    expect(await quickly(args)).toEqual(failure(2, message));
  });

  test('--version and --help succeed, and no command at all shows the help with code 2', async () => {
    const { cairn } = await setUpCli();

    expect(await cairn(['--version'])).toEqual({ code: 0, stdout: `${version}\n`, stderr: '' });
    expect(await cairn(['run', '--help'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('--fail-on-denied'),
    });
    expect(await cairn([])).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining('Usage: cairn') });
  });

  test('the language follows LC_ALL, then LC_MESSAGES, then LANG', async () => {
    const { cairn } = await setUpCli();

    expect((await cairn(['--help'], { env: { LANG: 'zh_CN.UTF-8' } })).stdout).toContain('用法：');
    expect((await cairn(['fly'], { env: { LC_MESSAGES: 'zh_CN' } })).stderr).toContain('没有“fly”这个命令');
    expect((await cairn(['fly'], { env: { LC_ALL: 'C', LC_MESSAGES: 'zh_CN' } })).stderr).toContain(
      'no command',
    );
  });

  test.each([
    [['--nope'], 'cli.usage.unknownOption'],
    [['go'], 'model.noProvider'],
  ])('--json with %j still ends in a result, with the same code', async (args, errorCode) => {
    const { cairn } = await setUpCli({ isBare: true });
    const { code, stdout } = await cairn(['run', '--json', ...args]);

    expect(code).toBe(2);
    expect(jsonLines(stdout)).toMatchObject([
      { type: 'result', outcome: 'failed', exitCode: 2, sessionId: null, error: { code: errorCode } },
    ]);
  });
});

describe('set-up', () => {
  test('no key names the remedy, and leaves no empty session', async () => {
    const { cairn, sessions } = await setUpCli({ isBare: true });

    expect(await cairn(['run', 'go'])).toEqual(failure(2, /No API key.*cairn login/));
    expect(await sessions()).toEqual([]);
  });

  test('a wrong key names the URL and the status but not the key, and the message is kept', async () => {
    const { cairn, server, filesHolding } = await setUpCli({
      apiKey: 'sk-right-0123456789',
      replies: [DONE],
    });
    const env = { CAIRN_API_KEY: 'sk-wrong-0123456789' };
    const result = await cairn(['run', 'the task'], { env });

    expect(result).toEqual(failure(1, new RegExp(`${server.url} refused the API key \\(401`)));
    expect(result.stderr).not.toContain(env.CAIRN_API_KEY);
    expect(filesHolding(env.CAIRN_API_KEY)).toEqual([]);

    expect((await cairn(['run', '--continue'])).stdout).toBe('Done.\n');
    expect(JSON.stringify(server.requests[0].body)).toContain('the task');
  });

  test('a URL where nothing listens fails with code 1, and text that is no URL with code 2', async () => {
    const { cairn } = await setUpCli();
    const env = { CAIRN_BASE_URL: `http://127.0.0.1:${await freePort()}/v1` };

    expect(await cairn(['run', 'go'], { env })).toEqual(
      failure(1, /could not reach.*nothing answers at that address/),
    );
    expect(await cairn(['run', 'go'], { env: { CAIRN_BASE_URL: 'nope' } })).toEqual(
      failure(2, /not a web address/),
    );

    const { code, stdout } = await cairn(['run', '--json', 'go'], { env });
    expect(code).toBe(1);
    expect(jsonLines(stdout).slice(-2)).toMatchObject([
      { type: 'step_failed' },
      { type: 'result', exitCode: 1, error: { code: 'model.unreachable' } },
    ]);
  });

  test('a broken config names its file and line', async () => {
    const { cairn } = await setUpCli({ config: 'model: m\nmaxSteps: many\n' });
    expect(await cairn(['run', 'go'])).toEqual(failure(2, /config\.yaml, line 2: maxSteps/));
  });

  test('a folder that has gone is named, whether it is a session’s or the current one', async () => {
    const { cairn, sessions, root } = await setUpCli({ replies: [DONE] });
    const cwd = join(root, 'brief');
    mkdirSync(cwd);
    await cairn(['run', 'go'], { cwd });
    const [{ id }] = await sessions();

    const shell = 'rmdir "$PWD" && exec "$@"';
    expect(await cairn(['run', 'go'], { cwd, shell })).toEqual(failure(2, /current folder no longer exists/));
    expect(await cairn(['run', '--session', id, 'go'])).toEqual(failure(2, /brief does not exist/));
  });
});

describe('a full disk', () => {
  const withRoom = (blocks: number) => ({ shell: `trap '' XFSZ; ulimit -f ${blocks}; exec "$@"` });

  test('before the turn, it leaves no session', async () => {
    const { cairn, sessions } = await setUpCli();

    expect(await cairn(['run', 'go'], withRoom(0))).toEqual(failure(1, /The disk is full/));
    expect(await sessions()).toEqual([]);
  });

  test('during the turn, the session goes on once there is room', async () => {
    const { cairn } = await setUpCli({ replies: [{ text: 'word '.repeat(20_000) }, DONE] });

    expect(await cairn(['run', 'go'], withRoom(64))).toEqual(failure(1, /The disk is full/));
    expect(await cairn(['run', '--continue'])).toMatchObject({ code: 0, stdout: 'Done.\n' });
  });

  test.runIf(existsSync('/dev/full'))('under stdout, it is a failure and not a lost answer', async () => {
    const { cairn } = await setUpCli({ replies: [DONE] });
    expect(await cairn(['run', 'go'], { shell: 'exec "$@" >/dev/full' })).toEqual(
      failure(1, /could not write its output/),
    );
  });
});

test('a key reaches no command, output, request body or file in the home', async () => {
  const key = 'sk-secret-0123456789';
  const { cairn, server, read, filesHolding } = await setUpCli({
    apiKey: key,
    files: { 'notes.txt': `key: ${key}\n` },
    replies: [callBash('env >env.txt; cat notes.txt'), DONE],
  });
  const result = await cairn(['run', '-y', '--json', `use ${key}`], { env: { COPY: key, KEPT: 'plain' } });

  expect(read('env.txt')).toContain('KEPT=plain');
  expect(server.requests[1].results).toEqual(['key: [key hidden]']);
  expect(JSON.stringify([result, read('env.txt'), server.requests[1].body])).not.toContain(key);
  expect(filesHolding(key)).toEqual([]);
});
