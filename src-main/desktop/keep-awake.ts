import { powerSaveBlocker } from 'electron';
import type { Engine } from '../../core/engine';

/** Keeps the computer from idle sleep while a turn is working. One that waits for the user can wait asleep. */
export function keepAwake({ turns, approvals, questions }: Engine): void {
  let blocker: number | undefined;

  const update = (): void => {
    if (turns.workerCount > approvals.count + questions.count)
      blocker ??= powerSaveBlocker.start('prevent-app-suspension');
    else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  };

  turns.on('changed', update);
  approvals.on('changed', update);
  questions.on('changed', update);
}
