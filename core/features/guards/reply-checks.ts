import { phrase, type Phrase, type StringKey } from '../../../resources/translations';
import { callsOf, textOf, type Reply } from '../../model/protocol';
import type { TurnEnd } from '../../session/events';
import { notify, perTurn, type Turn } from '../../agent/turn';
import type { Feature } from '../../agent/feature';

type Flaw = 'cutText' | 'cutCall' | 'paused' | 'empty' | 'unfinished';

interface Remedy {
  /** How many times in a row it is tried. */
  tries: number;
  /** What the model is told. A paused reply goes back with no word. */
  nudge?: string;
  joins?: boolean;
  notice?: StringKey;
  whenSpent: StringKey;
}

const REMEDIES: Record<Flaw, Remedy> = {
  cutText: {
    tries: 8,
    nudge:
      'Your reply was cut off by the output limit. Go on from its very last character, and repeat nothing.',
    joins: true,
    notice: 'notice.continued',
    whenSpent: 'model.keepsCutting',
  },
  cutCall: {
    tries: 3,
    nudge: 'Your reply was cut off by the output limit, so nothing was run. Work in smaller pieces.',
    notice: 'notice.cutCall',
    whenSpent: 'model.keepsCutting',
  },
  paused: { tries: 8, whenSpent: 'model.abnormalStop' },
  empty: {
    tries: 1,
    nudge: 'Your reply was empty. Go on with the task, or say that it is done.',
    notice: 'notice.emptyReply',
    whenSpent: 'model.emptyReply',
  },
  unfinished: {
    tries: 2,
    nudge:
      'Your reply ended abnormally, so nothing was run. Go on, and make each call with valid, complete arguments.',
    notice: 'notice.unfinishedReply',
    whenSpent: 'model.abnormalStop',
  },
};

/** A reply that was cut, refused or empty is not an answer, and its calls do not run. */
export function replyChecks(): Feature {
  const triesIn = perTurn(() => new Map<Flaw, number>());

  return {
    afterReply(turn, reply) {
      const { reason, raw } = reply.stop;
      if (reason === 'refusal') return failed(phrase('model.refusal', { reason: raw }));

      const flaw = flawOf(reply);
      if (reason === 'other' && !flaw) return failed(phrase('model.abnormalStop', { reason: raw }));

      const tries = triesIn(turn);
      if (!flaw) {
        tries.clear();
        return undefined;
      }

      const remedy = REMEDIES[flaw];
      const tried = tries.get(flaw) ?? 0;
      if (tried >= remedy.tries) return failed(phrase(remedy.whenSpent, { reason: raw }));

      tries.set(flaw, tried + 1);
      apply(turn, remedy);
      return 'again';
    },
  };
}

function flawOf({ blocks, stop }: Reply): Flaw | undefined {
  const hasCalls = callsOf(blocks).length > 0;
  const hasText = textOf(blocks).trim() !== '';

  // A reply that spent its whole limit on reasoning has no text to go on from.
  if (stop.reason === 'length') return hasText && !hasCalls ? 'cutText' : 'cutCall';
  if (stop.reason === 'other')
    return hasCalls || !hasText || /call/i.test(stop.raw) ? 'unfinished' : undefined;
  if (hasCalls) return undefined;
  if (stop.reason === 'pause') return 'paused';
  return hasText ? undefined : 'empty';
}

function apply(turn: Turn, { nudge, joins, notice }: Remedy): void {
  if (notice) notify(turn, 'info', phrase(notice));
  if (nudge) turn.session.log.append({ type: 'context.nudge', turn: turn.number, text: nudge, joins });
}

function failed(message: Phrase): TurnEnd {
  return { outcome: 'failed', problem: { message, remedy: 'retry' } };
}
