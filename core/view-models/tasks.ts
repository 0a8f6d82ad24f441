import type { View } from '../mirror/protocol';
import type { JobStatus } from '../tools/shell/job';
import { clip } from '../workspace/bounded-text';
import { liveView, onChange } from '../session/live-view';
import type { Services } from '../agent/services';

/** Often enough to look live, however fast a command prints. */
const OUTPUT_INTERVAL_MS = 100;

const MAX_COMMAND = 300;

export interface TaskRow {
  id: string;
  command: string;
  status: JobStatus;
  /** Set for one that has failed by itself. */
  exitCode: number | null;
}

/** A session's background tasks, newest first. The key is its id. */
export function tasksView({ shells }: Services, sessionId: string): Promise<View<{ tasks: TaskRow[] }>> {
  const read = (): { tasks: TaskRow[] } => ({
    tasks: shells
      .tasks(sessionId)
      .toReversed()
      .map(({ identity, status, end }) => ({
        id: identity.id,
        command: clip(identity.line, MAX_COMMAND),
        status,
        exitCode: status === 'error' ? end?.code || null : null,
      })),
  });

  return liveView(read, (refresh) =>
    onChange([shells], (changed) => {
      if (changed === sessionId) refresh();
    }),
  );
}

/** The end of what a command is printing. The key is `SESSION/TASK` or `SESSION/STEP/CALL`. */
export function outputView({ shells }: Services, key: string): Promise<View<{ text: string }>> {
  const [sessionId = '', ...name] = key.split('/');
  let text = '';

  // A command is forgotten just before its result is logged, and its card must not go blank in between.
  const read = (): { text: string } => {
    text = shells.find(sessionId, name.join('/'))?.output.tail ?? text;
    return { text };
  };

  return liveView(read, (refresh) => {
    let timer: NodeJS.Timeout | undefined;

    const onPrinted = (printer: string): void => {
      if (printer !== sessionId) return;
      timer ??= setTimeout(() => {
        timer = undefined;
        refresh();
      }, OUTPUT_INTERVAL_MS);
    };

    shells.on('printed', onPrinted);
    return () => {
      clearTimeout(timer);
      shells.off('printed', onPrinted);
    };
  });
}
