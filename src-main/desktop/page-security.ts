import { shell, type WebContents } from 'electron';

export const OPENABLE = /^(https?|mailto):/i;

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

  // Chromium would fetch its dictionaries from Google.
  if (process.platform !== 'darwin') contents.session.setSpellCheckerLanguages([]);
}
