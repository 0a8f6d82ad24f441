import { app, Menu, nativeImage, powerMonitor, Tray } from 'electron';
import type { Engine } from '../../core/engine';
import icon from '../../resources/icons/icon.png?asset';
import type { Say } from '../../resources/translations';
import { runningWork } from './running-work';
import type { Windows } from './windows';
import type { Remote } from './remote/remote';

const TRAY_ICON_SIZE = 32;

/**
 * Work goes on when the last window is closed. A tray icon is then the way back, and the app leaves once the
 * last turn, background task, import and program in a terminal have ended, unless an automation is due to run or it serves browsers.
 */
export function keepWorking(engine: Engine, windows: Windows, remote: Remote, say: Say): void {
  let tray: Tray | null = null;
  let latest = 0;

  const look = async (): Promise<void> => {
    const mine = ++latest;
    // On macOS an app stays in the Dock without a window, and that is the way back.
    if (windows.front || process.platform === 'darwin') {
      tray?.destroy();
      tray = null;
      return;
    }

    const hasPlans = await engine.hasPlans();
    const isWorking = (await runningWork(engine, say, update)).length > 0;
    if (mine !== latest) return;

    if (!isWorking && !hasPlans && !remote.sharing.isListening) return app.quit();

    tray ??= new Tray(nativeImage.createFromPath(icon).resize({ width: TRAY_ICON_SIZE })).on('click', () =>
      windows.show(),
    );
    const idleReason = hasPlans ? 'automation.staying' : 'remote.staying';
    describe(tray, say(isWorking ? 'notify.working' : idleReason), windows, say);
  };
  const update = (): void => void look();

  // A moment later, a queued message has begun its turn and the last one's notification has gone out.
  engine.turns.on('changed', () => setImmediate(update));
  engine.shells.on('changed', update);
  engine.terminals.events.on('changed', update);
  engine.planEvents.on('changed', update);
  remote.on('changed', update);
  powerMonitor.on('resume', () => engine.wake());
  windows.on('opened', update).on('closed', update);
}

/** The reason is in the menu too, since many Linux desktops show no tooltip. */
function describe(tray: Tray, reason: string, windows: Windows, say: Say): void {
  const items = [
    { label: reason, enabled: false },
    { label: say('menu.show'), click: () => windows.show() },
    { label: say('menu.quit'), click: () => windows.emit('quit') },
  ];

  tray.setToolTip(reason);
  tray.setContextMenu(Menu.buildFromTemplate(items));
}
