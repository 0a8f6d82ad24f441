import { readFileSync, renameSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { rewind } from '../../../core/features/history';
import { openWindow, refusalOf } from '../../support/engine';
import { withHooks } from '../../support/hooks';
import { missingPrograms } from '../../support/programs';
import { byFirstMessage, callAgent } from '../../support/subagents';

const files = { '../lib/a.txt': 'old', '../lib/.env': 'hunter2', '../other/inner/a.txt': 'other' };
const inConfig = (...additionalDirectories: string[]) => ({ permissions: { additionalDirectories } });
const write = (file_path: string) => ({ name: 'write_file', args: { file_path, content: 'new' } });
const read = (file_path: string) => ({ name: 'read_file', args: { file_path } });

test('a folder in the config counts as the workspace does, with the same things protected', async () => {
  const { calls, approve, lastSent, root } = await withHooks(undefined, {
    mode: 'edits',
    files: { ...files, '../user-home/.claude/x': '' },
    settings: inConfig('../lib', '../missing', '~/.claude', '../home'),
  });

  expect(await calls(read('../lib/a.txt'), write('../lib/b.txt'))).toMatchObject([
    { outcome: 'ok' },
    { outcome: 'ok' },
  ]);
  expect(lastSent()).toContain(`working folder: ${root}/lib, ${root}/user-home/.claude\\n`);

  const guarded = ['lib/.git/config', 'lib/.claude/a', 'user-home/.claude/a', 'home/a', 'other/b'];
  await calls(read('../lib/.env'), ...guarded.map((path) => write(`../${path}`)));
  const asked = approve.mock.calls.flatMap(([request]) => request.edits ?? [request]);
  expect(asked.map(({ reason }) => reason.key.slice('reason.'.length))).toEqual([
    'secret',
    'protected',
    'protected',
    'protected',
    'secret',
    'writeOutside',
  ]);
});

test("a session's folders are checked, told in a note, shared with subagents, and can be taken away", async () => {
  const { engine, session, root, ask, has, events } = await withHooks(undefined, {
    mode: 'edits',
    files,
    replies: byFirstMessage({
      Go: [
        { text: 'Hello' },
        { calls: [callAgent('Child')] },
        { text: 'Done.' },
        { calls: [write('../lib/c')] },
      ],
      Child: [{ calls: [write('../lib/b')] }],
    }),
  });
  const { send } = await openWindow(engine);
  const update = (...folders: string[]) => send('session.update', { id: session.id, folders });
  symlinkSync(join(root, 'lib'), join(root, 'link'));

  await ask('Go');
  expect(await refusalOf(update(join(root, 'missing')))).toMatchObject({ key: 'error.folderMissing' });
  await update(join(root, 'link'));
  expect(session.state.folders).toEqual([join(root, 'lib')]);
  await ask('Two');
  await update();
  await ask('Three');

  expect([has('../lib/b'), has('../lib/c')]).toEqual([true, false]);
  expect(events('context.note').map(({ text }) => text.split(': ')[1])).toEqual([join(root, 'lib'), 'none']);
});

test('a link that takes the place of a folder opens nothing', async () => {
  const { session, root, project, calls } = await withHooks(undefined, {
    mode: 'edits',
    files,
    settings: inConfig('vendor'),
  });
  await session.record({ type: 'session.changed', folders: [join(root, 'lib')] });
  renameSync(join(root, 'lib'), join(root, 'gone'));
  for (const link of [join(root, 'lib'), join(project, 'vendor')]) symlinkSync(join(root, 'other'), link);

  expect(await calls(write('../other/b'))).toMatchObject([{ outcome: 'denied' }]);
});

test.skipIf(missingPrograms('bwrap'))(
  'a sandboxed command can change it, sees no secret, and is rewound',
  async () => {
    const { bash, engine, session, root, has, questions, events } = await withHooks(undefined, {
      mode: 'auto',
      files: {
        ...files,
        'run.sh': 'cd ../lib; echo made >b; cat .env; mkdir -p .claude; touch .claude/a ../other/b',
      },
      settings: inConfig('../lib'),
    });

    const { output } = await bash('rm ../lib/a.txt; sh run.sh');
    expect(output).not.toContain('hunter2');
    expect(['lib/a.txt', 'lib/b', 'lib/.claude', 'other/b'].filter((name) => has(`../${name}`))).toEqual([
      'lib/b',
    ]);
    expect(questions()).toEqual([]);

    // Whether the file that no command named is rewound unasked depends on how long the command took.
    const changed = events('files.changed').flatMap(({ changes }) => changes.map(({ path }) => path));
    expect(new Set(changed)).toEqual(new Set([join(root, 'lib/a.txt'), join(root, 'lib/b')]));
    await rewind(engine, session, 1, { what: 'files' });
    expect(readFileSync(join(root, 'lib/a.txt'), 'utf8')).toBe('old');

    // The sandbox's own /tmp is free to delete, but not a part of it that holds a working folder.
    await session.record({ type: 'session.changed', folders: [join(root, 'other/inner')] });
    expect(await bash(`rm -r ${root}/other`)).toMatchObject({ outcome: 'denied' });
  },
);
