import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { startEngine, until } from '../../support/engine';

async function run(command: string, timeout?: number) {
  const { call, project } = await startEngine({ mode: 'bypass' });
  return { project, ...(await call('bash', { command, timeout })) };
}

test('a command runs in the folder, with no stdin to wait for', async () => {
  const { project, outcome, output } = await run('cat; pwd; sleep 0 & wait');
  expect([outcome, output]).toEqual(['ok', project]);
});

test('a failing command gives its error output and exit code', async () => {
  expect(await run('echo 坏 >&2; exit 3')).toMatchObject({ outcome: 'error', output: '坏\n[Exit code 3]' });
});

test('a command past its timeout is ended, and the model is told what to do', async () => {
  expect(await run('sleep 60', 50)).toMatchObject({
    outcome: 'error',
    output: expect.stringContaining('Timed out after 50 ms'),
  });
});

test('huge output keeps its start and its end', async () => {
  const { output } = await run('seq 1 1000000');

  expect(output).toMatch(/^1\n2\n[^]*characters left out[^]*\n1000000\n\[The whole output is in .*\]$/);
  expect(output.length).toBeLessThanOrEqual(50_000);
});

test('a background child does not hold up the call, and ends with it', async () => {
  const { outcome, output } = await run('sleep 60 & echo $!');
  expect(outcome).toBe('ok');

  const state = () => spawnSync('ps', ['-o', 'stat=', '-p', output], { encoding: 'utf8' }).stdout.trim();
  await until(() => /^(Z.*)?$/.test(state()));
});

test('a child that has left the process group and holds the pipe does not hold up the call', async () => {
  const { outcome, output } = await run('set -m; sleep 60 & echo $!');

  expect([outcome, output]).toEqual(['ok', expect.stringMatching(/^\d+$/)]);
  process.kill(Number(output));
});

test('a command or timeout past its limit is refused', async () => {
  expect((await run(`echo ${'x'.repeat(40_000)}`)).output).toContain('$.command');
  expect((await run('true', 2 ** 31)).output).toContain('$.timeout');
});
