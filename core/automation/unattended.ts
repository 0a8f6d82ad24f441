import { phrase } from '../../resources/translations';
import type { TurnOptions } from '../agent/feature';
import type { StartedTurn, TurnRunner } from '../agent/turn-runner';
import type { TurnEnd } from '../session/events';
import type { Session } from '../session/session';

const MAX_MINUTES = 60;

const OUT_OF_TIME: TurnEnd = {
  outcome: 'limit',
  problem: { message: phrase('automation.outOfTime', { minutes: MAX_MINUTES }), remedy: 'retry' },
};

/**
 * Runs a turn that nobody has just asked for. It has its session's mode and no more: what would ask still asks,
 * and is denied when nobody answers. `start` must pass the options on.
 */
export async function runUnattended(
  turns: TurnRunner,
  session: Session,
  start: (options: TurnOptions) => Promise<StartedTurn>,
): Promise<TurnEnd> {
  const { ended } = await start({ isUnattended: true });

  // It fails only if the turn has ended meanwhile.
  const timer = setTimeout(() => void turns.stop(session, OUT_OF_TIME).catch(() => {}), MAX_MINUTES * 60_000);
  return ended.finally(() => clearTimeout(timer));
}
