import { describe, expect, test } from 'vitest';
import { callBash, callWrite, setUpCli } from '../../support/cli';
import { missingPrograms } from '../../support/programs';

const DONE = { text: 'Done.' };
const inTerminal = { inTerminal: true };

describe.skipIf(missingPrograms('script'))('in a terminal', () => {
  test('a call runs on y, and not on n, Enter or Ctrl-D; anything else asks again', async () => {
    const names = ['a', 'b', 'c', 'd'];
    const { start, has } = await setUpCli({
      replies: [...names.map((name) => callBash(`touch ${name}`)), DONE],
    });
    const { reply, ended, seen } = start(['run', 'go'], inTerminal);

    for (const keys of ['maybe\r', 'y\r', 'n\r', '\r', '\u0004']) await reply('Allow?', keys);

    expect((await ended).code).toBe(0);
    expect(seen.stdout).toContain('│ touch a');
    expect(names.filter(has)).toEqual(['a']);
  });

  test('a change shows its diff, and "a" covers the next one', async () => {
    const { start, read } = await setUpCli({
      replies: [callWrite('a.txt', 'one\n'), callWrite('a.txt', 'two\n'), DONE],
    });
    const { reply, ended } = start(['run', 'go'], inTerminal);
    await reply('[a]lways', 'a\r');
    const { stdout } = await ended;

    expect(stdout).toContain('+one');
    expect(stdout.match(/Allow\?/g)).toHaveLength(1);
    expect(read('a.txt')).toBe('two\n');
  });

  test('a batch move is told in plain words', async () => {
    const move = { calls: [{ name: 'move_files', args: { moves: [{ from: 'a.txt', to: 'old/a.txt' }] } }] };
    const { start, has } = await setUpCli({ replies: [callWrite('a.txt'), move, DONE] });
    const { reply, ended } = start(['run', 'go'], inTerminal);
    for (const keys of ['y\r', 'y\r']) await reply('Allow?', keys);

    expect((await ended).stdout).toMatch(/Move these items\?[^]*│ Move a\.txt to old\/a\.txt/);
    expect(has('old/a.txt')).toBe(true);
  });

  test('a plan is printed, sent back with a message, and then accepted in edits mode', async () => {
    const submit = (plan: string) => ({ calls: [{ name: 'submit_plan', args: { plan } }] });
    const { start, has, server } = await setUpCli({
      replies: [submit('# Big\n1. Everything'), submit('# Small'), callWrite('a.txt'), DONE],
    });
    const { reply, ended } = start(['run', '--mode', 'plan', 'go'], inTerminal);

    await reply('Go ahead? [y]es', 'n\r');
    await reply('What should change?', 'Do less\r');
    await reply('Go ahead? [y]es', 'e\r');

    expect((await ended).stdout).toMatch(/│ # Big\s+│ 1\. Everything/);
    expect(server.requests[1].results[0]).toContain('Do less');
    expect(has('a.txt')).toBe(true);
  });

  test.skipIf(missingPrograms('bwrap', 'socat'))(
    'hosts that a command wants at once are asked about one by one',
    async () => {
      const { start, server } = await setUpCli({
        replies: [callBash('curl -s http://a.invalid/ & curl -s http://b.invalid/; wait'), DONE],
      });
      const env = { http_proxy: server.origin, no_proxy: '127.0.0.1' };
      const { reply, ended } = start(['run', '--mode', 'auto', 'go'], { ...inTerminal, env });
      for (const keys of ['n\r', 'n\r']) await reply('Allow?', keys);

      expect((await ended).stdout).toMatch(/│ [ab]\.invalid[^│]*session: \S*n\s[^│]*│ [ab]\.invalid/);
    },
  );

  test('Ctrl-C at the question runs nothing and gives code 130', async () => {
    const { start, has } = await setUpCli({ replies: [callBash('touch ran')] });
    const { reply, ended } = start(['run', 'go'], inTerminal);
    await reply('Allow?', '\u0003');

    expect(await ended).toMatchObject({ code: 130, stdout: expect.stringContaining('Stopped.') });
    expect(has('ran')).toBe(false);
  });

  test("the model's text and commands cannot send the terminal an escape sequence", async () => {
    const title = '\u001B]0;title\u0007';
    const { start } = await setUpCli({
      replies: [
        { text: `Look ${title}`, ...callBash(`touch \u202E${title}\rls`) },
        { text: `Done \u009B2J${title}` },
      ],
    });
    const { reply, ended } = start(['run', 'go'], inTerminal);
    await reply('Allow?', 'n\r');
    const { stdout } = await ended;

    for (const raw of ['\u001B]', '\u0007', '\u009B', '\u202E', '\rls']) expect(stdout).not.toContain(raw);
    expect(stdout).toContain('│ touch \\u{202E}\\u{1B}]0;title\\u{7}\\u{D}ls');
    expect(stdout).toContain('Done \\u{9B}2J');
  });

  test('login asks for a URL, a hidden key and a model, and the next run uses them', async () => {
    const apiKey = 'sk-typed-0123456789';
    const { start, cairn, server } = await setUpCli({
      isBare: true,
      apiKey,
      models: ['big', 'small'],
      replies: [DONE],
    });
    const { reply, ended } = start(['login'], inTerminal);

    await reply('Provider (number)', 'Another URL\r');
    await reply('Base URL', 'nope\r');
    await reply('Base URL:', `${server.url}\r`);
    await reply('Protocol (number)', '3\r');
    await reply('API key', `${apiKey}\r`);
    await reply('Model (number', '2\r');
    const { code, stdout } = await ended;

    expect(code).toBe(0);
    expect(stdout).not.toContain(apiKey);
    expect((await cairn(['run', 'go'])).stdout).toBe('Done.\n');
    expect(server.requests).toMatchObject([{ protocol: 'anthropic', body: { model: 'small' } }]);
  });

  test("login offers a vendor's plans, and asks for a workspace once the key needs one", async () => {
    const { start, server, filesHolding } = await setUpCli({ isBare: true, workspace: 'wrkspc_1' });
    const plan = start(['login'], inTerminal);
    await plan.reply('Provider (number)', 'Kimi\r');
    await plan.reply('Billing', 'Kimi Code\r');
    await plan.reply('Region', '2\r');
    await plan.reply('API key', '\u0003');
    expect((await plan.ended).stdout).toContain('kimi.com/code/console');

    const flags = ['--base-url', server.url, '--protocol', 'anthropic', '--model', 'test-model'];
    const { reply, ended } = start(['login', ...flags], inTerminal);
    await reply('API key', 'sk-0123456789\r');
    await reply('Workspace ID:', 'wrkspc_1\r');

    expect((await ended).code).toBe(0);
    expect(filesHolding('wrkspc_1')).toEqual(['config.yaml']);
  });

  test.each([
    ['Ctrl-C', 'sk-half\u0003'],
    ['Ctrl-D', '\u0004'],
  ])('%s ends login with code 130, and saves nothing', async (_, keys) => {
    const { start, server, filesHolding } = await setUpCli({ isBare: true });
    const { reply, ended } = start(['login', '--base-url', server.url, '--protocol', 'openai'], inTerminal);
    await reply('API key', keys);

    expect((await ended).code).toBe(130);
    expect(filesHolding('')).toEqual([]);
  });
});
