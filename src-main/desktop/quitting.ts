import { app, dialog, powerMonitor, type MessageBoxOptions } from 'electron';
import type { Engine } from '../../core/engine';
import { UserError } from '../../core/errors/user-error';
import type { Say } from '../../resources/translations';
import { refuseIfUnsaved } from './app-window';
import { runningWork } from './running-work';
import type { Windows } from './windows';

export interface Quitting {
  /** Throws if quitting now would stop work or lose an edit. */
  refuseIfBusy: () => Promise<void>;
  /** Closes the engine without a question, and leaves the quitting itself to `quit`. */
  closeThen(quit: () => void): void;
}

/**
 * Warns a user who quits with work running or planned. Then it holds the quit until every turn has ended in its log and
 * every child has gone. A signal or a shutdown is not asked about, as nobody may be there to answer.
 */
export function closeOnQuit(engine: Engine, windows: Windows, say: Say): Quitting {
  let state: 'open' | 'closing' | 'closed' = 'open';
  let isAsking = false;

  // On macOS the Dock's Quit comes straight to `before-quit`, and not through our menu.
  let mayQuit = process.platform !== 'darwin';
  if (!mayQuit) powerMonitor.on('shutdown', () => (mayQuit = true));

  const closeThen = (quit: () => void): void => {
    if (state !== 'open') return;

    state = 'closing';
    void engine.close().finally(() => {
      state = 'closed';
      // The user has been asked, or cannot be. No window may hold the quit up now.
      for (const window of windows.all) window.unsaved = [];
      setImmediate(quit);
    });
  };

  const confirm = async (): Promise<boolean> => {
    const lines = await runningWork(engine, say);
    const isWorking = lines.length > 0;
    const names = windows.all.flatMap(({ unsaved }) => unsaved).join(', ');
    if (names) lines.push(say('edit.wouldBeLost', { names }));
    if (await engine.hasPlans()) lines.push(say('automation.quitting'));
    if (lines.length === 0) return true;

    const idleTitle = names ? 'edit.loseTitle' : 'automation.quitTitle';
    const options: MessageBoxOptions = {
      type: 'warning',
      title: 'Cairn',
      message: say(isWorking ? 'quit.title' : idleTitle),
      detail: lines.join('\n'),
      buttons: [say('quit.stay'), say('quit.anyway')],
      defaultId: 0,
      cancelId: 0,
      noLink: true,
    };
    const { front } = windows;
    const shown = front ? dialog.showMessageBox(front.window, options) : dialog.showMessageBox(options);
    return (await shown).response === 1;
  };

  const askToQuit = async (): Promise<void> => {
    if (isAsking) return;

    isAsking = true;
    if (!(await confirm().finally(() => (isAsking = false)))) return;
    mayQuit = true;
    setImmediate(() => app.quit());
  };
  windows.on('quit', () => void askToQuit());

  // Without a listener Electron would quit with its last window, and end the work.
  app.on('window-all-closed', () => {});

  app.on('before-quit', (event) => {
    if (state === 'closed') return;
    event.preventDefault();
    if (state === 'closing') return;
    if (!mayQuit) return void askToQuit();

    closeThen(() => app.quit());
  });

  const refuseIfBusy = async (): Promise<void> => {
    if ((await runningWork(engine, say)).length > 0) throw new UserError('updates.busy');
    refuseIfUnsaved(windows.all);
  };
  return { refuseIfBusy, closeThen };
}
