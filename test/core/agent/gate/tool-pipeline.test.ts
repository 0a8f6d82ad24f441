import { setImmediate as nextTick } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import type { Feature } from '../../../../core/agent/feature';
import type { Approve } from '../../../../core/permissions/approval-broker';
import { latch, startEngine, testTool, until } from '../../../support/engine';

test('invalid arguments are named by their JSON path, and the turn goes on', async () => {
  const { calls } = await startEngine();
  const todos = [
    { content: 'a', status: 'pending' },
    { content: 'b', status: 'later' },
  ];

  const results = await calls(
    { name: 'todo_set', args: { todos } },
    { name: 'read_file', args: {} },
    { name: 'read_file', args: '{"file_path": "a' },
    { name: 'read_file', args: '[]' },
    { name: 'use_tool', args: { name: 'calculator', arguments: { expression: 4 } } },
    { name: 'use_tool', args: { name: 'use_tool' } },
    { name: 'constructor' },
  );

  const expected = [
    '$.todos[1].status',
    '$.file_path',
    'not valid JSON',
    '$: ',
    '$.expression',
    'no tool named',
    'no tool named',
  ];
  expect(results).toMatchObject(
    expected.map((text) => ({ outcome: 'error', output: expect.stringContaining(text) })),
  );
});

test('null stands for an argument that is left out, and no arguments for none', async () => {
  const { calls } = await startEngine({ files: { 'a.txt': 'a' } });

  expect(
    await calls(
      { name: 'read_file', args: { file_path: 'a.txt', limit: null } },
      { name: 'list_directory', args: '' },
    ),
  ).toMatchObject([{ output: '1|a' }, { output: 'a.txt' }]);
});

test('parallel calls fill the pool and no more, and any other call runs alone', async () => {
  const running = new Set();
  const overlaps = {};
  const full = latch();
  const run = async ({ id }) => {
    running.add(id);
    overlaps[id] = [...running];
    if (running.size === 3) full.open();
    await full.opened;
    await nextTick();
    running.delete(id);
    return { output: id };
  };
  const tools = [testTool('shared', { isParallel: true, run }), testTool('alone', { run })];
  const { calls } = await startEngine({ config: 'maxParallelCalls: 3', host: { features: [{ tools }] } });

  const ids = 'a b c d e f X Y g h'.split(' ');
  await calls(...ids.map((id) => ({ name: /[XY]/.test(id) ? 'alone' : 'shared', args: { id } })));

  expect(Math.max(...ids.map((id) => overlaps[id].length))).toBe(3);
  expect([overlaps['X'], overlaps['Y'], overlaps['g']]).toEqual([['X'], ['Y'], ['g']]);
});

test("results keep the model's order when calls finish in the opposite one", async () => {
  const finished = [];
  const run = async ({ place }) => {
    await until(() => finished.length === 2 - place);
    finished.push(place);
    return { output: `${place}` };
  };
  const { calls, server } = await startEngine({
    host: { features: [{ tools: [testTool('wait', { isParallel: true, run })] }] },
  });

  await calls(...[0, 1, 2].map((place) => ({ name: 'wait', args: { place } })));
  expect(finished).toEqual([2, 1, 0]);
  expect(server.requests[1].results).toEqual(['0', '1', '2']);
});

test('a call is judged against the files that the call before it left', async () => {
  const { calls } = await startEngine({ config: 'permissions: {allow: [Bash]}' });

  expect(
    await calls(
      { name: 'bash', args: { command: 'ln -s .. up' } },
      { name: 'list_directory', args: { path: 'up' } },
    ),
  ).toMatchObject([{ outcome: 'ok' }, { outcome: 'denied' }]);
});

test('the gate, the features and the card see the real tool behind use_tool', async () => {
  const approve = vi.fn<Approve>(async () => ({ decision: 'deny' as const }));
  const beforeCall = vi.fn<Feature['beforeCall']>();
  const { call, events } = await startEngine({
    config: 'permissions: {deny: [calculator]}',
    host: { approve, features: [{ beforeCall }] },
  });

  await call('use_tool', { name: 'bash', arguments: { command: 'touch hi' } });
  expect(approve.mock.calls[0][0]).toMatchObject({
    card: { tool: 'bash', view: 'terminal' },
    detail: 'touch hi',
  });
  expect(beforeCall.mock.calls[0][1].name).toBe('bash');
  expect(events('call.opened')[0].arguments).toBe('{"command":"touch hi"}');

  const sum = await call('use_tool', { name: 'calculator', arguments: { expression: '1' } });
  expect(sum.reason.key).toBe('reason.denyRule');
});

test.each(['run', 'effects', 'subject'])('a tool that throws in %s fails only its own call', async (part) => {
  const fail = () => {
    throw new TypeError('A bug');
  };
  const tools = [
    testTool('buggy', { [part]: fail, isParallel: true }),
    testTool('sound', { isParallel: true }),
  ];
  const { calls } = await startEngine({ host: { features: [{ tools }] } });

  expect(await calls({ name: 'buggy' }, { name: 'sound' })).toMatchObject([
    { outcome: 'error', output: expect.stringContaining('A bug') },
    { outcome: 'ok' },
  ]);
});

test('every result is bounded, also that of a call to no tool', async () => {
  const tools = [testTool('loud', { run: () => ({ output: `start${'😀'.repeat(200_000)}end` }) })];
  const { calls } = await startEngine({ host: { features: [{ tools }] } });

  const [loud, unknown] = await calls({ name: 'loud' }, { name: 'x'.repeat(60_000) });
  expect(loud.output).toMatch(/^start[^]*characters left out[^]*end\n\[The whole output is in .*\]$/);
  expect(Math.max(loud.output.length, unknown.output.length)).toBeLessThanOrEqual(50_000);
});
