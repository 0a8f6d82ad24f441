import { phrase } from '../../../resources/translations';
import type { Feature } from '../../agent/feature';
import type { Services } from '../../agent/services';
import { notify, perTurn, type Turn } from '../../agent/turn';
import { callsOf } from '../../model/protocol';
import { emptyGoalLog, foldGoals, openGoal, readGoals, type GoalLog, type GoalState } from './goal-state';
import { limitReached, pause } from './pauses';
import type { goalsSurface } from './views';

const NO_GOAL = 'There is no goal any more: the last one was met, or the user cleared it.';

interface Following {
  log: GoalLog;
  started?: Promise<() => void>;
  /** The goal that the model was last told of. */
  told?: GoalState;
  hasWarnedOfPrice?: boolean;
}

/** Keeps a turn going until a check passes. Goals are in the log of the user's session, so no subagent has one. */
export function goals(services: Services): Feature & { surface(): Promise<ReturnType<typeof goalsSurface>> } {
  const followingOf = perTurn((): Following => ({ log: emptyGoalLog() }));

  const goalOf = async (turn: Turn): Promise<GoalState | undefined> => {
    const { log, state } = turn.session;
    if (!state.goalEvents) return undefined;

    const following = followingOf(turn);
    await (following.started ??= log.follow(
      (event) => foldGoals(following.log, event),
      state.goalEvents.offset,
    ));
    return openGoal(following.log);
  };

  return {
    stage: 'goals',
    commands: async () => [(await import('./slash')).goalCommand(services)],
    surface: async () => (await import('./views')).goalsSurface(services),

    // Before the message is logged, so that no crash leaves the turn without its goal.
    async beforeTurn({ goal, session }) {
      if (goal) await (await import('./set-goal')).setGoal(services, session, goal);
    },

    async beforeRewind(session) {
      const goal = openGoal({ goals: await readGoals(session) });
      return goal && (async () => (await import('./set-goal')).keepGoal(session, goal));
    },

    async beforeStep(turn) {
      const goal = await goalOf(turn);
      if (goal?.status === 'paused')
        turn.session.log.append({ type: 'goal.resumed', turn: turn.number, id: goal.id });

      const reason = goal && limitReached(goal);
      return reason && pause(turn, goal, reason);
    },

    async notes(turn): Promise<Record<string, string>> {
      const goal = (followingOf(turn).told = await goalOf(turn));
      if (goal) return { goal: noteOn(goal) };
      return turn.conversation.notes.goal ? { goal: NO_GOAL } : {};
    },

    async afterReply(turn, { blocks, cost }) {
      const goal = await goalOf(turn);
      if (!goal) return undefined;

      const following = followingOf(turn);
      if (cost === undefined && !following.hasWarnedOfPrice) {
        following.hasWarnedOfPrice = true;
        notify(turn, 'warning', phrase('goal.noPrice', { limit: goal.maxCost }));
      }

      if (callsOf(blocks).length > 0) return undefined;
      if (goal !== following.told) return 'again';
      if (turn.session.state.mode === 'plan') return pause(turn, goal, phrase('goal.planMode'));

      const next = await (await import('./rounds')).playRound(turn, goal, services);
      // The user may have set another goal during the check.
      return next ?? ((await goalOf(turn)) && 'afresh');
    },

    // However the turn has ended, its card must say what became of the tests.
    async afterTurn(turn) {
      const { log, started } = followingOf(turn);
      const goal = log.goals.at(-1);
      try {
        if (!goal?.turns.includes(turn.number) || goal.status === 'met') return;
        const { compareTests, sceneOf } = await import('./set-goal');
        await compareTests(await sceneOf(services, turn.session, turn), goal);
      } finally {
        (await started)?.();
      }
    },
  };
}

function noteOn({ command, criteria }: GoalState): string {
  if (command === undefined)
    return `The user has set a goal. Each time you answer without a call, a reviewer who sees only the files, and not this conversation, judges these criteria. You go on until they are met, so put the work in files.\n<criteria>${criteria}</criteria>`;

  return [
    `The user has set a goal: this check must exit with 0.\n<check>${command}</check>`,
    'Each time you answer without a call, Cairn runs it and sends you any failure. If you are denied running it yourself, just answer: that is the intended way to have it run.',
    'It starts from a fresh shell in the working folder, without your cd or variables.',
    'Do the whole task, even if the check would pass without it. You may add tests, but do not weaken, skip or delete any, or change the check: the user is shown every such change.',
  ].join('\n');
}
