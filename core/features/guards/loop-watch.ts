import { phrase, type Phrase } from '../../../resources/translations';
import { DETECTORS, WINDOW, type Detector } from './detectors';
import type { PastCall } from './past-call';

/** So many nudges within so many steps are a stop. */
const MAX_NUDGES = 3;
const NUDGE_STEPS = 10;

/** Stepping or paging can give one reply many times and still get somewhere. A runaway ends here. */
const DOUBTFUL_STOP_AT = 50;

const DOUBTFUL_ADVICE =
  'These calls keep giving the same replies. If each one does move the work on, go on, or take larger steps. If not, try something else.';

export type Alarm = { notices: Phrase[] } & ({ kind: 'nudge'; advice: string } | { kind: 'stop' });

interface Loop {
  detector: Detector;
  calls: PastCall[];
  /** How many calls it has had, also before the window. */
  length: number;
  /** Set where an opaque call may have made progress that no result shows. */
  isDoubtful: boolean;
}

/** Turns what the detectors find into one nudge for each loop, and a stop if that is not heeded. */
export class LoopWatch {
  private window: PastCall[] = [];
  /** Found since the last verdict. */
  private loops: Loop[] = [];
  /** The calls of the loops that the model has been told of. */
  private readonly warned = new WeakSet<PastCall>();
  /** The length of the doubtful loop that each call was the latest of. */
  private readonly lengths = new WeakMap<PastCall, number>();
  private nudgedAt: number[] = [];

  add(call: PastCall): void {
    this.window = [...this.window, call].slice(-WINDOW);

    for (const detector of DETECTORS) {
      const calls = detector.find(this.window, call);
      if (calls.length < detector.nudgeAt) continue;

      const span = this.window.slice(this.window.findIndex((each) => each === calls[0]));
      const isDoubtful = detector.trustsResults === true && span.some(({ isOpaque }) => isOpaque);
      const earlier = calls.map((each) => (each === call ? 0 : (this.lengths.get(each) ?? 0)));
      const length = Math.max(calls.length, isDoubtful ? Math.max(...earlier) + 1 : 0);

      if (isDoubtful) this.lengths.set(call, Math.max(length, this.lengths.get(call) ?? 0));
      this.loops.push({ detector, calls, length, isDoubtful });
    }
  }

  /** Judges the calls of one step together, so that a batch is never stopped without a warning. */
  verdict(step: number): Alarm | undefined {
    const loops = this.loops.splice(0);
    const isKnown = ({ calls }: Loop): boolean => calls.some((call) => this.warned.has(call));

    const isOver = ({ length, isDoubtful, detector }: Loop): boolean =>
      length >= (isDoubtful ? DOUBTFUL_STOP_AT : detector.stopAt);

    const unheeded = loops.findLast((loop) => isKnown(loop) && isOver(loop));
    if (unheeded) return { kind: 'stop', notices: [noticeOf(unheeded)] };

    const fresh = loops.find((loop) => !isKnown(loop));
    for (const call of loops.flatMap(({ calls }) => calls)) this.warned.add(call);
    if (!fresh) return undefined;

    const notices = [noticeOf(fresh)];
    if (fresh.isDoubtful) return { kind: 'nudge', notices, advice: DOUBTFUL_ADVICE };

    this.nudgedAt = [...this.nudgedAt, step].filter((at) => step - at < NUDGE_STEPS);
    if (this.nudgedAt.length < MAX_NUDGES) return { kind: 'nudge', notices, advice: fresh.detector.advice };

    const tooMany = phrase('guard.manyNudges', { count: MAX_NUDGES, steps: NUDGE_STEPS });
    return { kind: 'stop', notices: [...notices, tooMany] };
  }
}

function noticeOf({ detector, calls, length }: Loop): Phrase {
  return phrase(detector.notice, { count: length, tool: calls[0]?.tool ?? '' });
}
