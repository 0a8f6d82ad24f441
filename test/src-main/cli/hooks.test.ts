import { join } from 'node:path';
import { expect, test } from 'vitest';
import { callBash, callWrite, setUpCli } from '../../support/cli';
import { writeFiles } from '../../support/scratch';

test("a run heeds a project's hooks, says what they did on stderr, and can add a folder", async () => {
  const command = (line: string) => [{ type: 'command', command: line }];
  const hooks = {
    PreToolUse: [{ matcher: 'Bash', hooks: command('printf "No %s" shells >&2; exit 2') }],
    Stop: [{ hooks: command('exit 7') }],
    SessionEnd: [{ hooks: command('touch ended') }],
  };
  const { cairn, root, has } = await setUpCli({
    files: { '.claude/settings.json': JSON.stringify({ hooks }) },
    replies: [callBash('ls'), callWrite('../lib/b'), { text: 'Done.' }],
  });
  writeFiles(join(root, 'lib'), { a: '' });

  const { code, stdout, stderr } = await cairn([
    'run',
    '--trust',
    '--mode',
    'edits',
    '--add-dir',
    '../lib',
    'Go',
  ]);
  expect([code, stdout]).toEqual([0, 'Done.\n']);
  expect(stderr).toMatch(/No shells[^]*Stop hook “exit 7” failed with status 7/);
  expect([has('../lib/b'), has('ended')]).toEqual([true, true]);
});

test('a blocked message fails the run with the reason, and leaves no session', async () => {
  const { cairn, server, filesHolding } = await setUpCli({
    config: 'hooks:\n  UserPromptSubmit: printf "No %s" passwords >&2; exit 2\n',
  });

  const { code, stdout, stderr } = await cairn(['run', 'It is hunter2']);
  expect([code, stdout, server.requests]).toEqual([1, '', []]);
  expect(stderr).toContain('No passwords');
  expect(filesHolding('hunter2')).toEqual([]);
});
