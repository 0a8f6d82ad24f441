import { expect, test } from 'vitest';
import { startApi } from '../../support/api-client';
import { CHECK, DONE, PROJECT, runs } from '../../support/goal-project';

test('a client sets a goal, and reads its rounds and the tests that changed', async () => {
  const replies = [DONE, runs('rm tests/answer.sh'), DONE];
  const { api, id, say } = await startApi({ files: PROJECT, mode: 'bypass', replies });
  const path = `/sessions/${id}`;

  for (const body of [{}, { command: CHECK, maxRounds: 0 }, { command: CHECK, rounds: 3 }])
    expect((await api.request(`PUT ${path}/goal`, body)).status).toBe(400);

  await api.ask(`PUT ${path}/goal`, { command: CHECK });
  await say('Fix it');
  expect((await api.ask(`GET ${path}`)).goal).toMatchObject({
    status: 'met',
    rounds: [{ passed: false }, { passed: true }],
    testsChanged: true,
  });

  await api.ask(`PUT ${path}/goal`, { criteria: 'It is short' });
  await api.ask(`DELETE ${path}/goal`);
  expect((await api.ask(`GET ${path}`)).goal).toMatchObject({ status: 'cleared', isOpinion: true });
});
