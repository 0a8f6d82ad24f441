import { expect, onTestFinished, test } from 'vitest';
import { startServer } from '../../../../src-main/server/server';
import { callWrite } from '../../../support/cli';
import { startDelegator } from '../../../support/delegation';
import { startEngine, until } from '../../../support/engine';

async function startPair(host = {}) {
  const far = await startEngine({
    host: { approve: async () => ({ decision: 'defer' }), ask: async () => 'defer' },
  });
  const running = await startServer(far.engine, { port: 0, uiFolder: far.project });
  onTestFinished(() => running.close());

  const { origin, searchParams } = new URL(running.url);
  const remote = { kind: 'cairn', url: origin, folder: far.project };
  return { far, near: await startDelegator(remote, { key: searchParams.get('token'), host }) };
}

test("a daemon's question is put to the user, and a task that looks like a command stays text", async () => {
  const questions = [];
  const { far, near } = await startPair({
    ask: async (question) => (questions.push(question), { chosen: [1] }),
  });
  far.server.play(
    { calls: [{ name: 'ask_user', args: { question: 'Which?', options: ['Red', 'Blue'] } }] },
    { text: 'Painted.' },
  );

  await near.delegate({ task: '/compact the shed' });
  expect(questions).toMatchObject([{ text: '[cloud] Which?', options: ['Red', 'Blue'] }]);
  expect(far.server.requests[0].text).toContain('/compact the shed');
  expect(far.server.requests[1].results[0]).toContain('Blue');
  expect(near.result().output).toBe('Painted.');
});

test('a request that is answered over there is taken back here, and a failure there is an error here', async () => {
  const { far, near } = await startPair();
  far.server.play(callWrite('note.txt'), { text: 'Half', fault: 'stall' });

  const turn = near.delegate();
  const request = await until(() => near.asked[0]);
  expect(request.diff.added).toBe(1);

  const [id] = far.engine.turns.sessionIds;
  far.engine.approvals.answer(far.engine.approvals.pending(id)[0].request.id, { decision: 'deny' });
  await until(() => near.engine.approvals.count === 0 && far.server.requests.length === 2);

  await far.engine.call('session.stop', { id });
  await turn;
  expect(near.result()).toMatchObject({
    outcome: 'error',
    output: expect.stringContaining('did not succeed on cloud'),
  });
});
