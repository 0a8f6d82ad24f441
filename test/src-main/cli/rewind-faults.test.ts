import { existsSync, lstatSync, readFileSync, renameSync } from 'node:fs';
import { join, resolve } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { setUpCli, until } from '../../support/cli';
import { git, makeRepository } from '../../support/git';
import { bash, edit, move, noise, task, treeOf, write } from '../../support/history';
import { many, MB } from '../../support/limits';
import { processesIn } from '../../support/processes';
import { missingPrograms } from '../../support/programs';
import { writeFiles } from '../../support/scratch';
import { sized } from '../../support/fuzz';

const DONE = { text: 'Done.' };

/** Has the command line kill itself at its Nth change to the disk, or to a folder. */
const killedAt = (count: number, under = '') => ({
  env: {
    NODE_OPTIONS: `--require "${resolve('test/support/kill-at.cjs')}"`,
    KILL_AT: `${count}`,
    KILL_UNDER: under,
  },
});

describe('a rewind of 400 files that is killed', () => {
  async function startKilled() {
    const files = Object.fromEntries(many(400, (index) => [`f${index}`, `old ${index}`]));
    const cli = await setUpCli({ files, replies: [{ calls: [bash('sed -i s/old/new/ f*')] }, DONE] });
    const before = treeOf(cli.project);
    await cli.cairn(['run', '-y', 'Go']);
    writeFiles(cli.project, { f1: 'mine' });

    const [after, [{ id }]] = [treeOf(cli.project), await cli.sessions()];
    const rewind = ['rewind', id, '--to-turn', '1', '--yes', '--overwrite'];
    expect((await cli.cairn(rewind, killedAt(85, cli.project))).code).toBe(null);
    expect([cli.read('f1'), cli.read('f99')]).toEqual(['old 1', 'new 99']);
    return { ...cli, before, after, rewind, undo: ['rewind', id, '--undo'] };
  }

  test("is finished by the same command, and one undo then brings back the user's edit", async () => {
    const { cairn, project, before, after, rewind, undo } = await startKilled();

    expect(await cairn(rewind)).toMatchObject({ code: 0, stdout: expect.stringContaining('400 paths') });
    expect(treeOf(project)).toEqual(before);
    expect((await cairn(undo)).code).toBe(0);
    expect(treeOf(project)).toEqual(after);
  });

  test('is taken back by an undo, also one that is killed itself', async () => {
    const { cairn, project, after, undo } = await startKilled();

    expect((await cairn(undo, killedAt(2000, project))).code).toBe(null);
    expect((await cairn(undo)).code).toBe(0);
    expect(treeOf(project)).toEqual(after);
  });
});

test('what a command did before a crash is taken back, and what the user saved afterwards is not', async () => {
  const { start, cairn, has, read, sessions, project } = await setUpCli({
    files: { 'thesis.md': 'thesis', other: 'one' },
    replies: [{ calls: [bash('rm thesis.md; sleep 20')] }],
  });
  const { child, ended } = start(['run', '-y', 'Go']);
  await until(() => expect(has('thesis.md')).toBe(false));
  const goneAt = lstatSync(project).mtimeMs;
  child.kill('SIGKILL');
  await ended;

  await until(() => expect(Date.now() - goneAt).toBeGreaterThan(1100));
  writeFiles(project, { other: 'mine' });
  const [{ id }] = await sessions();
  expect(await cairn(['rewind', id, '--to-turn', '1', '--yes'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Left as they are: other'),
  });
  expect(['thesis.md', 'other'].map(read)).toEqual(['thesis', 'mine']);
});

test('after a crash in the middle of a patch, the model is told what changed, and a rewind restores it', async () => {
  const update = (name: string) => `*** Update File: ${name}\n-old\n+new`;
  const input = [
    '*** Begin Patch',
    update('a'),
    '*** Add File: b\n+new',
    update('last/c'),
    '*** End Patch',
  ].join('\n');
  const { cairn, read, sessions, project, server } = await setUpCli({
    files: { a: 'old\n', 'last/c': 'old\n' },
    replies: [{ calls: [{ name: 'apply_patch', args: { input } }] }, DONE],
  });
  const before = treeOf(project);

  expect((await cairn(['run', '-y', 'Go'], killedAt(1, join(project, 'last')))).code).toBe(null);
  expect(['a', 'b', 'last/c'].map(read)).toEqual(['new\n', 'new\n', 'old\n']);

  const [{ id }] = await sessions();
  expect((await cairn(['run', '--session', id, 'Go on'])).code).toBe(0);
  const told = JSON.stringify(server.requests.at(-1).body.messages).match(
    /The call that was interrupted[^<]*/g,
  );
  expect(told).toEqual([
    `The call that was interrupted had already changed ${project}/a, created ${project}/b`,
  ]);

  expect((await cairn(['rewind', id, '--to-turn', '1', '--yes'])).code).toBe(0);
  expect(treeOf(project)).toEqual(before);
});

test('a renamed folder is not made again, and is rewound from inside it', async () => {
  const { cairn, sessions, project, root } = await setUpCli({
    files: { a: 'one' },
    replies: [{ calls: [bash('rm a')] }, DONE],
  });
  await cairn(['run', '-y', 'Go']);
  const [{ id }] = await sessions();
  const [renamed, rewind] = [join(root, 'renamed'), ['rewind', id, '--to-turn', '1', '--yes']];
  renameSync(project, renamed);

  expect(await cairn(rewind, { cwd: root })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('is no longer there'),
  });
  expect((await cairn(rewind, { cwd: renamed })).code).toBe(0);
  expect([readFileSync(join(renamed, 'a'), 'utf8'), existsSync(project)]).toEqual(['one', false]);
});

