import { phrase } from '../../resources/translations';
import type { NewEvent, TurnEnd } from './events';
import type { SessionState } from './session-state';

const NOT_STARTED = 'Not started: this call did not run.';
const UNKNOWN =
  'Outcome unknown: this call was interrupted while it ran. Check what it did before you consider repeating it.';

export const INTERRUPTED: TurnEnd = {
  outcome: 'interrupted',
  problem: { message: phrase('turn.interrupted'), remedy: 'retry' },
};

/** The events that end the open turn, after a stop and a crash alike. */
export function closingEvents(state: SessionState, end: TurnEnd): NewEvent[] {
  return [...resultsOfOpenCalls(state), { type: 'turn.ended', turn: state.turn, ...end }];
}

/** Gives up on the calls that are still open, so that none is left without a result. */
export function resultsOfOpenCalls({ turn, openCalls }: SessionState): NewEvent[] {
  return openCalls.map(({ call, step, isStarted }) => ({
    type: 'call.finished',
    turn,
    step,
    call,
    outcome: isStarted ? 'unknown' : 'not-started',
    output: isStarted ? UNKNOWN : NOT_STARTED,
  }));
}
