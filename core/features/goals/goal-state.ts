import type { Phrase } from '../../../resources/translations';
import type { Fold, LoggedEvent } from '../../session/events';
import type { Goal, Round, TestChanges } from '../../session/goal-parts';
import type { Session } from '../../session/session';

/** A reviewer is told of so many of the files that the work has changed. */
const MAX_WORK_FILES = 50;

interface Used {
  rounds: number;
  ms: number;
  cost: number;
}

/** A goal, as the log has it. */
export interface GoalState extends Goal {
  id: string;
  folder: string | null;
  status: 'active' | 'paused' | 'met' | 'cleared';
  /** Each time that it has stopped unmet. */
  pauses: { turn: number; reason: Phrase }[];
  rounds: (Round & { turn: number; seq: number })[];
  comparisons: (TestChanges & { turn: number })[];
  /** The turns that have worked towards it. */
  turns: number[];
  workFiles: string[];
  used: Used;
  /** What had been used when it was last resumed. The limits count from there. */
  usedBefore: Used;
}

/** Every goal of a session, oldest first. Only the last can be open. */
export interface GoalLog {
  goals: GoalState[];
  /** The time of the latest event. */
  time: number;
  isIdle: boolean;
}

export function emptyGoalLog(): GoalLog {
  return { goals: [], time: 0, isIdle: true };
}

export function openGoal({ goals }: Pick<GoalLog, 'goals'>): GoalState | undefined {
  const goal = goals.at(-1);
  return goal?.status === 'active' || goal?.status === 'paused' ? goal : undefined;
}

/** The goals that no rewind has taken back. */
export async function readGoals({ log, state }: Session): Promise<GoalState[]> {
  const read = emptyGoalLog();
  if (state.goalEvents) (await log.follow((event) => foldGoals(read, event), state.goalEvents.offset))();
  return read.goals;
}

export const foldGoals: Fold<GoalLog> = (log, event) => {
  const open = openGoal(log);
  if (open?.status === 'active') count(open, log, event);
  log.time = event.time;
  if (event.type === 'turn.started' || event.type === 'step.started') log.isIdle = false;
  if (event.type === 'turn.ended') log.isIdle = true;

  const goal = 'id' in event ? log.goals.findLast(({ id }) => id === event.id) : undefined;

  switch (event.type) {
    case 'goal.set': {
      // It was set again after a rewind, which has since been undone.
      if (goal) break;
      if (open) open.status = 'cleared';
      const used = { rounds: 0, ms: 0, cost: 0 };
      const lists = { pauses: [], rounds: [], comparisons: [], turns: [], workFiles: [] };
      const { id, folder } = event;
      log.goals.push({
        ...event.goal,
        id,
        folder,
        status: 'active',
        ...lists,
        used,
        usedBefore: { ...used },
      });
      break;
    }
    case 'goal.checked':
      if (!goal) break;
      goal.used.rounds = goal.rounds.push({ ...event.round, turn: event.turn, seq: event.seq });
      if (event.round.passed) goal.status = 'met';
      break;
    case 'goal.compared': {
      const { turn, changes, omitted, isPartial } = event;
      goal?.comparisons.push({ turn, changes, omitted, isPartial });
      break;
    }
    case 'goal.paused':
      if (!goal || goal !== open) break;
      goal.status = 'paused';
      goal.pauses.push({ turn: event.turn, reason: event.reason });
      if (!goal.turns.includes(event.turn)) goal.turns.push(event.turn);
      break;
    case 'goal.resumed':
      if (goal && goal === open) Object.assign(goal, { status: 'active', usedBefore: { ...goal.used } });
      break;
    case 'goal.cleared':
      if (goal) goal.status = 'cleared';
      break;
    // The user approved the check for one folder.
    case 'session.changed':
      if (open && event.workspace !== undefined && event.workspace !== open.folder) open.status = 'cleared';
      break;
    default:
  }
};

function count(goal: GoalState, { time, isIdle }: GoalLog, event: LoggedEvent): void {
  if (!isIdle && !endsWait(event)) goal.used.ms += Math.max(0, event.time - time);

  if (event.type === 'step.replied' || event.type === 'aside.replied' || event.type === 'agent.spent')
    goal.used.cost += event.cost ?? 0;
  if (event.type === 'step.started' && !goal.turns.includes(event.turn)) goal.turns.push(event.turn);
  if (event.type === 'files.changed' && event.by) {
    const paths = event.changes.filter(({ after }) => after?.kind === 'file').map(({ path }) => path);
    goal.workFiles = [...new Set([...goal.workFiles, ...paths])].slice(0, MAX_WORK_FILES);
  }
}

/** No work was done before such an event: the user was deciding, or Cairn had crashed and closes the turn only now. */
function endsWait(event: LoggedEvent): boolean {
  if (event.type === 'call.finished') return event.outcome === 'unknown' || event.outcome === 'not-started';
  return event.type === 'call.answered' || (event.type === 'turn.ended' && event.outcome === 'interrupted');
}
