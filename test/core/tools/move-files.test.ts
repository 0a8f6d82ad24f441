import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { moveEntry } from '../../../core/files/move-entry';
import { moveFiles } from '../../../core/tools/move-files';
import { translate } from '../../../resources/translations';
import { startEngine, type Options } from '../../support/engine';
import { makeScratch } from '../../support/scratch';

const FILES = { 'a.txt': 'a', 'b 1%.txt': 'b', 'box/c.txt': 'c' };
const UNTOUCHED = ['a.txt', 'b 1%.txt', 'box', 'box/c.txt'];
const OTHER_DISK = '/dev/shm';
const hasOtherDisk = fs.existsSync(OTHER_DISK) && fs.statSync(OTHER_DISK).dev !== fs.statSync(tmpdir()).dev;

const tree = (folder: string) => (fs.readdirSync(folder, { recursive: true }) as string[]).sort();

/** The trash is always in a scratch folder, and is there only once a test makes it. */
async function withFiles(options: Options = {}) {
  const data = makeScratch();
  onTestFinished(data.remove);

  const env = { XDG_DATA_HOME: data.root, XDG_CURRENT_DESKTOP: '' };
  const context = await startEngine({
    files: FILES,
    mode: 'edits',
    ...options,
    host: { ...options.host, env },
  });
  return {
    ...context,
    trash: join(data.root, 'Trash'),
    move: (...pairs: string[][]) =>
      context.call('move_files', { moves: pairs.map(([from, to]) => ({ from, to })) }),
  };
}

test('a batch is previewed in words, and moves files, folders and links', async () => {
  const { call, project, home } = await withFiles();
  fs.symlinkSync('b 1%.txt', join(project, 'link'));
  const moves = [
    { from: 'a.txt', to: 'A.txt' },
    { from: 'box', to: 'new/box' },
    { from: 'link', to: 'new/link' },
  ];

  const context: any = {
    workspace: project,
    signal: new AbortController().signal,
    mayList: () => true,
    mayRead: () => true,
    mayEmbed: () => true,
  };
  const { summary } = await moveFiles(home).preview({ moves }, context);
  expect(summary.map((line) => translate('en', line))).toEqual([
    'Rename a.txt to A.txt',
    'Move the folder box, with all that is in it, to new/box',
    'Move the link link to new/link. What it points to stays where it is',
  ]);

  expect((await call('move_files', { moves })).outcome).toBe('ok');
  expect(tree(project)).toEqual(['A.txt', 'b 1%.txt', 'new', 'new/box', 'new/box/c.txt', 'new/link']);
  expect(fs.readlinkSync(join(project, 'new/link'))).toBe('b 1%.txt');
});

test.each([
  ['box/c.txt', 'b 1%.txt', 'already exists'],
  ['box/c.txt', 'B 1%.TXT', 'already exists, as b 1%.txt'],
  ['box/c.txt', 'FIRST', 'overlap'],
  ['box/c.txt', 'b 1%.txt/c', 'not a folder'],
  ['box', 'box/inner', 'itself being moved'],
  ['a.txt', 'second', 'List it once'],
  ['absent', 'second', 'does not exist'],
  ['.', 'second', 'working folder'],
])('a batch that moves %s to %s is refused whole', async (from, to, reason) => {
  const { move, project } = await withFiles();

  expect((await move(['a.txt', 'first'], [from, to])).output).toContain(reason);
  expect(tree(project)).toEqual(UNTOUCHED);
});

test.each(['a.txt', 'box'])('%s does not replace a target that appears after the check', async (name) => {
  const { project, remove } = makeScratch({ ...FILES, late: 'late' });
  onTestFinished(remove);

  const moving = moveEntry(join(project, name), join(project, 'late'), new AbortController().signal);
  await expect(moving).rejects.toMatchObject({ code: 'EEXIST' });
  expect(tree(project)).toEqual([...UNTOUCHED, 'late']);
  expect(fs.readFileSync(join(project, 'late'), 'utf8')).toBe('late');
});

test('a move does not take files out from under a deny rule', async () => {
  const { move, project } = await withFiles({ config: 'permissions:\n  deny: ["Read(box/*.txt)"]\n' });

  expect((await move(['box', 'open'])).output).toContain('The rule Read(box/*.txt) forbids it');
  expect(tree(project)).toEqual(UNTOUCHED);
});

test('a link that lies outside the working folder is not moved unasked', async () => {
  const { move, project, root } = await withFiles({ host: { approve: async () => ({ decision: 'deny' }) } });
  fs.symlinkSync(join(project, 'a.txt'), join(root, 'link'));
  expect((await move(['../link', 'link'])).outcome).toBe('denied');
});

test.skipIf(!hasOtherDisk)('moves cross disks, and one that fails says what was done', async () => {
  const { move, project } = await withFiles({ mode: 'bypass' });
  const disk = fs.mkdtempSync(join(OTHER_DISK, 'cairn-test-'));
  onTestFinished(() => fs.rmSync(disk, { recursive: true }));

  fs.chmodSync(join(project, 'box/c.txt'), 0o751);
  fs.mkdirSync(join(project, 'pipes'));
  execFileSync('mkfifo', [join(project, 'pipes/pipe')]);

  const { output } = await move(
    ...['box', 'a.txt', 'pipes', 'b 1%.txt'].map((name) => [name, join(disk, name)]),
  );
  expect(output).toMatch(
    /^Stopped after 2 of 4\.\nMoved box .*\nMoved a.txt .*\nNot moved: pipes.*\nNot tried: b 1%.txt$/,
  );
  expect(tree(disk)).toEqual(['a.txt', 'box', 'box/c.txt']);
  expect(tree(project)).toEqual(['b 1%.txt', 'pipes', 'pipes/pipe']);
  expect(fs.statSync(join(disk, 'box/c.txt')).mode & 0o777).toBe(0o751);
});

test.skipIf(process.platform !== 'linux')(
  'the system trash gets the file and where it came from',
  async () => {
    const { call, project, trash } = await withFiles();
    fs.mkdirSync(trash);
    await call('trash_files', { paths: ['b 1%.txt'] });

    const [name] = fs.readdirSync(join(trash, 'files'));
    expect(fs.readFileSync(join(trash, 'files', name), 'utf8')).toBe('b');
    expect(fs.readFileSync(join(trash, 'info', `${name}.trashinfo`), 'utf8')).toContain(
      `Path=${project}/b%201%25.txt\nDeletionDate=`,
    );
  },
);

test('with no system trash, things go to a dated folder in the home', async () => {
  const { call, project, home } = await withFiles();
  expect((await call('trash_files', { paths: ['box', 'absent'] })).output).toContain('Nothing was done');

  const place = /trash: (.*)$/.exec((await call('trash_files', { paths: ['box'] })).output)[1];
  expect(place.replace(home, '')).toMatch(/^.trash.files.\d{4}-\d\d-\d\d/);
  expect(tree(place)).toEqual(['c.txt']);
  expect(tree(project)).toEqual(['a.txt', 'b 1%.txt']);
});

test('a file that changes during the approval is not trashed', async () => {
  const approve = async () => {
    fs.writeFileSync(join(project, 'a.txt'), 'newer');
    return { decision: 'allow' as const };
  };
  const { call, project } = await withFiles({ mode: 'normal', host: { approve } });

  expect((await call('trash_files', { paths: ['a.txt'] })).output).toContain('changed');
  expect(tree(project)).toEqual(UNTOUCHED);
});
