import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setUpCli } from '../support/cli';
import { writeFiles } from '../support/scratch';

const DONE = { text: 'Done.' };
const ANSWERED = { code: 0, stdout: 'Done.\n' };

test('a start reuses the code of an earlier one, which holds nothing of the user’s, and damage costs only time', async () => {
  const apiKey = 'sk-cached-0123456789abcdef';
  const { cairn, home } = await setUpCli({ apiKey, replies: [DONE, DONE, DONE] });
  const folder = join(home, 'code-cache/cli');
  const paths = () => readdirSync(folder).map((name) => join(folder, name));
  const writtenAt = () => paths().map((path) => statSync(path).mtimeMs);
  const run = async () => expect(await cairn(['run', 'my-own-words'])).toMatchObject(ANSWERED);

  writeFiles(folder, { 'run-of-an-older-version.cjs': 'old' });
  await run();
  expect(paths().join()).toMatch(/run-[\w-]{8}\.cjs/);
  expect(paths().join()).not.toContain('older');
  expect(paths().filter((path) => /sk-cached|my-own-words/.test(readFileSync(path, 'latin1')))).toEqual([]);

  // Code that V8 refused would have been written again.
  const first = writtenAt();
  await run();
  expect(writtenAt()).toEqual(first);

  // V8's own header stays whole, so only our digest can tell.
  for (const path of paths()) writeFileSync(path, readFileSync(path).fill(0xff, 100));
  const damaged = paths().map((path) => readFileSync(path));
  await run();
  expect(paths().some((path, index) => readFileSync(path).equals(damaged[index]))).toBe(false);
});

test('code is not reused by another build of the same Node, or by another Electron', async () => {
  const { cairn, home, root } = await setUpCli();
  const folder = join(home, 'code-cache/cli');
  writeFiles(folder, { 'older.cjs': '' });
  writeFiles(root, {
    one: 'a build',
    other: 'another build',
    'pose.cjs': 'process.execPath = process.env.BUILD; process.versions.electron = process.env.RELEASE;',
  });

  const savedBy = async (build: string, RELEASE: string) => {
    const env = {
      NODE_OPTIONS: `--require ${JSON.stringify(join(root, 'pose.cjs'))}`,
      BUILD: join(root, build),
      RELEASE,
    };
    expect(await cairn(['--version'], { env })).toMatchObject({ code: 0, stderr: '' });
    return statSync(join(folder, readdirSync(folder)[0])).mtimeMs;
  };
  const first = await savedBy('one', '43.4.1');
  expect(await savedBy('one', '43.4.1')).toBe(first);

  const second = await savedBy('other', '43.4.1');
  expect(second).not.toBe(first);
  expect(await savedBy('other', '43.5.1')).not.toBe(second);
});

test('a cache that cannot be written is no error, and the cache makes no home', async () => {
  const { cairn, home, root } = await setUpCli({ replies: [DONE] });
  writeFiles(home, { 'code-cache': 'a file where the folder would be' });
  expect(await cairn(['run', 'go'])).toMatchObject({ ...ANSWERED, stderr: '' });

  const CAIRN_HOME = join(root, 'no-home');
  expect(await cairn(['--version'], { env: { CAIRN_HOME } })).toMatchObject({ code: 0, stderr: '' });
  expect(existsSync(CAIRN_HOME)).toBe(false);
});
