import { phrase, type StringKey } from '../../../resources/translations';
import type { TurnOptions } from '../../agent/turn';
import type { StartedTurn, TurnRunner } from '../../agent/turn-runner';
import type { TurnEnd } from '../../session/events';
import type { Session } from '../../session/session';

const MAX_MINUTES = 60;

const AGAIN_MS = 1000;

/**
 * Runs a turn that nobody has just asked for. It has its session's mode and no more: what would ask still asks,
 * and is denied when nobody answers. `start` must pass the options on.
 */
export async function runUnattended(
  turns: TurnRunner,
  session: Session,
  start: (options: TurnOptions) => Promise<StartedTurn>,
  outOfTime: StringKey = 'automation.outOfTime',
): Promise<TurnEnd> {
  const { ended } = await start({ isUnattended: true });
  const message = phrase(outOfTime, { minutes: MAX_MINUTES });

  // A run of several turns may be between two of them, where there is nothing to stop yet.
  const stop = (): void => {
    timer = setTimeout(stop, AGAIN_MS);
    turns.stop(session, { outcome: 'limit', problem: { message, remedy: 'retry' } }).catch(() => {});
  };
  let timer = setTimeout(stop, MAX_MINUTES * 60_000);
  return ended.finally(() => clearTimeout(timer));
}
