// oxlint-disable vitest/expect-expect -- a benchmark asserts only that the work was done, which `measure` does
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { framesOf } from '../support/model-server';
import { makeScratch, writeFiles } from '../support/scratch';
import { AGENTS } from './agents';
import { median, report } from './figures';
import { mebibytesOf } from './process-tree';

const NAMES = (process.env.CAIRN_BENCH_AGENTS ?? 'Cairn,pi,Codex').split(',');
const fileOf = (step: number) => `src/part${step}.ts`;

/** Forty lines, about 2 KB. */
const textOf = (step: number) =>
  Array.from(
    { length: 40 },
    (_, line) => `export const value${step}_${line} = compute(${step}, ${line}, 'some text');\n`,
  ).join('');

let scratch: ReturnType<typeof makeScratch>;
beforeAll(() => {
  scratch = makeScratch(
    Object.fromEntries(Array.from({ length: 2000 }, (_, step) => [fileOf(step), textOf(step)])),
  );
  execFileSync('git', ['init', '-q'], { cwd: scratch.project });
});
afterAll(() => scratch.remove());

/** Runs an agent through so many file reads, against a server that answers at once and parses nothing. */
async function measure(name: string, reads: number, contextWindow = 1_000_000) {
  const agent = AGENTS[name];
  const figures = { start: 0, firstBytes: 0, gaps: [] as number[], peak: 0, summaries: 0, unread: 0 };
  let [step, answeredAt] = [0, 0];

  const server = createServer(async (request, response) => {
    if (request.method !== 'POST') return void response.writeHead(404).end();
    const body = Buffer.concat(await request.toArray());
    const now = performance.now();

    const isSummary = !body.includes('"tools":');
    if (isSummary) figures.summaries++;
    else if (step === 0) Object.assign(figures, { start: now - startedAt, firstBytes: body.length });
    else figures.gaps.push(now - answeredAt);

    if (!isSummary && step > 0 && !body.includes(`value${step - 1}_39`)) figures.unread++;
    if (step % 50 === 0) figures.peak = Math.max(figures.peak, mebibytesOf(child.pid, 'status', 'VmHWM'));

    const calls = isSummary || step >= reads ? [] : [agent.read(fileOf(step))];
    const reply = {
      text: calls.length > 0 ? undefined : 'The files are read.',
      calls,
      usage: { input: body.length >> 2 },
    };
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    response.end(framesOf(agent.protocol, reply, 'm', step + 1).join(''));

    // A summary is part of the time between two steps.
    if (!isSummary) [step, answeredAt] = [step + 1, performance.now()];
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');

  const home = `${scratch.root}/home-${name}`;
  writeFiles(home, agent.files(`http://127.0.0.1:${(server.address() as any).port}/v1`, contextWindow));
  const env = {
    PATH: process.env.PATH,
    HOME: home,
    ...agent.env,
  };

  const startedAt = performance.now();
  const child = spawn(agent.command[0], agent.command.slice(1), {
    cwd: scratch.project,
    env,
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const [[code], errors] = await Promise.all([once(child, 'exit'), child.stderr.toArray()]);
  server.close().closeAllConnections();

  // An agent that failed, or skipped work, must not pass for a quick one.
  if (code !== 0) throw new Error(`${name} ended with ${code}: ${errors.join('').slice(-2000)}`);
  expect({ step, unread: figures.unread }).toEqual({
    step: reads + 1,
    unread: 0,
  });
  return figures;
}

type Figures = Awaited<ReturnType<typeof measure>>;

/** The agents take turns, so that a change in the machine's load falls on all alike. */
async function compare(rounds: number, reads: number) {
  const runs: Record<string, Figures[]> = {};
  for (let round = 0; round < rounds; round++)
    for (const name of NAMES) (runs[name] ??= []).push(await measure(name, reads));

  return (title: string, pick: (figures: Figures) => number) => {
    const medians = Object.fromEntries(NAMES.map((name) => [name, median(runs[name].map(pick))]));
    const ratios = NAMES.slice(1).map((name) => [`against ${name}`, medians.Cairn / medians[name]]);
    report(title, { ...medians, ...Object.fromEntries(ratios) });
  };
}

test('the start', async () => {
  (await compare(1, 0))('The first start in a new home, ms', ({ start }) => start);

  const show = await compare(9, 0);
  show('Start to first request, ms', ({ start }) => start);
  show('The first request, bytes', ({ firstBytes }) => firstBytes);
}, 300_000);

test('200 file reads', async () => {
  const show = await compare(3, 200);
  show('Between steps 1 to 20, ms', ({ gaps }) => median(gaps.slice(0, 20)));
  show('Between steps 181 to 200, ms', ({ gaps }) => median(gaps.slice(-20)));
  show('Peak memory, MiB', ({ peak }) => peak);
}, 900_000);

test('2,000 file reads in a window of 200,000 tokens', async () => {
  const runs: Figures[] = [];
  for (let round = 0; round < 3; round++) runs.push(await measure('Cairn', 2000, 200_000));

  const stretch = (from: number) => median(runs.flatMap(({ gaps }) => gaps.slice(from, from + 20)));
  const [early, late] = [stretch(180), stretch(1980)];

  // Where the last steps fall between two compactions is chance, so the slowest stretch of the last 400 is shown too.
  const slowest = Math.max(...Array.from({ length: 20 }, (_, index) => stretch(1600 + index * 20)));
  report('Between steps, ms', { '181 to 200': early, '1,981 to 2,000': late, ratio: late / early });
  report('The slowest 20 of the last 400, ms', { slowest, ratio: slowest / early });
  report('Meanwhile', { summaries: runs[0].summaries, 'peak MiB': median(runs.map(({ peak }) => peak)) });
}, 900_000);
