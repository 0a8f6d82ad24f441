import { expect, test } from 'vitest';
import { openWindow, refusalOf } from '../../../support/engine';
import { writeFiles } from '../../../support/scratch';
import { FLOW, startFlow } from '../../../support/workflows';

const NAMESAKE = 'nodes: {out: {type: output, with: {value: other}}}';

/** The project's `flow` has run and is scheduled, and so is the user's `flow`. */
async function namesakes() {
  const flow = await startFlow({ out: { type: 'output', with: { value: 'ours' } } });
  const { engine, home, project: folder } = flow;
  writeFiles(home, { 'workflows/flow.yaml': NAMESAKE, 'workflows/taken.yaml': NAMESAKE });

  const { id } = await flow.run();
  const other = await flow.ending(await engine.call('workflow.run', { folder, name: 'flow', owner: 'user' }));
  const schedule = await engine.call('schedule.create', { cron: '@daily', workflow: 'flow', folder });
  await engine.call('schedule.create', { cron: '@daily', workflow: 'flow', folder: null });

  return {
    ...flow,
    ids: { ours: id, other: other.id, schedule: schedule.id },
    file: { folder, owner: 'project', name: 'flow' } as const,
    scheduled: async () => (await engine.call('schedule.list', {})).map(({ name }) => name),
    runsOf: async (name: string, owner = 'project') => {
      const view = await (
        await openWindow(engine)
      ).view('workflowRuns', JSON.stringify({ folder, name, owner }));
      return view().runs.map((run) => run.id);
    },
  };
}

test('a renamed workflow takes its own runs and schedules along, and not those of a namesake', async () => {
  const { engine, file, ids, runsOf, scheduled, resume } = await namesakes();
  expect((await refusalOf(engine.call('workflow.rename', { ...file, to: 'Taken' }))).key).toBe(
    'workflow.exists',
  );
  await engine.call('workflow.rename', { ...file, to: '周报' });

  expect(await scheduled()).toEqual(['周报', 'flow']);
  expect([await runsOf('周报'), await runsOf('flow'), await runsOf('flow', 'user')]).toEqual([
    [ids.ours],
    [],
    [ids.other],
  ]);
  expect((await resume(ids.ours)).values).toEqual({ out: 'ours' });
});

test('a scheduled workflow is deleted only with its schedules, and its runs stay its own', async () => {
  const { engine, project, file, ids, runsOf, scheduled } = await namesakes();
  expect((await refusalOf(engine.call('workflow.delete', file))).key).toBe('workflow.scheduled');
  const id = await engine.call('workflow.delete', { ...file, schedules: [ids.schedule] });
  expect(await scheduled()).toEqual(['flow']);

  writeFiles(project, { [FLOW]: NAMESAKE });
  expect(await runsOf('flow')).toEqual([]);
  expect((await refusalOf(engine.call('workflow.resume', { id: ids.ours }))).key).toBe('workflow.deleted');

  await engine.call('workflow.delete', file);
  await engine.call('workflow.restore', { folder: project, owner: 'project', id });
  expect(await runsOf('flow')).toEqual([ids.ours]);
});
