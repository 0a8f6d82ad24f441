import { z } from 'zod';
import { emptyRun, foldRun, statusAfter } from './fold-run';
import { isRunOf } from './run-history';
import type { RunState } from './run-state';
import { nextTurn, startWorkflow } from './start-workflow';
import { modeSchema } from '../../config/schema';
import { UserError } from '../../errors/user-error';
import { command, type View } from '../../mirror/protocol';
import type { Session } from '../../session/session';
import { realFolder } from '../../workspace/folder';
import { liveView, onChange, pageView } from '../../session/live-view';
import type { WorkflowServices } from './workflows';

const MAX_RUNS_LISTED = 50;

const named = z.object({ folder: z.string().nullable().default(null), name: z.string() });
const ownerSchema = z.enum(['project', 'user', 'built-in']);
const inputsSchema = z.record(z.string(), z.unknown());
const ofRun = z.object({ id: z.string() });
const resumed = ofRun.extend({
  inputs: inputsSchema.optional().describe('Replace those that the run had'),
  from: z.string().optional().describe('A node from which to run again, even if it has finished'),
});

export interface RunEntry {
  id: string;
  status: RunState['status'];
  updatedAt: number;
}

/** A run is a session, so `session.stop` stops one. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function runCommands(services: WorkflowServices) {
  const { sessions, turns, loadConfig } = services;

  return {
    /** Gives the id of the run's session. */
    'workflow.run': command(
      named.extend({
        owner: ownerSchema.optional(),
        inputs: inputsSchema.default({}),
        mode: modeSchema.optional(),
      }),
      async ({ folder, mode, ...wanted }) => {
        const workspace = folder ? await realFolder(folder) : null;
        const { config } = await loadConfig(workspace);
        const session = await sessions.create({ workspace, mode: mode ?? config.permissions.mode });

        try {
          await startWorkflow(services, session, wanted);
        } catch (error) {
          await sessions.discard(session);
          throw error;
        }
        return session.id;
      },
    ),

    'workflow.resume': command(resumed, async ({ id, ...corrections }) => {
      const session = await sessions.get(id);

      // One hold of the lock, so that no other process finishes a node between the reading of the log and the turn.
      await session.withLock(async () => {
        if (turns.isRunning(id)) throw new UserError('error.sessionBusy');
        const { text, script } = await nextTurn(services, session, corrections);
        await turns.start(session, text, [], { script });
      });
    }),

    /** For a client that follows no view. */
    'workflow.state': command(ofRun, async ({ id }) => {
      const { log, state } = await sessions.get(id);
      await log.catchUp();
      if (!state.workflow) throw new UserError('workflow.notARun', { id }, 'settings');

      const run = emptyRun();
      await log.follow((event) => foldRun(run, event), 0, log.progress.offset);
      return run;
    }),
  };
}

/** The key is the id of the run's session. */
export async function workflowRunView({ sessions }: WorkflowServices, id: string): Promise<View<RunState>> {
  return pageView(await sessions.get(id), [0, Infinity], emptyRun(), foldRun);
}

/** The latest runs of one workflow in one folder. The key is the JSON of `{folder, name, owner}`. */
export async function workflowRunsView(
  services: WorkflowServices,
  key: string,
): Promise<View<{ runs: RunEntry[] }>> {
  const { home, sessions, approvals, questions } = services;
  const { folder, name, owner } = named.extend({ owner: ownerSchema }).parse(JSON.parse(key));
  const workspace = folder ? await realFolder(folder) : null;

  const found = (await sessions.index.all()).filter(
    (each) => each.workflow === name && each.workspace === workspace,
  );
  const ids = new Set<string>();
  const isListed = ({ state }: Session): boolean =>
    isRunOf(state, { home, folder: workspace }, { name, owner }) &&
    state.workspace === workspace &&
    !state.parent;

  for (const { id } of found) {
    if (ids.size === MAX_RUNS_LISTED) break;
    if (await sessions.get(id).then(isListed, () => false)) ids.add(id);
  }
  const unchecked = new Set(sessions.openIds);

  const entryOf = ({ id, state }: Session): RunEntry => {
    const outcome = state.workflow?.outcome;
    const isAsking = approvals.pending(id).length + questions.pending(id).length > 0;
    const open = isAsking ? 'asking' : 'running';
    return { id, status: outcome ? statusAfter(outcome) : open, updatedAt: state.updatedAt };
  };

  const read = async (): Promise<{ runs: RunEntry[] }> => {
    const candidates = [...new Set([...ids, ...unchecked])];
    unchecked.clear();

    const opened = await Promise.all(candidates.map((id) => sessions.get(id).catch(() => undefined)));
    const runs = opened
      .filter((session) => session !== undefined)
      .filter(isListed)
      .map(entryOf)
      .sort((a, b) => b.updatedAt - a.updatedAt)
      .slice(0, MAX_RUNS_LISTED);

    ids.clear();
    for (const { id } of runs) ids.add(id);
    return { runs };
  };

  return liveView(read, (refresh) =>
    onChange([sessions, approvals, questions], (id = '') => {
      // A read that is due already will see this change too.
      if (unchecked.has(id)) return;
      unchecked.add(id);
      refresh();
    }),
  );
}
