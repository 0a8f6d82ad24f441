import { app, BrowserWindow, session, type BrowserWindowConstructorOptions } from 'electron';

const UNSEEN: BrowserWindowConstructorOptions = {
  show: false,
  frame: false,
  width: 1280,
  height: 800,
  webPreferences: { offscreen: true, sandbox: true, disableDialogs: true, spellcheck: false },
};

/**
 * Makes this process a headless browser for the `browser` tool, where none is installed. It has no engine, and its profile is
 * a temporary one. The process that started it drives it over a pipe, and it quits when that closes.
 */
export async function hostPages(): Promise<void> {
  app.on('login', (event, _contents, _request, { isProxy }, answer) => {
    event.preventDefault();
    const [username, password] = isProxy ? (process.env.CAIRN_PROXY_PASS?.split(':') ?? []) : [];
    answer(username, password);
  });

  // Electron's defaults grant every permission, and pick a certificate or a device without asking.
  app.on('select-client-certificate', (event, _contents, _url, _list, pick) => {
    event.preventDefault();
    pick();
  });
  app.on('web-contents-created', (_, contents) => {
    contents.setAudioMuted(true);
    contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');
    contents.setWindowOpenHandler(() => ({ action: 'allow', overrideBrowserWindowOptions: UNSEEN }));
    contents.on('will-prevent-unload', (event) => event.preventDefault());
    contents.on('select-bluetooth-device', (event, _devices, pick) => {
      event.preventDefault();
      pick('');
    });
  });
  app.dock?.hide();
  await app.whenReady();

  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, _permission, grant) => grant(false));
  defaultSession.setPermissionCheckHandler(() => false);
  defaultSession.on('will-download', (event) => event.preventDefault());
  if (process.platform !== 'darwin') defaultSession.setSpellCheckerLanguages([]);

  await new BrowserWindow(UNSEEN).loadURL('about:blank');
}
