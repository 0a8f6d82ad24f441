import { once } from 'node:events';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createSurface } from '../../../core/engine/surface';
import { expireForClients } from '../../../src-main/desktop/remote/expiry';
import { startApi } from '../../support/api-client';
import { callWrite } from '../../support/cli';

const FIVE_MINUTES = 5 * 60_000;

test('what a client’s turn asks on the desktop app’s server expires, and what the window’s turn asks waits', async () => {
  const { engine, server, api, id, events } = await startApi();
  const { approvals, questions, turns } = engine;
  expireForClients(engine);

  const timers = vi.spyOn(globalThis, 'setTimeout');
  onTestFinished(() => timers.mockRestore());
  const passFiveMinutes = () => {
    for (const [run, ms] of timers.mock.calls) if (ms === FIVE_MINUTES) run();
  };

  const question = { calls: [{ name: 'ask_user', args: { question: 'Which?' } }] };
  server.play(callWrite('a.txt'), question, { text: 'Nobody answered.' }, callWrite('b.txt'));
  const [asked, questioned, ended] = [
    once(approvals, 'asked'),
    once(questions, 'asked'),
    once(turns, 'ended'),
  ];
  await api.ask(`POST /sessions/${id}/messages`, { text: 'Write' });
  await asked.then(passFiveMinutes);
  await questioned.then(passFiveMinutes);
  await ended;
  expect(events('call.finished').map(({ outcome }) => outcome)).toEqual(['denied', 'ok']);
  expect(server.requests.at(-1).results[0]).toContain('timed out');

  const expired = vi.fn<() => void>();
  const askedAgain = once(approvals.on('expired', expired), 'asked');
  await (await createSurface(engine, {} as any)).commands['session.message'].run({ id, text: 'Again' });
  await askedAgain.then(passFiveMinutes);
  expect(expired).not.toHaveBeenCalled();
  expect(await api.ask('GET /approvals')).toHaveLength(1);
});
