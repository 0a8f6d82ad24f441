import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ROOT } from '../../scripts/commands.js';
import { treeOf } from '../bench/process-tree';
import { startProcess } from '../support/cli';
import { scriptedProgram } from '../support/mcp';
import { startModelServer } from '../support/model-server';
import { makeScratch, writeFiles } from '../support/scratch';
import { clientsOf } from './clients';
import { KINDS, soakModel } from './model';

const SECONDS = Number(process.env.CAIRN_SOAK_SECONDS) || 170;
const AT_ONCE = 8;
const TURNS_A_SESSION = 2;

/** How far the last third of the samples may lie above the middle third. The first is for caches to fill. */
const allowedRise = (sessions: number) => ({
  // Code is still being compiled, and the list of sessions has a line for each one on disk.
  heapMB: 0.75 + sessions * 0.004,
  rssMB: 25,
  handles: 4,
  children: 1,
});

/** With fewer, the caches are still filling in the middle third. */
const MIN_ROUNDS = 18;

const until = <T>(condition: () => T) => vi.waitUntil(condition, { timeout: 60_000, interval: 100 });
const wholeLinesOf = (path: string) =>
  readFileSync(path, 'utf8')
    .split('\n')
    .slice(0, -1)
    .map((line) => JSON.parse(line));
const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];
const megabytes = (bytes: number) => Math.round((bytes / 2 ** 20) * 10) / 10;

async function startDaemon() {
  const scratch = makeScratch({ 'big.txt': 'A line of a file that is read often.\n'.repeat(500) });
  const mcp = scriptedProgram();
  const model = await startModelServer({ replies: soakModel() });
  onTestFinished(() => model.close().then(scratch.remove));

  const config = JSON.stringify({
    mcpServers: { scripted: mcp.entry },
    hooks: { PreToolUse: [{ matcher: 'list_directory', command: 'echo Broken >&2; exit 1' }] },
    retry: { firstDelaySeconds: 0.01 },
    timeouts: { silenceSeconds: 0.5 },
  });
  const configure = (text = config) => writeFiles(scratch.home, { 'config.yaml': text });
  configure();

  const probe = ['--expose-gc', '--import', join(import.meta.dirname, 'memory-probe.mjs')];
  const daemon = startProcess(
    process.execPath,
    [...probe, join(ROOT, 'out/cli/cairn.js'), 'serve', '--port', '0'],
    {
      cwd: scratch.project,
      env: { ...scratch.env, ...model.env() },
      stdio: ['pipe', 'pipe', 'pipe', 'ipc'],
    },
  );

  const killed = new Set<number>();
  const killHungServers = () => {
    for (const { pid, params } of mcp.heard('tools/call')) {
      if (params.name !== 'hang' || killed.has(pid)) continue;
      killed.add(pid);
      process.kill(pid, 'SIGKILL');
    }
  };

  const address = await until(() => /http\S+(?=\n)/.exec(daemon.seen.stdout)?.[0]);
  return { ...scratch, ...daemon, ...clientsOf(address), model, configure, killHungServers };
}

type Daemon = Awaited<ReturnType<typeof startDaemon>>;

/** Runs one turn, answers its approvals, and does to it what its kind asks for. */
async function runTurn({ ask, killHungServers, home }: Daemon, id: string, kind: string, name: string) {
  const { turn } = await ask(`POST /sessions/${id}/messages`, { text: `soak:${kind}:${name}` });
  const logged = (type: string) =>
    wholeLinesOf(join(home, 'sessions', id, 'log.jsonl')).find(
      (event) => event.type === type && event.turn === turn,
    );

  const ended = await until(async () => {
    if (logged('turn.ended')) return logged('turn.ended');

    for (const request of await ask('GET /approvals'))
      if (request.sessionId === id) await ask(`POST /approvals/${request.id}`, { decision: 'allow' });
    if (kind === 'stop' && logged('call.started')) await ask(`POST /sessions/${id}/stop`);
    if (kind === 'kill') killHungServers();
    return undefined;
  });
  expect({ kind, ...ended }).toMatchObject({ kind, outcome: kind === 'stop' ? 'stopped' : 'answered' });
  await ask(`POST /sessions/${id}/stop`);
}

/** One session's life. A third of the sessions are deleted, and the rest are left, as people leave them. */
async function liveSession(daemon: Daemon, number: number) {
  const { ask, watchers, project } = daemon;
  const { id } = await ask('POST /sessions', { workspace: project });
  const kinds = Array.from(
    { length: TURNS_A_SESSION },
    (_, turn) => KINDS[(number * TURNS_A_SESSION + turn) % KINDS.length],
  );

  for (const [turn, kind] of kinds.entries()) {
    const drop = await watchers[(number + Math.floor(number / 6) + turn) % watchers.length](id);
    await runTurn(daemon, id, kind, `s${number}`).finally(drop);
  }

  const fork = await ask(`POST /sessions/${id}/fork`, {});
  if (number % 2 === 0) await ask(`DELETE /sessions/${fork.id}`);

  // A task that still runs is no leak, so its session is one of those that go.
  if (kinds.includes('task') || number % 5 === 0) await ask(`DELETE /sessions/${id}`);
}

async function breakConfig({ ask, configure, project }: Daemon) {
  const { id } = await ask('POST /sessions', { workspace: project });
  configure('permissions: [');
  await expect(ask(`POST /sessions/${id}/messages`, { text: 'Hello' })).rejects.toThrow('config.yaml');
  configure();
}

async function sample({ child }: Daemon, snapshot?: string) {
  child.send({ snapshot });
  const [{ heapUsed, external, rss }] = await once(child, 'message');
  return {
    heapMB: megabytes(heapUsed + external),
    rssMB: megabytes(rss),
    handles: readdirSync(`/proc/${child.pid}/fd`).length,
    children: treeOf(child.pid).length - 1,
  };
}

test('memory, handles and children level off', { timeout: (SECONDS + 120) * 1000 }, async () => {
  const daemon = await startDaemon();
  const samples: Awaited<ReturnType<typeof sample>>[] = [];

  for (const end = Date.now() + SECONDS * 1000; Date.now() < end;) {
    daemon.model.playInBackground({ text: '{"title": "Soak"}' }, { status: 500 });
    const first = samples.length * AT_ONCE;
    await Promise.all(Array.from({ length: AT_ONCE }, (_, index) => liveSession(daemon, first + index)));
    await breakConfig(daemon);
    daemon.model.requests.length = 0;
    samples.push(await sample(daemon));
    console.log(`${first + AT_ONCE} sessions`, JSON.stringify(samples.at(-1)));
  }
  if (process.env.CAIRN_SOAK_SNAPSHOT) await sample(daemon, process.env.CAIRN_SOAK_SNAPSHOT);

  const third = Math.floor(samples.length / 3);
  for (const [measure, allowed] of Object.entries(allowedRise(third * AT_ONCE))) {
    const values = samples.map((each) => each[measure]);
    const [middle, last] = [median(values.slice(-2 * third, -third)), median(values.slice(-third))];
    console.log(`${measure}: ${middle} in the middle third, ${last} in the last`);
    expect.soft(last - middle, `The rise of ${measure}`).toBeLessThanOrEqual(allowed);
  }
  expect
    .soft(samples.length, 'Too few rounds to judge. Raise CAIRN_SOAK_SECONDS')
    .toBeGreaterThanOrEqual(MIN_ROUNDS);
  expect(daemon.model.refusals).toEqual([]);

  daemon.child.kill('SIGTERM');
  expect((await daemon.ended).stderr).not.toMatch(/Warning|Error/);
});
