import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { rgPath } from '@vscode/ripgrep';
import { test } from 'vitest';
import { listPaths, searchPaths } from '../../core/workspace/file-search';
import { openWindow, startEngine } from '../support/engine';
import { median, report, timed } from './figures';

const [FOLDERS, FILES_EACH] = [500, 100];

async function medianOf(work: (round: number) => Promise<unknown>) {
  const times = [];
  for (let round = 0; round < 5; round++) times.push(await timed(() => work(round)));
  return median(times);
}

/** How long the work took, and the longest that it kept the process from doing anything else. */
async function withStall(work: () => Promise<number>) {
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  const ms = await work();
  delays.disable();
  return { ms, 'longest stall': delays.max / 1e6 };
}

// oxlint-disable-next-line vitest/expect-expect -- a benchmark reports, and asserts nothing
test('@ search, grep, recording and the Changes panel on 50,000 files', async () => {
  const { project, env, engine, session, call } = await startEngine({
    mode: 'bypass',
    files: { '.gitignore': '*.log\ndist/\n' },
  });

  for (let folder = 0; folder < FOLDERS; folder++) {
    const path = join(project, `package-${folder % 25}`, `module-${folder}`);
    mkdirSync(path, { recursive: true });
    for (let file = 0; file < FILES_EACH; file++)
      writeFileSync(
        join(path, `file-${file}.ts`),
        `export const value = ${folder * FILES_EACH + file};\n`.repeat(70),
      );
  }

  // The yardstick is git's own check of the same files for changes.
  const git = (...args: string[]) => execFileSync('git', args, { cwd: project, env, maxBuffer: 1 << 28 });
  git('init', '-q');
  const add = await timed(async () => git('add', '-A'));
  const status = await medianOf(async () => git('status', '--porcelain'));
  report('git, ms', { add, status });

  let list;
  const listing = await withStall(() =>
    timed(async () => (list = await listPaths(project, env, new AbortController().signal))),
  );
  const query = await withStall(() => medianOf((round) => searchPaths(list, `mod${round}7 file9`, 20)));
  report('@ listing', { ...listing, 'times git status': listing.ms / status });
  report('@ query', { ...query, 'times git status': query.ms / status });

  for (const [name, pattern] of Object.entries({ 'one file matches': '= 49999;', 'no match': 'absent' })) {
    const rg = await medianOf(async () => spawnSync(rgPath, ['-n', pattern, '.'], { cwd: project, env }));
    const grep = await withStall(() => medianOf(() => call('grep', { pattern })));
    report(`grep, ${name}`, { ...grep, rg, 'times rg': grep.ms / rg });
  }

  const command = "find . -name '*.ts' -print0 | xargs -0 sed -i 's/const/let/'";
  report(
    'Recording a command that changes every file',
    await withStall(() => timed(() => call('bash', { command }))),
  );

  const { view } = await openWindow(engine);
  report(
    'Changes panel, first page',
    await withStall(() => timed(() => view('changes', `${session.id}/0/0`))),
  );
  report(
    'Changes panel, another page',
    await withStall(() => medianOf((round) => view('changes', `${session.id}/0/${round + 1}`))),
  );
}, 900_000);
