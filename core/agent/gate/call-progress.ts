import { hideKeys } from '../../model/providers';
import type { Progress } from '../../session/events';
import type { ToolContext } from '../../tools/tool';
import { clip } from '../../workspace/bounded-text';
import type { Turn } from '../turn';

/** A tool may report thousands of times a second, and each report that is kept is a line of the log. */
const INTERVAL_MS = 1000;

const MAX_MESSAGE = 200;

/** Past this many, a call's milestones are thinned out as its other reports are. */
const MAX_PROMPT_MILESTONES = 500;

/** Logs how far a call has got: the first report and each milestone at once, and else the latest at each interval. */
export function progressLog(
  { session, keys }: Turn,
  ids: ToolContext['ids'],
): { report: ToolContext['progress']; stop: () => void } {
  let waiting: Progress | undefined;
  let timer: NodeJS.Timeout | undefined;
  let isOver = false;
  let milestones = 0;

  const flush = (): void => {
    clearTimeout(timer);
    timer = undefined;
    if (!waiting || isOver) return;

    const { message, ...amounts } = waiting;
    const progress = { ...amounts, message: message && clip(hideKeys(message, keys), MAX_MESSAGE) };
    waiting = undefined;
    timer = setTimeout(flush, INTERVAL_MS);

    try {
      session.log.append({ type: 'call.progressed', ...ids, progress, ignorable: true });
    } catch {
      // If the log cannot be written, logging the call's result will report that.
    }
  };

  return {
    report(progress) {
      waiting = progress;
      if (!timer || (progress.isMilestone && ++milestones <= MAX_PROMPT_MILESTONES)) flush();
    },
    stop() {
      isOver = true;
      clearTimeout(timer);
    },
  };
}
