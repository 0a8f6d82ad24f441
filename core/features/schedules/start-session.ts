import { phrase } from '../../../resources/translations';
import type { TurnOptions } from '../../agent/turn';
import type { StartedTurn } from '../../agent/turn-runner';
import { UserError } from '../../errors/user-error';
import type { TurnEnd } from '../../session/events';
import type { Session } from '../../session/session';
import { realFolder } from '../../workspace/folder';
import { denialsIn, runUnattended } from '../automation';
import { goalReport, testsWarning } from '../goals';
import { startWorkflow, placedNodes, findWorkflow } from '../workflows';
import { nameOf, type Schedule } from './schedule';
import type { ScheduleServices } from './schedules';
import { wallText } from './wall-time';

/** `denied` counts the calls that were refused, if any were. */
export type RunEnd = TurnEnd & { denied?: number };

/** Why this host cannot ask the schedule's model, where another might: keys differ between the app and a daemon. */
export async function missingModel(
  services: ScheduleServices,
  { folder, model, action }: Schedule,
): Promise<UserError | undefined> {
  let config;
  try {
    ({ config } = await services.loadConfig(folder && (await realFolder(folder))));

    const file =
      'workflow' in action && (await findWorkflow({ home: services.home, folder }, action.workflow));
    if (file && !placedNodes(file.workflow.nodes).some(({ node }) => node.type === 'agent')) return undefined;
  } catch {
    // No host would do better. The run meets the same fault, and puts it in the history.
    return undefined;
  }

  return services.openModel(config, model).then(
    () => undefined,
    (error: unknown) => (error instanceof UserError ? error : undefined),
  );
}

/** A new session with the schedule's folder, mode and model, and nothing else of whoever made the schedule. */
export async function startSession(
  services: ScheduleServices,
  schedule: Schedule,
): Promise<{ id: string; ended: Promise<RunEnd> }> {
  const { sessions, turns, clock } = services;
  const { folder, mode, model, action, goal, when } = schedule;

  // The time tells one schedule's runs apart.
  const title = `${nameOf(schedule)} · ${wallText(clock.now(), when.timeZone)}`;
  const session = await sessions.create({
    workspace: folder && (await realFolder(folder)),
    mode,
    model,
    title,
  });

  const begin = (options: TurnOptions): Promise<StartedTurn> =>
    'prompt' in action
      ? turns.start(session, action.prompt, [], { ...options, goal })
      : startWorkflow(services, session, { name: action.workflow, inputs: action.inputs }, options);

  try {
    return await new Promise((resolve, reject) => {
      const ended = runUnattended(turns, session, async (options) => {
        const started = await begin(options);
        resolve({ id: session.id, ended: ended.then((end) => windUp(services, session, end)) });
        return started;
      });
      ended.catch(reject);
    });
  } catch (error) {
    await sessions.discard(session);
    throw error;
  }
}

/** Nobody is there to end a run's background tasks, and each run would add its own to those of the last. */
async function windUp(
  { sessions, shells }: ScheduleServices,
  session: Session,
  end: TurnEnd,
): Promise<RunEnd> {
  await Promise.allSettled(shells.tasks(session.id).map((task) => task.stop()));

  // A session that has just been deleted must not cost the run its line in the history.
  const denials = await denialsIn(sessions, session).catch(() => []);
  const goal = await goalReport(session).catch(() => null);
  const remark =
    goal &&
    (goal.isOpinion && goal.status === 'met' ? phrase('goal.status.opinion') : testsWarning(goal.tests));
  const problem = end.problem ?? (remark ? { message: remark, remedy: 'retry' as const } : undefined);
  return { ...end, problem, denied: denials.length || undefined };
}
