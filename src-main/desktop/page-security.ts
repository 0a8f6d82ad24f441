import { shell, type WebContents } from 'electron';

export const OPENABLE = /^(https?|mailto):/i;

/** The address comes from a server, and any other scheme would start a program. */
export async function openInBrowser(url: string): Promise<void> {
  if (!/^https?:\/\//i.test(url)) throw new Error('Only http and https addresses are opened');
  await shell.openExternal(url);
}

/** The page shows untrusted text, so it may not leave, open windows or ask for devices. */
export function confinePage(contents: WebContents): void {
  contents.on('will-navigate', (event) => {
    if (event.url !== contents.getURL()) event.preventDefault();
  });

  contents.setWindowOpenHandler(({ url }) => {
    if (OPENABLE.test(url)) void shell.openExternal(url);
    return { action: 'deny' };
  });

  contents.session.setPermissionRequestHandler((_, permission, grant) =>
    grant(permission === 'clipboard-sanitized-write'),
  );

  // A previewed page's headers turn WebRTC off. This covers its UDP where Chromium is too old for that.
  contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');

  // Chromium would fetch its dictionaries from Google.
  if (process.platform !== 'darwin') contents.session.setSpellCheckerLanguages([]);
}
