import { randomBytes } from 'node:crypto';
import { mkdir, realpath } from 'node:fs/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Services } from '../../agent/services';
import { settingsAt, type WorkspaceSettings } from '../../agent/workspace-settings';
import { UserError } from '../../errors/user-error';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { keyHider } from '../../model/providers';
import { goalSchema, type GoalRequest, type TestChanges } from '../../session/goal-parts';
import type { Session } from '../../session/session';
import { hasOpenTurn } from '../../session/session-state';
import { childEnvironment } from '../../workspace/child-environment';
import { compareWithBaseline, saveBaseline, type Scene } from './baseline';
import { checkedGoal, DEFAULTS } from './goal-request';
import { openGoal, readGoals, type GoalState } from './goal-state';
import { testsWarning } from './report';

const UNCHANGED: TestChanges = { changes: [], omitted: 0, isPartial: false };

export async function sceneOf(
  { env }: Pick<Services, 'env'>,
  session: Session,
  { folder, keys }: WorkspaceSettings,
): Promise<Scene> {
  if (folder === null) await mkdir(session.scratchFolder, { recursive: true, mode: PRIVATE_FOLDER });
  const workspace = folder ?? (await realpath(session.scratchFolder));
  return { session, workspace, env: childEnvironment(env, keys), hideKeys: keyHider(keys) };
}

/** Only for what the user has asked for: from here on, the command runs without a question. */
export async function setGoal(services: Services, session: Session, request: GoalRequest): Promise<void> {
  const { parent, workspace: folder } = session.state;
  if (parent) throw new UserError('error.subagentSession', { id: parent }, 'settings');

  const settings = await settingsAt(services, folder);
  const { command, criteria, ...limits } = checkedGoal(request, settings.keys);
  const scene = await sceneOf(services, session, settings);

  const goal = {
    command,
    criteria,
    maxRounds: limits.maxRounds ?? DEFAULTS.maxRounds,
    maxMinutes: limits.maxMinutes ?? DEFAULTS.maxMinutes,
    maxCost: limits.maxCost ?? settings.config.maxCost ?? DEFAULTS.maxCost,
    checkMinutes: limits.checkMinutes ?? DEFAULTS.checkMinutes,
  };

  await session.withLock(async () => {
    const id = randomBytes(4).toString('hex');
    const replaced = openGoal({ goals: await readGoals(session) });

    // A script that repeats its flags after a crash goes on with the same counts.
    if (
      replaced &&
      isDeepStrictEqual({ ...replaced, ...goal }, { command: undefined, criteria: undefined, ...replaced })
    )
      return;

    // Giving the same check again, as to raise a limit, must not wipe out what has been done to its tests.
    if (command)
      await saveBaseline(scene, id, command, replaced?.command === command ? replaced.id : undefined);
    if (hasOpenTurn(session.state) && replaced?.turns.includes(session.state.turn))
      await compareTests(scene, replaced);
    await session.record({ type: 'goal.set', turn: session.state.turn, id, goal, folder });
    // Otherwise a rewind would bring back a check that the user no longer wants run.
    if (replaced) await session.record({ type: 'goal.cleared', id: replaced.id });
  });
}

/** Sets a goal again if a rewind has taken the turn that it was set after. It keeps its id, and so its record of the tests. */
export async function keepGoal(session: Session, goal: GoalState): Promise<void> {
  const { id, folder } = goal;
  if ((await readGoals(session)).some((each) => each.id === id)) return;
  await session.record({
    type: 'goal.set',
    turn: session.state.turn,
    id,
    goal: goalSchema.parse(goal),
    folder,
  });
}

/** Gives whether there was a goal to clear. */
export function clearGoal(session: Session): Promise<boolean> {
  return session.withLock(async () => {
    const goal = openGoal({ goals: await readGoals(session) });
    if (goal) await session.record({ type: 'goal.cleared', id: goal.id });
    return goal !== undefined;
  });
}

/** Logs how the tests differ from when the goal was set, if that is news. With `keeps`, what was found before stays listed. */
export async function compareTests(scene: Scene, goal: GoalState, keeps = false): Promise<void> {
  if (goal.command === undefined) return;

  const { log, state } = scene.session;
  const now = await compareWithBaseline(scene, goal.id);
  const { changes, omitted, isPartial } = goal.comparisons.at(-1) ?? UNCHANGED;
  const before = { changes, omitted, isPartial };
  if (keeps)
    now.changes.unshift(...changes.filter(({ path }) => !now.changes.some((each) => each.path === path)));
  if (
    JSON.stringify(now.changes) === JSON.stringify(changes) &&
    now.omitted === omitted &&
    now.isPartial === isPartial
  )
    return;

  log.append({ type: 'goal.compared', turn: state.turn, id: goal.id, ...now });
  const message = testsWarning(now);
  if (message && !isDeepStrictEqual(message, testsWarning(before)))
    log.append({ type: 'turn.notice', turn: state.turn, level: 'warning', message });
}
