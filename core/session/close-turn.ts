import { phrase } from '../../resources/translations';
import type { NewEvent, TurnEnd } from './events';
import type { SessionState } from './session-state';

const NOT_STARTED = 'Not started: the turn ended before this call ran.';
const UNKNOWN =
  'Outcome unknown: this call was interrupted while it ran. Check what it did before you consider repeating it.';

export const INTERRUPTED: TurnEnd = {
  outcome: 'interrupted',
  problem: { message: phrase('turn.interrupted'), remedy: 'retry' },
};

/** The events that end the open turn, after a stop and a crash alike. No call is left without a result. */
export function closingEvents({ turn, openCalls }: SessionState, end: TurnEnd): NewEvent[] {
  const results = openCalls.map(({ call, step, isStarted }): NewEvent => ({
    type: 'call.finished',
    turn,
    step,
    call,
    outcome: isStarted ? 'unknown' : 'not-started',
    output: isStarted ? UNKNOWN : NOT_STARTED,
  }));
  return [...results, { type: 'turn.ended', turn, ...end }];
}