describe('a rewind that cannot write', () => {
  async function startPacked() {
    const cli = await setUpCli({
      // It packs small, so there is room to keep `big.gz` in the trash and none to bring `big` back.
      files: { big: 'big\n'.repeat(MB / 2), a: 'one' },
      replies: [{ calls: [bash('gzip big; echo two > a')] }, DONE],
    });
    const before = treeOf(cli.project);
    await cli.cairn(['run', '-y', 'Go']);
    const [{ id }] = await cli.sessions();
    return { ...cli, before, rewind: ['rewind', id, '--to-turn', '1', '--yes', '--overwrite'] };
  }

  test('for want of room says so, fails, removes nothing, and is finished by the next try', async () => {
    const { cairn, rewind, project, before, has } = await startPacked();

    expect(await cairn(rewind, { shell: 'ulimit -f 1000; exec "$@"' })).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Only partly rewound'),
      stderr: expect.stringMatching(/disk is full.*big\b/i),
    });
    expect([has('big'), has('big.gz')]).toEqual([false, true]);
    expect((await cairn(rewind)).code).toBe(0);
    expect(treeOf(project)).toEqual(before);
  });

  test.skipIf(missingPrograms('bwrap'))('to a read-only home says that, and changes nothing', async () => {
    const { cairn, rewind, project } = await startPacked();
    const after = treeOf(project);

    const { code, stderr } = await cairn(rewind, {
      shell: 'exec bwrap --dev-bind / / --ro-bind "$CAIRN_HOME" "$CAIRN_HOME" "$@"',
    });
    expect([code, stderr, treeOf(project)]).toEqual([
      1,
      expect.stringMatching(/home.* is on a read-only disk/),
      after,
    ]);
  });
});

const FILES = {
  '.gitignore': 'data\nout\n.env\n',
  '.env': 'TOKEN=one',
  a: 'one\r\n',
  'd/a': 'one, too',
  'd/e/名 字': noise(1, 3000),
  'data/notes.db': noise(2, 200_000),
  'out/film': noise(3, 300_000),
  'out/huge': noise(4, 2 * MB),
  large: noise(5, 600_000),
};

const name = fc.constantFrom(
  'a',
  'b',
  'd',
  'd/a',
  'd/e',
  'd/e/名 字',
  'data',
  'data/notes.db',
  'out',
  'out/film',
  'out/huge',
  'large',
  'new/x',
  '.env',
);
const line = fc
  .tuple(
    fc.constantFrom(
      'rm -rf "A"',
      'mv "A" "B"',
      'mv "A" "B"',
      'mkdir -p new && mv "A" new/',
      'mv "A" x; mv "B" "A"; mv x "B"',
      'cp -RP "A" "B"',
      'echo more >> "A"',
      'sed -i 1d "A"',
      'head -c 150000 /dev/urandom > "A"',
      'rm -rf "A"; ln -s "B" "A"',
      'ln -f "B" "A"',
      'chmod 750 "A"',
      'tar czf "B".tgz "A" && rm -r "A"',
      'rm -rf .git/*',
    ),
    name,
    name,
  )
  .map(([text, a, b]) => text.replace(/\b[AB]\b/g, (letter) => (letter === 'A' ? a : b)));

