import { phrase } from '../../../resources/translations';
import { callsOf, textOf } from '../../model/protocol';
import { notify, perTurn } from '../../agent/turn';
import type { Feature } from '../../agent/feature';

const REPORT_AT = 0.6;

/** A turn with fewer steps than this has none to spare for a report. */
const MIN_STEPS = 10;

const REPORT = /^[\s*#_]*(progress|进度)[*_ ]*[:：]/i;

/** Has the model take stock once, well before the step limit. */
export function progressReport(): Feature {
  const stateOf = perTurn(() => ({ isAsked: false, isAwaited: false }));

  return {
    beforeStep(turn, taken) {
      const [state, limit] = [stateOf(turn), turn.config.maxSteps];
      const isDue = limit >= MIN_STEPS && taken >= limit * REPORT_AT;
      if (!isDue || state.isAsked || turn.conversation.forbidsCalls) return undefined;

      Object.assign(state, { isAsked: true, isAwaited: true });
      notify(turn, 'info', phrase('guard.progress', { taken, limit }));
      turn.session.log.append({
        type: 'context.nudge',
        turn: turn.number,
        text: `You have used ${taken} of this turn's ${limit} steps. Unless you are done, start your next reply with "Progress:" (in Chinese, "进度："), say briefly what is done and what is left, and make your next calls in the same reply.`,
      });
      return undefined;
    },

    // A report with no calls would otherwise pass for the answer, and end the turn.
    afterReply(turn, { blocks, stop }) {
      const state = stateOf(turn);
      const isOnlyReport = state.isAwaited && callsOf(blocks).length === 0 && REPORT.test(textOf(blocks));
      state.isAwaited = false;
      if (!isOnlyReport || stop.reason !== 'done') return undefined;

      turn.session.log.append({ type: 'context.nudge', turn: turn.number, text: 'Go on with the task.' });
      return 'again';
    },
  };
}
