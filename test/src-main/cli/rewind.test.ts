import { expect, test } from 'vitest';
import { setUpCli } from '../../support/cli';
import { writeFiles } from '../../support/scratch';

test('cairn rewind previews, needs a yes, spares what was edited since, and can be undone', async () => {
  const turn = (command: string) => [{ calls: [{ name: 'bash', args: { command } }] }, { text: 'Done.' }];
  const { quickly, sessions, read, has, project, server } = await setUpCli({
    files: { a: 'zero', b: 'zero' },
    replies: [
      ...turn('printf one > a'),
      ...turn('printf two > a; printf two > b; touch c'),
      { text: 'Yes.' },
    ],
  });
  await quickly(['run', '-y', 'First']);
  await quickly(['run', '-y', '--continue', 'Second']);
  writeFiles(project, { b: 'mine' });
  const [{ id }] = await sessions();

  const asked = await quickly(['rewind', id, '--to-turn', '2']);
  expect(asked).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/a: Will be restored\nb: Edited.*\nc: Will be removed[^]*touch c[^]*--yes/),
  });
  expect(read('a')).toBe('two');

  expect(await quickly(['rewind', id, '--to-turn', '2', '--yes'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Only partly rewound: 2 paths restored, and 1 not.'),
    stderr: expect.stringContaining('Left as they are: b'),
  });
  expect([read('a'), read('b'), has('c')]).toEqual(['one', 'mine', false]);

  await quickly(['rewind', id, '--undo']);
  expect([read('a'), has('c')]).toEqual(['two', true]);
  await quickly(['rewind', id, '--to-turn', '2', '--yes', '--overwrite']);
  expect(read('b')).toBe('zero');

  await quickly(['run', '--session', id, 'Third']);
  expect(JSON.stringify(server.requests.at(-1).body.messages)).toMatch(/^(?!.*Second).*First.*Third/);
  expect(await quickly(['rewind', id, '--to-turn', '3', '--yes'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no turn 3'),
  });
});
