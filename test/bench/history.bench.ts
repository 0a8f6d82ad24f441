import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { setUpCli } from '../support/cli';
import { git } from '../support/git';
import { bash, noise, storedBytes } from '../support/history';
import { many, MB } from '../support/limits';
import { writeFiles } from '../support/scratch';
import { median, report, timed } from './figures';

const FILES_EACH = 100;
const COMMANDS = 12;

/** The built command line in `auto` mode. Each run gives the time of each call, and the peak memory. */
async function setUp(count: number) {
  let script = [];
  let onRequest = () => {};
  const cli = await setUpCli({
    files: { '.gitignore': '*.log\n' },
    replies() {
      onRequest();
      return script.shift() ?? { text: 'Done.' };
    },
  });

  for (let folder = 0; folder < count / FILES_EACH; folder++) {
    const path = join(cli.project, `package-${folder % 25}`, `module-${folder}`);
    mkdirSync(path, { recursive: true });
    for (let file = 0; file < FILES_EACH; file++)
      writeFileSync(
        join(path, `file-${file}.ts`),
        `export const value = ${folder * FILES_EACH + file};\n`.repeat(count > 100_000 ? 5 : 70),
      );
  }

  const run = async (lines: string[], fileHistory = true) => {
    writeFiles(cli.home, { 'config.yaml': `fileHistory: ${fileHistory}` });
    script = lines.map((line) => ({ calls: [bash(line)] }));
    const { child, ended } = cli.start(['run', '--mode', 'auto', 'Go']);
    const times = [];
    let peak = 0;

    onRequest = () => {
      times.push(performance.now());
      peak = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, 'utf8'))[1]) / 1024;
    };
    expect(await ended).toMatchObject({ code: 0, stderr: expect.not.stringContaining('Denied') });
    return {
      calls: times.slice(1).map((time, index) => time - times[index]),
      peak,
      exit: performance.now() - times.at(-1),
    };
  };
  return { ...cli, run };
}

const commands = (word: string) =>
  many(COMMANDS, (index) => `sh -c 'echo ${word} ${index} | tee -a edited.txt'`);

// oxlint-disable-next-line vitest/expect-expect -- a benchmark reports, and asserts nothing
test('what file history adds to a command in a folder of 90,000 files', async () => {
  const { project, run } = await setUp(90_000);
  git(project, 'init', '-q');
  const add = await timed(async () => git(project, 'add', '-A'));
  git(
    project,
    '-c',
    'user.name=a',
    '-c',
    'user.email=a@example.com',
    '-c',
    'gc.auto=0',
    'commit',
    '-qm',
    'Start',
  );

  const statuses = [];
  for (const _ of many(7, String))
    statuses.push(await timed(async () => git(project, 'status', '--porcelain')));
  const status = median(statuses);
  report('git, ms', { add, status });

  const [cold, off, warm] = [
    await run(commands('a')),
    await run(commands('b'), false),
    await run(commands('c')),
  ];
  const added = median(warm.calls.slice(1)) - median(off.calls.slice(1));
  report('Added to each command', { ms: added, 'times git status': added / status });
  report('Added to the first command ever', {
    ms: cold.calls[0] - off.calls[0],
    'times git add': (cold.calls[0] - off.calls[0]) / add,
  });
  report("Added to a process's first command", {
    ms: warm.calls[0] - off.calls[0],
    'times git status': (warm.calls[0] - off.calls[0]) / status,
  });
  report('The scan after a turn', {
    ms: warm.exit - off.exit,
    'times git status': (warm.exit - off.exit) / status,
  });
  report('Peak memory, MiB', { 'first run': cold.peak, 'later run': warm.peak, 'history off': off.peak });
}, 900_000);

// oxlint-disable-next-line vitest/expect-expect -- a benchmark reports, and asserts nothing
test('40 one-line appends to a file of 10 MB', async () => {
  const { project, home, run } = await setUp(0);
  writeFiles(project, { 'big.txt': noise(1, 5 * MB).toString('hex') });

  await run(many(40, (index) => `echo line ${index} >> big.txt`));
  report('Stored', { MB: storedBytes(home) / MB });
}, 900_000);

test('a folder of nearly 500,000 entries', async () => {
  const { run, cairn, sessions, read } = await setUp(494_000);
  const file = 'package-7/module-4007/file-7.ts';
  const before = read(file);

  const { calls, peak } = await run([`sh -c 'sed -i 1d ${file}'`, ...commands('a')]);
  report('Commands there', { 'first, ms': calls[0], 'later, ms': median(calls.slice(1)), 'peak MiB': peak });

  const [{ id }] = await sessions();
  expect(read(file)).not.toBe(before);
  await cairn(['rewind', id, '--to-turn', '1', '--yes', '--overwrite']);
  expect(read(file)).toBe(before);
}, 1_800_000);