/** The gate cannot see into this, as it cannot into any script. */
const hidden = (text: string) =>
  `perl -e 'exec "sh", "-c", pack "H*", shift' ${Buffer.from(text).toString('hex')}`;

const call = fc.oneof(
  line.map((text) => bash(text)),
  { weight: 3, arbitrary: line.map((text) => bash(hidden(text))) },
  line.map((text) => task(`${hidden(text)}; sleep 30`)),
  fc.tuple(name, name).map((pair) => move(pair)),
  name.map((path) => ({ name: 'trash_files', args: { paths: [path] } })),
  name.chain((path) => fc.constantFrom(write(`${path}2`, 'new'), edit(path, 'one', 'two'))),
);
const kill = (max: number) => fc.option(fc.integer({ min: 1, max }), { freq: 4, nil: 0 });
const job = fc.record({
  turns: fc.array(fc.record({ calls: fc.array(call, { minLength: 6, maxLength: 6 }), killAt: kill(400) }), {
    minLength: 2,
    maxLength: 2,
  }),
  rewindKilledAt: kill(70),
  undoKilledAt: kill(50),
});

const RUNS = Number(process.env.CAIRN_FUZZ_RUNS ?? sized(2, 8));
const SEED = Number(process.env.CAIRN_FUZZ_SEED ?? 14);

/** Without the folders, of which a killed sandbox leaves some empty ones behind. */
const filesOf = (folder: string) =>
  Object.fromEntries(Object.entries(treeOf(folder)).filter(([, text]) => !text.startsWith('40')));

describe.skipIf(missingPrograms('bwrap', 'socat'))(
  'with a budget of 1.5 MB, tasks and kills, and nobody to say yes',
  () => {
    test.each(fc.sample(job, { seed: SEED, numRuns: RUNS }).map((each, index) => [index, each] as const))(
      'every file is back after job %i is rewound, and again after that is undone',
      async (_, { turns, rewindKilledAt, undoKilledAt }) => {
        let script = [];
        const { cairn, quickly, project, sessions, home } = await setUpCli({
          files: FILES,
          replies: () => script.shift() ?? DONE,
          config: 'fileHistoryMegabytes: 1.5',
        });
        makeRepository(project);
        git(project, 'gc', '--quiet');

        await quickly(['run', 'Hello']);
        const [{ id }] = await sessions();
        const log = () => readFileSync(join(home, 'sessions', id, 'log.jsonl'), 'utf8');
        const starts = new Map<number, object>();

        for (const { calls, killAt } of turns) {
          starts.set(log().split('"turn.started"').length, filesOf(project));
          script = calls.map((each) => ({ calls: [each] }));
          await cairn(['run', '--mode', 'auto', '--session', id, 'Go'], killedAt(killAt));
          await until(() => expect(processesIn(project)).toEqual([]));
        }

        const last = filesOf(project);
        const count = log().split('"turn.started"').length - 1;
        const notes = join(home, 'sessions', id, 'history.json');
        const { expiredBefore = 0 } = existsSync(notes) ? JSON.parse(readFileSync(notes, 'utf8')) : {};
        const seqs = [...log().matchAll(/"seq":(\d+),"time":\d+,"type":"turn.started"/g)].map(([, seq]) =>
          Number(seq),
        );
        const turn = [...starts.keys()].find((each) => each <= count && seqs[each - 1] >= expiredBefore);

        const rewind = ['rewind', id, '--to-turn', `${turn ?? 1}`, '--yes', '--overwrite'];
        await cairn(rewind, killedAt(rewindKilledAt));
        const { code, stderr } = await quickly(rewind);
        expect([code, stderr, filesOf(project)]).toMatchObject([
          0,
          expect.anything(),
          starts.get(turn) ?? last,
        ]);

        await cairn(['rewind', id, '--undo'], killedAt(undoKilledAt));
        await quickly(['rewind', id, '--undo']);
        expect(filesOf(project)).toMatchObject(last);
      },
    );
  },
);
