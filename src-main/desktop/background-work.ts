import { app, Menu, nativeImage, Notification, Tray } from 'electron';
import type { Engine } from '../../core/engine';
import icon from '../../resources/icons/icon.png?asset';
import type { Say, StringKey } from '../../resources/translations';
import type { MainWindow } from './main-window';

const TRAY_ICON_SIZE = 32;

/**
 * Work goes on when the window is closed. A tray icon is then the way back, a session that nobody is
 * looking at says when it needs an answer, and the app leaves once the last turn and the last
 * background task have ended.
 */
export function keepWorking(engine: Engine, main: MainWindow, say: Say): void {
  let tray: Tray | null = null;

  // A notification that is garbage collected no longer reports its click.
  const notifications = new Map<string, Notification>();

  const notify = (id: string, title: string, body: string): void => {
    if (!Notification.isSupported()) return;

    const notification = new Notification({ title, body, icon });
    notification.on('click', () => main.show({ type: 'open-session', id }));
    // Several subagents can ask at once, and a session has one notification.
    notifications.get(id)?.close();
    notification.show();
    notifications.set(id, notification);
  };

  const update = (): void => {
    // On macOS an app stays in the Dock without a window, and that is the way back.
    if (main.window || process.platform === 'darwin') {
      tray?.destroy();
      tray = null;
    } else if (engine.turns.count + engine.shells.taskCount === 0) app.quit();
    else tray ??= createTray(main, say);
  };

  const isWatched = (id: string): boolean => main.isShowing(id) && Boolean(main.window?.isFocused());

  engine.questions.on('changed', (id) => {
    const [question] = engine.questions.pending(id);

    if (!question) notifications.get(id)?.close();
    else if (!isWatched(id)) notify(id, question.sessionTitle, say('question.waiting'));
  });

  engine.approvals.on('changed', (id) => {
    const [pending] = engine.approvals.pending(id);

    if (!pending) notifications.get(id)?.close();
    else if (!isWatched(id) && !pending.isDeferred)
      notify(id, pending.request.sessionTitle, say('notify.waiting'));
  });

  // With no window, a notification is the only sign of how the work ended.
  const reportEnd = async (id: string): Promise<void> => {
    const { state, lastEnd } = await engine.sessions.get(id);
    if (state.parent) return;

    const message = lastEnd?.problem?.message;
    notify(id, state.title, message ? say(message.key as StringKey, message.values) : say('notify.finished'));
  };

  engine.turns.on('changed', (id) => {
    if (main.window || engine.turns.isRunning(id)) update();
    else reportEnd(id).then(update, update);
  });
  engine.shells.on('changed', update);
  main.on('opened', update).on('closed', update);
}

function createTray(main: MainWindow, say: Say): Tray {
  const tray = new Tray(nativeImage.createFromPath(icon).resize({ width: TRAY_ICON_SIZE }));
  const items = [
    { label: say('menu.show'), click: () => main.show() },
    { label: say('menu.quit'), click: () => app.quit() },
  ];

  tray.setToolTip(say('notify.working'));
  tray.setContextMenu(Menu.buildFromTemplate(items));
  return tray.on('click', () => main.show());
}
