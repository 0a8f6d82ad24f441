import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { callBash, jsonLines, setUpCli, until } from '../../support/cli';
import { readEvents } from '../../support/engine';
import { missingPrograms } from '../../support/programs';
import { byFirstMessage, callAgent, childLogsOf } from '../../support/subagents';

const Go = [{ calls: [callAgent('A')] }];

test("a subagent's progress and denials are the run's", async () => {
  const { cairn } = await setUpCli({ replies: byFirstMessage({ Go, A: [callBash('touch a')] }) });
  const { code, stdout, stderr } = await cairn(['run', '--json', '--fail-on-denied', 'Go']);

  expect(code).toBe(3);
  expect(stderr).toMatch(/\[Task A\] • .*touch a/);
  expect(jsonLines(stdout)).toContainEqual(expect.objectContaining({ type: 'subagent', kind: 'general' }));
  expect(jsonLines(stdout).at(-1)).toMatchObject({ denied: 1, usage: { input: 200 } });
});

test('after a crash, --continue goes on with the parent, and its subagent is closed', async () => {
  const { start, cairn, server, sessions, logPath } = await setUpCli({
    replies: byFirstMessage({ Go, A: [{ text: 'Working', fault: 'stall' }] }),
  });
  const { child, ended } = start(['run', 'Go']);
  await until(() => expect(server.requests).toHaveLength(2));
  child.kill('SIGKILL');
  await ended;

  expect(await cairn(['run', '--continue'])).toMatchObject({ code: 0, stdout: 'Done.\n' });
  expect(server.requests[2].results).toEqual([expect.stringContaining('Outcome unknown')]);

  const [{ id }, ...others] = await sessions();
  expect(others).toEqual([]);
  expect(readEvents(childLogsOf(dirname(logPath(id)))[0]).at(-1)).toMatchObject({ outcome: 'interrupted' });
});

test.skipIf(missingPrograms('script'))(
  "a terminal asks a subagent's approval, and the model's questions",
  async () => {
    const question = (args: object) => ({
      calls: [{ name: 'ask_user', args: { question: 'Which?', ...args } }],
    });
    const { start, has, server } = await setUpCli({
      replies: byFirstMessage({
        Go: [...Go, question({ options: ['Red', 'Green', 'Blue'], multiple: true }), question({})],
        A: [callBash('touch a')],
      }),
    });
    const { reply, ended } = start(['run', 'Go'], { inTerminal: true });

    await reply('Allow?', 'y\r');
    for (const keys of ['7\r', '1，３\r']) await reply('Numbers such as', keys);
    await reply('Your answer', '2\r');

    expect((await ended).stdout).toContain('Asked by the subagent “Task A”');
    expect(has('a')).toBe(true);
    expect(server.requests.at(-1).results.slice(1)).toEqual([
      'You asked: Which?\nThe user chose: Red\nThe user chose: Blue',
      'You asked: Which?\nThe user wrote: 2',
    ]);
  },
);

describe('--schema', () => {
  const SCHEMA = '\uFEFF{"type": "object",\r\n"required": ["名"]}';
  const reply = { text: 'Here it is.', calls: [{ name: 'structured_output', args: { 名: 1 } }] };

  test('stdout is exactly the JSON, from a file in UTF-16 or with a BOM', async () => {
    const files = { 'a.json': Buffer.from(SCHEMA, 'utf16le'), 'b.json': SCHEMA };
    const { cairn } = await setUpCli({ files, replies: [{ text: 'One.' }, reply, reply] });

    expect(await cairn(['run', '--schema', 'a.json', 'Go'])).toMatchObject({ code: 0, stdout: '{"名":1}\n' });
    const { stdout } = await cairn(['run', '--schema', 'b.json', '--json', 'Go']);
    expect(jsonLines(stdout).at(-1)).toMatchObject({ answer: '{"名":1}', output: { 名: 1 } });
  });

  test.each([
    ['none.json', 'no schema file'],
    ['folder', 'folder'],
    ['broken.json', 'line 1'],
    ['wrong.json', '$.type'],
  ])('%s is exit 2, before any request', async (file, said) => {
    const files = { 'folder/a': '', 'broken.json': '{type: 1}', 'wrong.json': '{"type": "text"}' };
    const { quickly } = await setUpCli({ files });
    const { code, stdout, stderr } = await quickly(['run', '--schema', file, 'Go']);

    expect([code, stdout]).toEqual([2, '']);
    expect(stderr).toContain(file);
    expect(stderr).toContain(said);
  });
});
