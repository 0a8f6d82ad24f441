import { app, Notification, type BrowserWindow } from 'electron';
import icon from '../../resources/icons/icon.png?asset';

interface Message {
  title: string;
  body: string;
  /** Whether work has stopped until the user comes. */
  isUrgent: boolean;
  /** The window whose button in the taskbar is lit if need be. */
  window: BrowserWindow | undefined;
  onClick: () => void;
}

/** Keep it for as long as it may be clicked: a notification that is garbage collected no longer reports that. */
export interface ShownNotification {
  /** Settles once the system has shown or refused it, which some systems never say. */
  wasShown: Promise<boolean>;
  close(): void;
}

/**
 * macOS refuses the notifications of an unsigned app, and any system may have them turned off. The app's icon in the
 * Dock or the taskbar then calls the user instead.
 */
export function showNotification({ title, body, isUrgent, window, onClick }: Message): ShownNotification {
  const notification = Notification.isSupported() ? new Notification({ title, body, icon }) : undefined;
  let bounce: number | undefined;
  let isClosed = false;

  const callWithIcon = (): void => {
    if (isClosed) return;
    if (app.dock) bounce = app.dock.bounce(isUrgent ? 'critical' : 'informational');
    else if (window && !window.isDestroyed()) window.flashFrame(true);
  };

  const wasShown = new Promise<boolean>((resolve) => {
    const fail = (): void => {
      callWithIcon();
      resolve(false);
    };
    if (!notification) return fail();

    notification.on('click', onClick);
    notification.on('show', () => resolve(true));
    notification.on('failed', fail);
    notification.show();
  });

  return {
    wasShown,
    close() {
      isClosed = true;
      notification?.close();
      if (bounce !== undefined) app.dock?.cancelBounce(bounce);
    },
  };
}
