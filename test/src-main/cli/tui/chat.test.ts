import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { latch } from '../../../support/latch';
import { callBash, callWrite, setUpCli, until } from '../../../support/cli';
import { walkThrough } from '../../../support/front-end-journey';
import { scriptedProgram } from '../../../support/mcp';
import { ASKING, callAsk } from '../../../support/mcp/asking';
import { isAlive } from '../../../support/processes';
import { missingPrograms } from '../../../support/programs';
import { byFirstMessage, callAgent } from '../../../support/subagents';
import { KEY, openTerminal } from '../../../support/tui';

const call = (name: string, args: object) => ({ calls: [{ name, args }] });

describe.skipIf(missingPrograms('script'))('cairn in a pseudo-terminal', () => {
  test('/goal starts a session, and shows its rounds', async () => {
    const cli = await setUpCli({ replies: [{ text: 'Done.' }] });
    const screen = openTerminal(cli, ['--mode', 'bypass']);
    await screen.ready();
    screen.press('/goal true\r');
    await screen.sees(/Make this check pass: true[^]*Goal check true[^]*Goal met/);
    expect(cli.server.requests[0].body.messages[0].content).toContain('<check>true</check>');
  });

  test('the journey passes, and the next start has the earlier turns and their history', async () => {
    const cli = await setUpCli();
    let screen = openTerminal(cli);
    await screen.ready();

    await walkThrough(
      {
        send: async (text) => screen.press(`${text}\r`),
        sees: (text) => screen.sees(text),
        stop: async () => screen.press(KEY.escape),

        async answer(file, decision) {
          await screen.sees(file);
          await screen.answer('Allow?', decision === 'allow' ? 'y' : 'n use the other name');
        },

        async resume() {
          await screen.sees('Give Cairn a task');
          screen.press(KEY.ctrlD);
          expect(await screen.ended()).toBe(0);
          expect(screen.text()).toMatch(/Stopped\.\n\nTo go on: cairn --session \S+$/);
          expect(screen.terminal.modes.bracketedPasteMode).toBe(false);

          screen = openTerminal(cli, ['--continue']);
          await screen.sees(
            /› Write two notes\n\n✗ Write refused.txt {2}Denied.*\n✓ Write first[^]*\n✓ Write granted.txt {2}\+1 −0\n.*\n {2}\+granted/,
          );
        },
      },
      cli,
    );
    expect(cli.server.requests[1].results[0]).toContain('use the other name');

    screen.press(KEY.up.repeat(3));
    await screen.sees(/› Write two notes\n {2}Normal · test-model.*$/);
  });

  test("a password in a server's form is never on the screen", async () => {
    const requestedSchema = { type: 'object', properties: { password: { type: 'string' } } };
    const cli = await setUpCli({
      config: JSON.stringify({ mcpServers: { desk: scriptedProgram(ASKING).entry } }),
      replies: [callAsk({ question: { message: 'Sign in', requestedSchema } }), { text: 'Signed in.' }],
    });
    const screen = openTerminal(cli, ['--mode', 'bypass']);
    await screen.ready();

    screen.press('Go\r');
    await screen.answer('Fill in 1 field?', 'y');
    await screen.sees(/password:\n›/);
    screen.press('hunter22');
    await screen.sees('› ********');
    screen.press('\r');
    await screen.answer('Send this to desk?', 'y');
    await screen.sees('Signed in.');
    expect(screen.text()).not.toContain('hunter22');
  });

  test('a call that is still being written shows its file and its size', async () => {
    const cli = await setUpCli({ replies: [{ ...callWrite('big.txt', 'x'.repeat(4000)), fault: 'ping' }] });
    const screen = openTerminal(cli);
    await screen.ready();

    screen.press('Write it\r');
    await screen.sees('so far');
    expect(screen.text()).toMatch(/Write big\.txt +3\.9 KB so far/);
  });

  test('trust, a question, a plan, "always" and todos are all settled from the keyboard', async () => {
    const todos = (status: string) => call('todo_set', { todos: [{ content: 'Write it', status }] });
    const cli = await setUpCli({
      files: { '.cairn/config.yaml': 'model: of-the-project\nhooks: { SessionEnd: "true \\e[2J" }' },
      config: 'model: of-the-user\n',
      replies: [
        call('ask_user', { question: 'Which colour?', options: ['Red', 'Blue'] }),
        call('submit_plan', { plan: '- **Everything**' }),
        call('submit_plan', { plan: '- Less' }),
        todos('in_progress'),
        callWrite('a.txt', 'one\n'),
        callWrite('a.txt', 'two\n'),
        { text: 'Half way.' },
        todos('completed'),
        { text: 'All done.' },
      ],
    });
    const { answer, sees, press, text } = openTerminal(cli, ['--mode', 'plan'], { env: { CAIRN_MODEL: '' } });

    await sees(
      /SessionEnd\n +true \\u\{1B\}\[2J\n[^]*model: of-the-project[^]*AGENTS\.md[^]*by themselves: 1/,
    );
    await answer('Trust this folder?', 'y');
    await sees('Plan · of-the-project');
    press('Paint it\r');
    await answer('A number or your own words', '2');
    await sees('│ • Everything');
    await answer('Go ahead?', 'n do less');
    await sees('│ • Less');
    await answer('Go ahead?', 'y');
    await answer('[a]lways', 'a');
    await sees(/Half way\.\n\n {2}\[›\] Write it\n\n› Give Cairn a task\n {2}Normal/);

    expect(text()).toMatch(/✓ Write a.txt {2}\+1 −1\n.*\n {2}-one\n {2}\+two/);
    expect(text().match(/Allow\?/g)).toHaveLength(1);
    expect(cli.server.requests[1].results[0]).toContain('Blue');
    expect(cli.server.requests[2].text).toContain('do less');

    press('Finish\r');
    await sees(/\[✓\] Write it[^]*All done/);
  });

  test('a long reply streams into the scrollback once, through a resize, while messages queue', async () => {
    const { opened: hold, open: release } = latch();
    const paragraphs = Array.from({ length: 30 }, (_, index) => `Paragraph ${index}.`);
    const code = Array.from({ length: 40 }, (_, index) => `line ${index} ${'x'.repeat(50)};`);
    const cli = await setUpCli({
      replies: [
        { text: [...paragraphs, `\`\`\`\n${code.join('\n')}\n`].join('\n\n'), hold },
        { text: 'Got both lines.' },
      ],
    });
    const screen = openTerminal(cli);
    const { sees, press, text } = screen;
    await screen.ready();

    press('Go\r');
    await sees(/Paragraph 29[^]*line 39/);
    press('\u001B[200~first\r\n\t第二\u001B[201~');
    await sees(/› first\n {6}第二\n/);
    expect(screen.terminal.buffer.active.cursorX).toBe(10);

    press('\r');
    await sees('Queued › first ⏎ 第二');
    press(KEY.up);
    await sees(/Working…\n\n› first\n/);
    press('!\r');
    await sees('Queued › first ⏎ 第二!');

    screen.resize(72, 24);
    screen.resize(70, 30);
    release();
    await sees('Got both lines.');

    expect(text().match(/Paragraph \d+\./g)).toEqual(paragraphs);
    expect(text().match(/line \d+ x+;/g)).toEqual(code);
    expect(cli.server.requests[1].body.messages.at(-1).content).toContain('first\n\t第二!');

    press('w'.repeat(65));
    await sees('w'.repeat(65));
    screen.resize(40, 5);
    await sees(/Got both lines\.\n\n› w{37}\n {2}w{28}\n {2}Normal.*$/);

    // The frame stays the same, and must still be drawn again.
    const drawn = screen.bytes().length;
    screen.resize(40, 6);
    await until(() => expect(screen.bytes().slice(drawn)).toContain('Normal'));
    await sees(/Got both lines\.\n\n› w{37}\n {2}w{28}\n {2}Normal.*$/);
    expect(screen.bytes()).not.toContain('\u001B[3J');
  });

  test('nothing from a model, a tool or a file controls the terminal, and a signal leaves it as it was', async () => {
    const bad = '\u001B]0;title\u0007\u001B[31;5m\u009B2J';
    const cli = await setUpCli({
      files: { 'bad.txt': `${bad}\n` },
      replies: [
        { text: `Look ${bad}`, ...call('todo_set', { todos: [{ content: bad, status: 'pending' }] }) },
        call('read_file', { file_path: 'bad.txt' }),
        callWrite('bad.txt', 'clean\n'),
        callBash('echo ready; cat missing.txt'),
        call('read_file', { file_path: bad }),
        call('ask_user', { question: bad, options: [bad] }),
      ],
    });
    const screen = openTerminal(cli, ['--mode', 'bypass', '--model', `m${bad}`]);
    await screen.ready();
    screen.press(`\u001B[200~${bad}\u001B[201~\r`);
    await screen.sees('A number or your own words');

    process.kill(screen.pid(), 'SIGTERM');
    expect(await screen.ended()).toBe(130);

    for (const raw of ['\u001B]', '\u0007', '\u009B', '[31;5m\u001B', '\u001B[31;5m'])
      expect(screen.bytes()).not.toContain(raw);
    expect(screen.text()).toContain('  -\\u{1B}]0;title');
    expect(screen.text()).toMatch(/✗ Run echo ready.*Failed[^]*Cairn closed before this turn finished/);
    expect(screen.terminal.modes.bracketedPasteMode).toBe(false);
    expect(screen.bytes().lastIndexOf('\u001B[?25h')).toBeGreaterThan(
      screen.bytes().lastIndexOf('\u001B[?25l'),
    );
  });

  test('commands complete, report, export and start afresh, and a failed turn can be continued', async () => {
    const cli = await setUpCli({ replies: [{ status: 401 }, { text: 'Hello there.' }] });
    const { ready, sees, press } = openTerminal(cli);
    await ready();

    press('/mod');
    await sees(/▸ \/mode .*\n {2}\/model/);
    press('\ted\r');
    await sees(/ {2}Edits · test-model$/);

    press('Hi\r');
    await sees('Enter continues the turn');
    press('\r');
    await sees(/Hello there\.\n\n› Give/);

    press('/export\r');
    await sees('Saved as');
    expect(cli.read(readdirSync(cli.project)[0])).toContain('Hello there.');

    press('/new\r');
    await sees(/new session\.\n\n› Give Cairn a task\n {2}Normal · test-model$/);
    press('/resume hi\r');
    await sees(/Session: Hi\n\n› Hi\n[^]*Hello there/);
    press('/hlep\r');
    await sees(/\/help[^]*› \/hlep\n {2}Edits.*$/);
  });

  test("a subagent's calls and approvals are shown, and closing the window ends the turn", async () => {
    const cli = await setUpCli({
      replies: byFirstMessage({
        Go: [{ calls: [callAgent('A')] }],
        A: [callBash('touch a'), callBash('touch b')],
      }),
    });
    const { ready, press, answer, sees, hangUp, pid } = openTerminal(cli);
    await ready();

    press('Go\r');
    await answer('Allow?', 'y');
    await sees(/\[Task A\] ✓ Run touch a\n[^]*Asked by the subagent “Task A”\n {2}│ touch b/);

    hangUp();
    await until(() => expect(isAlive(pid())).toBe(false));
    expect(cli.filesHolding('"type":"turn.ended"')).toHaveLength(2);
    expect(['a', 'b'].filter(cli.has)).toEqual(['a']);
  });

  test('a first run says how to set up a model, in Chinese too, and Ctrl+C leaves no session behind', async () => {
    const cli = await setUpCli({ isBare: true });
    // Ink takes DEV as its own, though it is the user's.
    const screen = openTerminal(cli, [], { env: { LANG: 'zh_CN.UTF-8', NO_COLOR: '1', DEV: 'true' } });
    await screen.sees(/尚未设置模型[^]*cairn login[^]*标准 · 未设置模型$/);

    screen.press(KEY.ctrlC);
    expect(await screen.ended()).toBe(0);
    expect(screen.bytes()).not.toMatch(/\[\d+m/);
    expect(cli.filesHolding('session.changed')).toEqual([]);
  });

  test('cairn run renders Markdown on a terminal only, and a pipe loads none of this', async () => {
    const text = '# Title\n\n| a | b |\n|---|---|\n| **1** | `2` |';
    const cli = await setUpCli({ replies: [{ text }, { text }, { text }] });

    const coloured = openTerminal(cli, ['run', 'go']);
    const colourless = openTerminal(cli, ['run', 'go'], { env: { NO_COLOR: '1' } });
    const coverage = join(cli.root, 'coverage');
    const piped = await cli.cairn(['run', 'go'], { env: { NODE_V8_COVERAGE: coverage } });
    await Promise.all([coloured.ended(), colourless.ended()]);

    expect(piped.stdout).toBe(`${text}\n`);
    expect(coloured.text()).toBe('Title\n\na  b\n─  ─\n1  2');
    expect(coloured.bytes()).toContain('\u001B[1mTitle');
    expect(colourless.bytes()).toBe('# Title\r\n\r\na  b\r\n─  ───\r\n1  `2`\r\n');

    const loaded = readdirSync(coverage)
      .flatMap((name) => JSON.parse(readFileSync(join(coverage, name), 'utf8')).result)
      .filter(({ url }) => url.startsWith('file:'))
      .map(({ url }) => readFileSync(new URL(url), 'utf8'))
      .join('');
    const marks = [
      'cli.run.noPrompt',
      'ink-root',
      'react.transitional.element',
      'paste-start',
      'blockquote_open',
    ];
    expect(marks.filter((mark) => loaded.includes(mark))).toEqual(['cli.run.noPrompt']);
  });
});

test('without a terminal, the flags of the interactive mode point to cairn run', async () => {
  const { cairn } = await setUpCli();
  expect(await cairn(['--continue'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('cairn run'),
  });
});
