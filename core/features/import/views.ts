import { EventEmitter } from 'node:events';
import { z } from 'zod';
import { problemOf, UserError, type Problem } from '../../errors/user-error';
import { command, type View } from '../../mirror/protocol';
import { OTHER_AGENTS } from '../../session/event-parts';
import { liveView, onChange } from '../../session/live-view';
import { emptyTally, runImport, type Tally, type Wanted } from './run-import';
import { survey, type ImportServices, type Survey } from './survey';

export interface ImportProgress {
  isRunning: boolean;
  /** Of the running import, or of the latest. */
  tally: Tally | null;
  /** Why it ended early. */
  problem: Problem | null;
}

/** The import that windows start. It goes on when the page that started it is closed. */
export class BackgroundImport extends EventEmitter<{ changed: []; ended: [] }> {
  progress: ImportProgress = { isRunning: false, tally: null, problem: null };

  private stop = new AbortController();
  private ended: Promise<unknown> = Promise.resolve();

  constructor(readonly services: ImportServices) {
    super();
    this.setMaxListeners(0);
  }

  start(wanted: Wanted): void {
    if (this.progress.isRunning) throw new UserError('import.busy');

    this.stop = new AbortController();
    this.update({ isRunning: true, tally: emptyTally(), problem: null });
    this.ended = runImport(this.services, wanted, this.stop.signal, (tally) =>
      this.update({ tally: structuredClone(tally) }),
    )
      .then(
        (tally) => this.update({ isRunning: false, tally }),
        (error: unknown) => this.update({ isRunning: false, problem: problemOf(error) }),
      )
      .then(() => this.emit('ended'));
  }

  async cancel(): Promise<void> {
    this.stop.abort();
    await this.ended;
  }

  private update(changes: Partial<ImportProgress>): void {
    this.progress = { ...this.progress, ...changes };
    this.emit('changed');
  }
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function importSurface(running: BackgroundImport) {
  const { services } = running;

  const views = {
    /** The key is the folder's path, or empty for no folder. */
    importSurvey: (key: string): Promise<View<Survey>> =>
      liveView(
        () => survey(services, key || null),
        (refresh) => {
          running.on('ended', refresh);
          return () => running.off('ended', refresh);
        },
      ),
    importProgress: (): Promise<View<ImportProgress>> =>
      liveView(
        () => running.progress,
        (refresh) => onChange([running], refresh),
      ),
  };

  const commands = {
    'import.start': command(
      z.object({
        agents: z.array(z.enum(OTHER_AGENTS)).max(OTHER_AGENTS.length),
        providers: z.array(z.string()).default([]),
      }),
      async (wanted) => running.start(wanted),
    ),
    'import.cancel': command(z.object({}), () => running.cancel()),
  };
  return { views, commands };
}
