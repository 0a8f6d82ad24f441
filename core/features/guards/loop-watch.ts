import { phrase, type Phrase } from '../../../resources/translations';
import { DETECTORS, WINDOW, type Detector } from './detectors';
import type { PastCall } from './past-call';

/** So many nudges within so many steps are a stop. */
const MAX_NUDGES = 3;
const NUDGE_STEPS = 10;

export type Alarm = { notices: Phrase[] } & ({ kind: 'nudge'; advice: string } | { kind: 'stop' });

interface Loop {
  detector: Detector;
  calls: PastCall[];
}

/** Turns what the detectors find into one nudge for each loop, and a stop if that is not heeded. */
export class LoopWatch {
  private window: PastCall[] = [];
  /** Found since the last verdict. */
  private loops: Loop[] = [];
  /** The calls of the loops that the model has been told of. */
  private readonly warned = new WeakSet<PastCall>();
  private nudgedAt: number[] = [];

  add(call: PastCall): void {
    this.window = [...this.window, call].slice(-WINDOW);

    for (const detector of DETECTORS) {
      const calls = detector.find(this.window, call);
      if (calls.length >= detector.nudgeAt) this.loops.push({ detector, calls });
    }
  }

  /** Judges the calls of one step together, so that a batch is never stopped without a warning. */
  verdict(step: number): Alarm | undefined {
    const loops = this.loops.splice(0);
    const isKnown = ({ calls }: Loop): boolean => calls.some((call) => this.warned.has(call));

    const unheeded = loops.findLast((loop) => isKnown(loop) && loop.calls.length >= loop.detector.stopAt);
    if (unheeded) return { kind: 'stop', notices: [noticeOf(unheeded)] };

    const fresh = loops.find((loop) => !isKnown(loop));
    for (const call of loops.flatMap(({ calls }) => calls)) this.warned.add(call);
    if (!fresh) return undefined;

    const notices = [noticeOf(fresh)];
    this.nudgedAt = [...this.nudgedAt, step].filter((at) => step - at < NUDGE_STEPS);
    if (this.nudgedAt.length < MAX_NUDGES) return { kind: 'nudge', notices, advice: fresh.detector.advice };

    const tooMany = phrase('guard.manyNudges', { count: MAX_NUDGES, steps: NUDGE_STEPS });
    return { kind: 'stop', notices: [...notices, tooMany] };
  }
}

function noticeOf({ detector, calls }: Loop): Phrase {
  return phrase(detector.notice, { count: calls.length, tool: calls[0]?.tool ?? '' });
}
