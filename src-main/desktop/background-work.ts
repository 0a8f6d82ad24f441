import { app, Menu, nativeImage, Tray } from 'electron';
import type { Engine } from '../../core/engine';
import icon from '../../resources/icons/icon.png?asset';
import type { Say } from '../../resources/translations';
import type { MainWindow } from './main-window';
import type { Remote } from './remote/remote';

const TRAY_ICON_SIZE = 32;

/**
 * Work goes on when the window is closed. A tray icon is then the way back, and the app leaves once the
 * last turn and the last background task have ended, unless it serves browsers.
 */
export function keepWorking(engine: Engine, main: MainWindow, remote: Remote, say: Say): void {
  let tray: Tray | null = null;

  const update = (): void => {
    // On macOS an app stays in the Dock without a window, and that is the way back.
    if (main.window || process.platform === 'darwin') {
      tray?.destroy();
      tray = null;
    } else if (engine.turns.count + engine.shells.taskCount === 0 && !remote.sharing.isListening) app.quit();
    else tray ??= createTray(main, say);
  };

  // A moment later, a queued message has begun its turn and the last one's notification has gone out.
  engine.turns.on('changed', () => setImmediate(update));
  engine.shells.on('changed', update);
  main.on('opened', update).on('closed', update);
}

function createTray(main: MainWindow, say: Say): Tray {
  const tray = new Tray(nativeImage.createFromPath(icon).resize({ width: TRAY_ICON_SIZE }));
  const items = [
    { label: say('menu.show'), click: () => main.show() },
    { label: say('menu.quit'), click: () => main.emit('quit') },
  ];

  tray.setToolTip(say('notify.working'));
  tray.setContextMenu(Menu.buildFromTemplate(items));
  return tray.on('click', () => main.show());
}
