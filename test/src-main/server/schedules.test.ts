import { expect, test } from 'vitest';
import { startApi } from '../../support/api-client';
import { eventually } from '../../support/engine';

test('a program creates, changes, runs and deletes a schedule', async () => {
  const { api, server, project } = await startApi();
  const created = await api.request('POST /schedules', { prompt: 'Look', cron: '@daily', folder: project });
  const path = `/schedules/${created.body.id}`;
  expect(created.status).toBe(201);
  expect(await api.ask(`PATCH ${path}`, { isPaused: true })).toMatchObject({ folder: project, nextRuns: [] });

  server.play({ text: 'Seen.' });
  const { id: session } = await api.ask(`POST ${path}/run`);
  await eventually(async () =>
    expect(await api.ask('GET /schedules')).toMatchObject([{ history: [{ status: 'finished', session }] }]),
  );

  expect((await api.request(`PATCH ${path}`, { cron: '* * * * * *' })).body.error.code).toBe(
    'schedule.tooOften',
  );
  await api.ask(`DELETE ${path}`);
  expect((await api.request(`GET ${path}`)).status).toBe(404);
});
