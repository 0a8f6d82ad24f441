import { readGoals, reportOf, type GoalReport } from '../../core/features/goals';
import type { LoggedEvent, TurnEnd } from '../../core/session/events';
import type { Session } from '../../core/session/session';
import { phrase } from '../../resources/translations';
import { visibleLine } from '../../resources/translations/visible-text';
import { showDiff } from './show-diff';
import { say, tell } from './terminal';

/** For each file. The session's card and `--json` have the rest. */
const MAX_DIFF_LINES = 40;

/** Of the last round's output, so that a job's log says what still fails. */
const FAILURE_LINES = 30;

const UNMET: TurnEnd = { outcome: 'limit', problem: { message: phrase('goal.unchecked'), remedy: 'retry' } };

/**
 * Tells what a run has done to its goal's tests, and gives the end to report. Exit code 0 must mean that the goal is
 * met, also after a turn that had no round, such as a command's.
 */
export async function settleGoal(
  session: Session,
  end: TurnEnd,
  wasAskedFor: boolean,
): Promise<{ end: TurnEnd; goal?: GoalReport }> {
  const state = (await readGoals(session)).findLast(({ turns }) => turns.includes(session.state.turn));
  const goal = state && reportOf(state);
  if (goal?.status === 'paused' && !goal.isOpinion) await tellLastFailure(session, goal);
  if (goal) tellOfTests(goal);

  const isUnmet = end.outcome === 'answered' && (goal ? goal.status !== 'met' : wasAskedFor);
  return { end: isUnmet ? UNMET : end, goal };
}

async function tellLastFailure({ log, state }: Session, { rounds }: GoalReport): Promise<void> {
  let output = '';
  const take = (event: LoggedEvent): void => {
    if (event.type === 'call.finished' && event.call === rounds.at(-1)?.call) output = event.output;
  };
  await log.follow(take, state.goalEvents?.offset, log.progress.offset);

  for (const line of output ? output.split('\n').slice(-FAILURE_LINES) : [])
    tell(`  ${visibleLine(line)}`, 'dim');
}

function tellOfTests({ tests: { changes, omitted }, testsChanged, isOpinion, rounds }: GoalReport): void {
  if (testsChanged) tell(say('goal.testsChanged'), 'yellow');

  for (const { path, change, to = '', diff } of changes.filter(({ isAlarming }) => isAlarming)) {
    tell(visibleLine(`${path}: ${say(`goal.change.${change}`, { to })}`), 'yellow');
    if (diff) showDiff(diff, tell, MAX_DIFF_LINES);
  }

  const added = changes.filter(({ isAlarming }) => !isAlarming).map(({ path }) => path);
  if (added.length > 0) tell(visibleLine(say('goal.testsAdded', { names: added.join(', ') })), 'dim');
  if (omitted > 0) tell(say('changes.more', { count: omitted }), 'dim');

  const findings = (isOpinion && rounds.at(-1)?.findings) || [];
  if (findings.length > 0) tell(say('goal.opinion'), 'dim');
  for (const { criterion, isMet, evidence } of findings)
    tell(visibleLine(`${isMet ? '✓' : '✗'} ${criterion}: ${evidence}`), 'dim');
}
