import { Writable } from 'node:stream';
import { ndJsonStream } from '@agentclientprotocol/sdk';
import { expect, test } from 'vitest';
import { jsonLines, setUpCli } from '../../../support/cli';
import { walkThrough } from '../../../support/front-end-journey';
import { choose, connectEditor } from '../../../support/editor';
import { until } from '../../../support/engine';

test('the journey passes through the built command, which writes only protocol and ends with its stdin', async () => {
  const cli = await setUpCli();
  const waiting = [];
  const permit = (request) => new Promise((answer) => waiting.push({ request, answer }));

  const launch = async () => {
    const { child, ended } = cli.start(['acp'], { stdin: null });
    const output = new ReadableStream({
      start: (pipe) => void child.stdout.on('data', (text) => pipe.enqueue(Buffer.from(text))),
    });
    const editor = await connectEditor(ndJsonStream(Writable.toWeb(child.stdin), output), cli.project, {
      permit,
    });

    const leave = async () => {
      child.stdin.end();
      const { code, stdout, stderr } = await ended;
      expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
      expect(new Set(jsonLines(stdout).map(({ jsonrpc }) => jsonrpc))).toEqual(new Set(['2.0']));
    };
    return { ...editor, leave };
  };

  let editor = await launch();
  let thread = await editor.open();
  const prompts = [];

  await walkThrough(
    {
      async send(text) {
        await prompts.at(-1);
        prompts.push(thread.prompt(text));
      },
      async answer(file, decision) {
        const { request, answer } = await until(() =>
          waiting.find((each) => each.request.toolCall.title.includes(file)),
        );
        answer(choose(decision === 'allow' ? 'allow_once' : 'reject_once')(request));
      },
      sees: (text) => until(() => thread.text().includes(text)),
      stop: () => thread.cancel(),
      async resume() {
        await prompts.at(-1);
        await editor.leave();
        editor = await launch();
        thread = await editor.load(thread.sessionId);
        expect(thread.text('user_message_chunk')).toBe('Write two notesCount for ever');
        expect(thread.calls().map(({ status }) => status)).toEqual(['failed', 'completed', 'completed']);
      },
    },
    cli,
  );

  expect(await Promise.all(prompts)).toEqual(['end_turn', 'cancelled', 'end_turn']);
  await editor.leave();
});

test('a line that is no JSON gets an error, and one that is too long ends the command with the reason', async () => {
  const { cairn } = await setUpCli();
  const { code, stdout, stderr } = await cairn(['acp'], {
    stdin: `hello\r\n${'x'.repeat(33 * 1024 * 1024)}`,
  });

  expect(jsonLines(stdout)).toMatchObject([{ error: { code: -32_700 } }]);
  expect(stderr).toContain('more than 32 MB');
  expect(code).toBe(1);
});
