import { setTimeout as delay } from 'node:timers/promises';
import { app } from 'electron';
import pLimit from 'p-limit';
import type { Engine } from '../../../core/engine';
import { ToolError } from '../../../core/tools/tool';
import type { Windows } from '../windows';

/** For the window to fade out and the focus to move on, and afterwards for the last input to arrive. */
const BEFORE_MS = 300;
const AFTER_MS = 100;

export type StepAside = <T>(stop: AbortSignal, work: (signal: AbortSignal) => Promise<T>) => Promise<T>;

/**
 * Hides Cairn while a tool sees or drives the screen, one at a time. No input can then reach an approval or
 * a setting, since dialogs wait for the window. And the keys go to the program that the user was in before.
 */
export function stepAside(windows: Windows, engine: () => Promise<Engine>): StepAside {
  const inTurn = pLimit(1);

  return (stop, work) =>
    inTurn(async () => {
      const { approvals } = await engine();
      if (approvals.count > 0)
        throw new ToolError(
          'Cairn is waiting for the user to answer another approval. Try again after that.',
        );

      const shown = windows.all.filter((each) => each.isOnScreen).map(({ window }) => window);
      const wasShown = shown.length > 0;
      const cameBack = new AbortController();
      const watch = (): void => {
        if (windows.all.some((each) => each.isOnScreen))
          cameBack.abort(
            new ToolError("Cairn's window came back, so this was stopped. Some of it may have happened."),
          );
      };

      for (const window of shown) window.hide();
      // On macOS an app keeps the keyboard even when it has no window.
      if (wasShown && process.platform === 'darwin') app.hide();
      windows.on('changed', watch).on('opened', watch);

      try {
        await delay(BEFORE_MS);
        const signal = AbortSignal.any([stop, cameBack.signal]);
        signal.throwIfAborted();
        return await work(signal);
      } finally {
        await delay(AFTER_MS);
        windows.off('changed', watch).off('opened', watch);
        if (wasShown && process.platform === 'darwin') app.show();
        // The one that was in front comes back last, and so is in front again.
        for (const window of shown.toReversed()) if (!window.isDestroyed()) window.showInactive();
      }
    });
}
