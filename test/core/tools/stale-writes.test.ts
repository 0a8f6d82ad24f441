import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { editFile, writeFile } from '../../../core/tools/change-file';
import { keepReplaced } from '../../../core/workspace/replaced-files';
import { startEngine, type Options } from '../../support/engine';

async function withFile(content: string, options: Options = { mode: 'edits' }) {
  const context = await startEngine({ files: { file: content }, ...options });
  const path = join(context.project, 'file');
  const run = async (name: string, args = {}) =>
    (await context.call(name, { file_path: 'file', ...args })).output;

  return {
    ...context,
    path,
    content: () => readFileSync(path, 'utf8'),
    read: () => run('read_file'),
    write: (text: string) => run('write_file', { content: text }),
    edit: (old_string: string, new_string: string) => run('edit_file', { old_string, new_string }),
  };
}

test('a file that someone else saved is not changed until it is read again', async () => {
  const { read, write, edit, content, path } = await withFile('one');
  await read();
  writeFileSync(path, 'one, saved');

  expect(await write('two')).toContain('changed since you last saw it');
  expect(await edit('one', 'two')).toContain('changed since you last saw it');
  await read();
  await edit('one', 'two');
  expect(content()).toBe('two, saved');
});

test('neither a touch nor our own write raises an alarm', async () => {
  const { read, write, edit, content, path } = await withFile('one');
  await read();
  utimesSync(path, 1, 1);

  await edit('one', 'two');
  await write('three');
  await edit('three', 'four');
  expect(content()).toBe('four');
});

test('a save during the approval is not written over', async () => {
  const approve = async () => {
    writeFileSync(path, 'saved');
    return { decision: 'allow' as const };
  };
  const { read, write, content, path } = await withFile('one', { host: { approve } });

  await read();
  expect(await write('two')).toContain('changed');
  expect(content()).toBe('saved');
});

test('an unread file can be edited, but not replaced, even after that edit', async () => {
  const { write, edit, content } = await withFile('one');

  expect(await write('blind')).toContain('have not read it');
  await edit('one', 'two');
  expect(await write('blind')).toContain('have not read it');
  expect(content()).toBe('two');
});

test('sessions that edit one file at once lose none of the edits', async () => {
  const words = ['a', 'b', 'c', 'd'];
  const { another, home, project, content } = await withFile(words.join(' '));
  const engines = await Promise.all(words.map(() => another()));
  const sessions = await Promise.all(
    engines.map((each) => each.sessions.create({ workspace: project, mode: 'edits' })),
  );

  const edits = words.map((word) => ({
    file_path: 'file',
    old_string: word,
    new_string: word.toUpperCase(),
  }));
  const tool = editFile(home);
  const signal = new AbortController().signal;
  await Promise.all(
    edits.map(async (args, index) =>
      tool.run(args, { session: sessions[index], workspace: project, signal } as any),
    ),
  );
  expect(content()).toBe('A B C D');
});

test('a write that shrinks a file or leaves a placeholder is flagged, and the old bytes are kept', async () => {
  const old = 'const a = 1;\n'.repeat(100);
  const content = 'const b = 2;\n// ... rest of the file unchanged\n';
  const { read, write, home, session, project } = await withFile(old);
  await read();

  const context: any = { session, workspace: project };
  const { summary } = await writeFile(home).preview({ file_path: 'file', content }, context);
  expect(summary.map(({ key }) => key)).toEqual(['files.shrinks', 'files.placeholder']);

  const output = await write(content);
  expect(output).toMatch(/removes 96%.*\n.*looks like a placeholder/);
  expect(readFileSync(/kept at (.*)\.$/.exec(output)[1], 'utf8')).toBe(old);
  expect(await write(`${content}// Other callers wait.\n`)).not.toContain('Warning');
});

test('only the latest copies are kept', async () => {
  const { session } = await withFile('');
  for (let index = 0; index < 52; index++) await keepReplaced(session.folder, 'file', Buffer.of(index));
  expect(readdirSync(join(session.folder, 'replaced'))).toHaveLength(50);
});
