import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { setUpCli } from '../../support/cli';
import { strictWindow } from '../../support/strict-window';
import { sized } from '../../support/fuzz';

const RANDOM_KILLS = Number(process.env.CAIRN_KILLS ?? sized(4, 20));
const KILLER = resolve('test/support/kill-at.cjs');
const SEED = Number(process.env.CAIRN_FUZZ_SEED ?? 0);

/**
 * Chance hits the short gaps between two events only now and then, so one kill is aimed just after each kind that a
 * run logs. The number says which of its kind: a step has a command and then a write, and a recovery logs too.
 */
const AIMED = [
  ['context.note', 1],
  ['session.changed', 1],
  ['turn.started', 1],
  ['step.started', 1],
  ['step.replied', 1],
  ['call.finished', 1],
  ['turn.ended', 1],
  ['call.queued', 1],
  ['call.opened', 1],
  ['call.started', 1],
  ['files.changed', 1],
  ['call.opened', 2],
  ['call.started', 2],
  ['step.started', 2],
  ['files.changed', 2],
  ['step.started', 2],
  ['call.finished', 1],
  ['turn.started', 1],
  ['call.finished', 2],
  ['turn.notice', 1],
  ['aside.replied', 1],
  ['context.compacted', 1],
] as const;

/** With a price, no run has to load the catalog. */
const config = 'contextWindow: 10000\nmodels: {test-model: {price: {input: 1, output: 1}}}';

/** So many lines into the run, and so much later. With no line, it falls in the start-up and the recovery. */
const moment = fc.record({ lines: fc.nat(9), ms: fc.nat(12), startMs: fc.nat(350) });

function jsonLines(text: string) {
  return text
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

async function crashOften() {
  let [effect, isEnough] = [0, true];
  const step = () => {
    if (isEnough) return { text: 'Done.' };
    const calls = [
      { name: 'bash', args: { command: `echo ${++effect} >> effects.txt` } },
      { name: 'write_file', args: { file_path: `made/${effect}.txt`, content: 'text '.repeat(100) } },
    ];
    return { text: `Making ${effect}.`, calls };
  };
  const model = strictWindow(10_000, { step });
  const cli = await setUpCli({ replies: model.replies, config });
  await cli.cairn(['run', 'Hello']);
  isEnough = false;

  const told = [];
  const kills = [
    ...AIMED.map((aim) => ({ at: undefined, aim })),
    ...fc
      .sample(moment, { seed: SEED, numRuns: RANDOM_KILLS, unbiased: true })
      .map((at) => ({ at, aim: undefined })),
  ];
  for (const [round, { at, aim }] of kills.entries()) {
    // Once a turn is open, two runs in three go on with it, and the third says something new.
    const prompt = round % 3 === 0 || told.length === 0 ? [`Request ${round}`] : [];
    const env = aim && { NODE_OPTIONS: `--require "${KILLER}"`, KILL_AFTER: aim[0], KILL_AT: `${aim[1]}` };
    const { child, seen, ended } = cli.start(['run', '-y', '--json', '--continue', ...prompt], { env });

    if (at) {
      const { lines, ms, startMs } = at;
      const reached = new Promise((done) =>
        child.stdout.on('data', () => seen.stdout.split('\n').length > lines && done(true)),
      );
      await Promise.race([lines === 0 ? delay(startMs) : reached.then(() => delay(ms)), ended]);
      child.kill('SIGKILL');
    }

    // A run that could not resume would have ended by itself, with a code.
    const { code, stdout, stderr } = await ended;
    expect(code === null ? 'killed' : stderr).toBe('killed');
    told.push(...jsonLines(stdout).map((line) => ({ ...line, prompt: prompt[0] })));
  }

  isEnough = true;
  expect(await cli.cairn(['run', '--continue'])).toMatchObject({ code: 0, stdout: 'Done.\n' });

  const [{ id }] = await cli.sessions();
  const events = jsonLines(readFileSync(cli.logPath(id), 'utf8')).slice(1);
  return { told, events, effects: cli.read('effects.txt').trim().split('\n'), refused: model.refused };
}

test(
  'a process that is killed at random, and after each kind of event, loses nothing that it reported, repeats nothing and resumes',
  async () => {
    const { told, events, effects, refused } = await crashOften();
    const logged = (type: string) => events.filter((event) => event.type === type);
    const isLogged = {
      start: ({ turn, prompt }) =>
        logged('turn.started').some((event) => event.turn === turn && event.text === prompt),
      step: ({ step }) => logged('step.started').some((event) => event.step === step),
      reply: ({ step }) => logged('step.replied').some((event) => event.step === step),
      call_result: ({ id, outcome }) =>
        logged('call.finished').some((event) => event.call === id && event.outcome === outcome),
    };
    expect(told.filter((line) => isLogged[line.type]?.(line) === false)).toEqual([]);
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));

    const calls = logged('step.replied').flatMap(({ blocks }) =>
      blocks.filter(({ type }) => type === 'call'),
    );
    expect(logged('call.finished').map(({ call }) => call)).toEqual(calls.map(({ id }) => id));

    // A command ran once if its result says so, never if it says that it did not start, and at most once otherwise.
    const runsOf = { ok: [1], 'not-started': [0], unknown: [0, 1] };
    for (const [index, { name, arguments: json }] of calls.entries()) {
      const runs = effects.filter((effect) => json.includes(`echo ${effect} `)).length;
      expect(name === 'bash' ? runsOf[logged('call.finished')[index].outcome] : [0]).toContain(runs);
    }

    expect(new Set(logged('call.finished').map(({ outcome }) => outcome))).toEqual(
      new Set(Object.keys(runsOf)),
    );
    expect(logged('context.compacted').length).toBeGreaterThan(0);
    expect(refused).toEqual([]);

    // A new kind of event needs its row in AIMED.
    // The prompt is logged before any kill, and the other two only by a timer, when a step is slow.
    const known = ['session.prompt', 'step.streamed', 'call.progressed', ...AIMED.map(([type]) => type)];
    expect(events.map(({ type }) => type).filter((type) => !known.includes(type))).toEqual([]);
  },
  240_000 + RANDOM_KILLS * 4000,
);
