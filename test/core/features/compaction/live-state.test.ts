import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startEngine, until } from '../../../support/engine';

const LONG = { text: 'Many words. '.repeat(500) };

async function compacted({ server, ask, events }: Awaited<ReturnType<typeof startEngine>>) {
  server.play(LONG, { text: 'Short.' }, { text: 'A summary that forgets everything.' }, { text: 'Yes.' });
  for (const text of ['Talk', 'Again', '/compact', 'Still there?']) await ask(text);

  expect(events('context.compacted')).toMatchObject([{ method: 'summary' }]);
  return JSON.stringify(server.requests.at(-1).body.messages);
}

test("tasks, subagents and the shell's folder outlast a summary that forgets them", async () => {
  const context = await startEngine({ mode: 'bypass', files: { 'site/a.txt': '' } });
  const { call, server, ask, engine, session, project } = context;

  await call('bash', { command: 'cd site' });
  await call('bash', { command: 'echo up; sleep 60', run_in_background: true });
  await call('bash', { command: 'exit 4', run_in_background: true });
  const [running, failed] = engine.shells.tasks(session.id);
  await until(() => failed.status === 'error');

  const args = { description: 'Count the pages', prompt: 'Count', subagent_type: 'explore' };
  server.play({ calls: [{ name: 'agent', args }] }, { text: 'Three.' }, { text: 'Done.' });
  await ask('Delegate');

  const sent = await compacted(context);
  expect(sent).toContain(`The shell is in ${join(project, 'site')}`);
  expect(sent).toContain(`${running.identity.id} running: echo up; sleep 60`);
  expect(sent).toContain(`${failed.identity.id} failed: exit 4`);
  expect(sent).toContain('explore, finished: Count the pages');
});

test('nothing is added where nothing is live', async () => {
  const context = await startEngine();
  await compacted(context);
  expect(context.events('context.nudge')).toEqual([]);
});
