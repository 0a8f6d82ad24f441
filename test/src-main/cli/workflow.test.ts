import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { stringify } from 'yaml';
import { startApi } from '../../support/api-client';
import { jsonLines, setUpCli } from '../../support/cli';
import { runInProcess } from '../../support/cli-in-process';
import { eventually, until } from '../../support/engine';
import { writeFiles } from '../../support/scratch';
import { FLOW, output, sh } from '../../support/workflows';

const GREET = stringify({
  description: 'Greets',
  nodes: {
    name: { type: 'input' },
    check: sh('echo ran >> trace; test -e ready'),
    greet: {
      type: 'program',
      with: { program: 'printf', args: ['Hello, %s', '{{name}}'] },
      from: { name: 'name.value', when: 'check.ok' },
    },
    greeting: output('greet.stdout'),
  },
});

describe('cairn workflow', () => {
  test('lists, refuses bad usage, fails on a denial, and resumes with the mode that it is given', async () => {
    const { project, env } = await setUpCli({ files: { [FLOW]: GREET, ready: '' } });
    const cairn = (args: string[]) => runInProcess(args, project, env);
    const run = (...args: string[]) => cairn(['workflow', 'run', ...args]);
    expect((await cairn(['workflow', 'list'])).stdout).toContain(
      'flow (project)\n  Greets\nfix-tests (built-in)',
    );

    for (const args of [
      [],
      ['nothing'],
      ['nothing.yaml'],
      ['flow'],
      ['flow', '--input', 'name'],
      ['--resume', 'nothing'],
    ])
      expect([args, (await run(...args)).code]).toEqual([args, 2]);

    const denied = await run(FLOW, '--input', 'name=a=b');
    expect(denied).toMatchObject({ code: 1, stdout: '' });
    const [, id] = /workflow run --resume (\S+)/.exec(denied.stderr);

    expect((await run('fix-tests', '--resume', id)).code).toBe(2);
    expect(await run('--resume', id, '-y')).toMatchObject({ code: 0, stdout: 'Hello, a=b\n' });

    const lines = jsonLines((await run('--resume', id, '--input', 'name=you', '--json')).stdout);
    expect(lines).toContainEqual(expect.objectContaining({ type: 'node', node: 'check', reused: true }));
    expect(lines.at(-1)).toMatchObject({ type: 'result', exitCode: 0, output: { greeting: 'Hello, you' } });
  });

  test('after kill -9, --continue repeats only the call whose outcome is unknown', async () => {
    const nodes = {
      slow: sh('echo slow >> trace; test -e ready || sleep 60'),
      quick: sh('echo quick >> trace'),
      sum: {
        type: 'code',
        with: { code: 'return {n: 6 * 7}', outputs: { n: 'number' } },
        from: { when: 'slow.ok' },
      },
      answer: output('sum.n'),
    };
    const { start, cairn, project } = await setUpCli({
      files: { [FLOW]: stringify({ nodes }) },
      isBare: true,
    });
    const trace = () =>
      existsSync(join(project, 'trace'))
        ? readFileSync(join(project, 'trace'), 'utf8').trim().split('\n').sort()
        : [];

    const first = start(['workflow', 'run', 'flow', '-y', '--json']);
    await until(
      () => first.seen.stdout.includes('"node":"quick","rounds":[],"status":"done"') && trace().length === 2,
    );
    first.child.kill('SIGKILL');
    await first.ended;

    writeFiles(project, { ready: '' });
    await cairn(['sessions', 'list']);
    expect(trace()).toEqual(['quick', 'slow']);
    expect(await start(['run', '--continue', '-y']).ended).toMatchObject({ code: 0, stdout: '42\n' });
    expect(trace()).toEqual(['quick', 'slow', 'slow']);
  });
});

test('the REST API lists, runs and resumes a workflow', async () => {
  const { api, project: folder, engine } = await startApi({ files: { [FLOW]: GREET } });
  expect((await api.request(`GET /workflows?folder=${encodeURIComponent(folder)}`)).body[0]).toMatchObject({
    name: 'flow',
  });
  expect((await api.request('POST /workflows/nothing/runs', { folder })).status).toBe(404);
  expect((await api.request('POST /workflows/flow/runs', { folder })).status).toBe(400);

  const { id } = (
    await api.request('POST /workflows/flow/runs', { folder, mode: 'bypass', inputs: { name: 'you' } })
  ).body;
  const state = async () => (await api.request(`GET /workflow-runs/${id}`)).body;
  await until(() => !engine.turns.isRunning(id));
  expect((await state()).status).toBe('failed');

  writeFiles(folder, { ready: '' });
  expect((await api.request(`POST /workflow-runs/${id}/resume`)).status).toBe(204);
  await eventually(async () =>
    expect(await state()).toMatchObject({ status: 'done', outputs: { greeting: 'Hello, you' } }),
  );
});
