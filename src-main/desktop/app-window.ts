import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { app, BrowserWindow, dialog, nativeTheme, screen, shell, type Rectangle } from 'electron';
import { UserError } from '../../core/errors/user-error';
import type { ServerMessage } from '../../core/mirror/protocol';
import type { NativeWindow, Notice } from '../../core/view-models/native-window';
import icon from '../../resources/icons/icon.png?asset';
import type { DesktopStore } from './desktop-store';
import { confinePage } from './page-security';
import { hostOf } from './remote/daemon-link';
import { carryToDaemon } from './remote/daemon-port';
import type { WindowParts, Windows } from './windows';

export const UI_FOLDER = join(__dirname, '../renderer');

const CHANNEL = 'mirror';
const DEFAULT_SIZE = { width: 1280, height: 820 };
const CRASH_LOOP_MS = 10_000;
const MIN_SIZE = { minWidth: 720, minHeight: 520 };

/** A new window must not hide the one that it came from exactly. */
const SHIFT = 32;

/** The page's own backgrounds, so that the window does not flash before it paints. */
const BACKGROUNDS = { light: '#ffffff', dark: '#1b1b1d' };

/** Whose sessions the window shows: a daemon's, by its address, or with `null` this computer's. */
export type Machine = string | null;

export interface Opening {
  machine: Machine;
  /** For any window but the main one: the place of the window that it was opened from, and its first session. */
  beside?: { bounds: Rectangle; sessionId: string };
}

/** One window, with a page and a mirror of its own. Only the main one decides what the next start restores. */
export class AppWindow {
  readonly window: BrowserWindow;
  readonly isMain: boolean;
  machine: Machine;
  /** The files whose unsaved edits would end with the page. */
  unsaved: string[] = [];

  private firstSession: string;
  /** `undefined` until the page has said what it shows. */
  private shownSession: string | null | undefined;
  private heldNotices: Notice[] = [];

  constructor(
    private readonly windows: Windows,
    private readonly parts: WindowParts,
    { machine, beside }: Opening,
  ) {
    this.machine = machine;
    this.isMain = !beside;
    this.firstSession = beside?.sessionId ?? '';

    const saved = beside ? undefined : parts.store.get('window');
    const bounds = beside ? shifted(beside.bounds) : saved;
    this.window = new BrowserWindow({
      ...(bounds ? boundsOnScreen(bounds) : DEFAULT_SIZE),
      ...MIN_SIZE,
      title: 'Cairn',
      icon,
      backgroundColor: BACKGROUNDS[nativeTheme.shouldUseDarkColors ? 'dark' : 'light'],
      webPreferences: {
        preload: join(__dirname, '../preload/index.cjs'),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
      },
    });
    if (saved?.isMaximized) this.window.maximize();

    confinePage(this.window.webContents);
    this.connect();
    this.watch();
  }

  get isOnScreen(): boolean {
    const { window } = this;
    return !window.isDestroyed() && window.isVisible() && !window.isMinimized();
  }

  /** Whether its page has this session open, on screen or not. */
  isOn(sessionId: string, machine: Machine): boolean {
    return this.machine === machine && this.shownSession === sessionId;
  }

  /** Brings it to the front. A session to open is one of `machine`. */
  show(notice?: Notice, machine: Machine = null): void {
    if (this.window.isMinimized()) this.window.restore();
    this.window.show();

    if (notice?.type === 'open-session' && machine !== this.machine)
      return this.unlessEditsStay(() => {
        this.moveTo(machine);
        this.heldNotices.push(notice);
      });
    if (notice) this.heldNotices.push(notice);
    this.deliverNotices();
  }

  /** The page starts afresh, so that nothing of one machine stands on the screen as the other's. */
  moveTo(machine: Machine): void {
    // It can be closed while a daemon is being tried.
    if (this.window.isDestroyed()) return;

    this.machine = machine;
    this.firstSession = '';
    this.shownSession = undefined;
    this.heldNotices = [];
    this.load();
    this.windows.emit('changed');
    this.windows.emit('moved');

    const daemon = this.parts.store.get('daemon');
    if (daemon) this.remember('daemon', { ...daemon, isShown: machine !== null });
  }

  /** Runs what ends the page, but asks first if that would lose an edit. */
  unlessEditsStay(endPage: () => void): void {
    if (this.unsaved.length === 0) return endPage();

    const { say } = this.parts;
    void dialog
      .showMessageBox(this.window, {
        type: 'warning',
        title: 'Cairn',
        message: say('edit.loseTitle'),
        detail: say('edit.wouldBeLost', { names: this.unsaved.join(', ') }),
        buttons: [say('quit.stay'), say('edit.discard')],
        defaultId: 0,
        cancelId: 0,
        noLink: true,
      })
      .then(({ response }) => {
        if (response !== 1 || this.window.isDestroyed()) return;
        this.unsaved = [];
        endPage();
      });
  }

  load(): void {
    const { machine, window } = this;
    window.setTitle(machine ? this.parts.say('remote.windowTitle', { host: hostOf(machine) }) : 'Cairn');

    const devServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL;
    const page = new URL(devServer ?? pathToFileURL(join(UI_FOLDER, 'index.html')));
    if (machine) page.searchParams.set('machine', machine);
    if (!this.isMain) page.searchParams.set('session', this.firstSession);

    // It rejects when the window moves again before the page has loaded.
    window.loadURL(page.href).catch(() => {});
  }

  private connect(): void {
    const { window, windows, parts } = this;
    const contents = window.webContents;
    const native: Omit<NativeWindow, 'remote'> = {
      browseFolder: async () => {
        // With no path, Electron opens every dialog in Downloads, and not where the user last was.
        const last = parts.store.get('browsedFolder');
        const { filePaths } = await dialog.showOpenDialog(window, {
          title: parts.say('folder.choose'),
          defaultPath: last && existsSync(last) ? last : app.getPath('home'),
          properties: ['openDirectory', 'createDirectory'],
        });
        if (filePaths[0]) this.remember('browsedFolder', dirname(filePaths[0]));
        return filePaths[0] ?? null;
      },
      chooseSavePath: async (name) => {
        const defaultPath = join(app.getPath('downloads'), name);
        const { canceled, filePath } = await dialog.showSaveDialog(window, {
          defaultPath,
          properties: ['createDirectory', 'showOverwriteConfirmation'],
        });
        return canceled ? null : filePath;
      },
      updates: parts.updates,
      openFile: async (path) => (await import('./open-files')).openFile(shell, path),
      openInEditor: async (path, line) =>
        (await import('./open-files')).openInEditor(await parts.engine(), path, line),
      openWindow: (sessionId) => windows.openBeside(this, sessionId),
      setMenu: (items) => {
        windows.menuItems = items;
        windows.emit('menu');
      },
      holding: (names) => (this.unsaved = names),
      showing: (sessionId) => {
        this.shownSession = sessionId;
        this.deliverNotices();
        windows.emit('changed');
      },
    };
    const mirror = Promise.all([parts.engine(), parts.remote()]).then(([engine, remote]) =>
      engine.connect((message) => this.send(message), { ...native, remote: remote.controlFor(this) }),
    );
    carryToDaemon(contents, async () => (this.machine ? (await parts.remote()).daemon : undefined));

    // This listens to the window's own page only, and within it only to the top frame.
    contents.ipc.on(CHANNEL, (event, message: unknown) => {
      if (event.senderFrame === contents.mainFrame) void mirror.then((server) => server.receive(message));
    });
    window.once('closed', () => void mirror.then((server) => server.close()));
  }

  private watch(): void {
    const { window, windows } = this;
    const changed = (): void => void windows.emit('changed');
    window.on('show', changed).on('hide', changed).on('minimize', changed).on('restore', changed);

    // The page counts waiting sessions in its title for a browser's tab. Here notifications do that.
    // Only a further window takes the page's title, which names its session.
    window.on('page-title-updated', (event) => {
      if (this.isMain || this.machine) event.preventDefault();
    });
    window.webContents.on('before-input-event', () => windows.emit('key'));

    // A page that dies again at once would do so for ever. The menu can still reload it.
    let reloadedAt = 0;
    window.webContents.on('render-process-gone', (_, { reason }) => {
      if (reason === 'clean-exit' || Date.now() - reloadedAt < CRASH_LOOP_MS) return;
      reloadedAt = Date.now();
      window.reload();
    });

    window.webContents.on('did-navigate', () => (this.unsaved = []));
    window.on('close', (event) => {
      this.remember('window', { ...window.getNormalBounds(), isMaximized: window.isMaximized() });
      if (this.unsaved.length === 0) return;

      event.preventDefault();
      this.unlessEditsStay(() => window.close());
    });
  }

  private readonly remember: DesktopStore['set'] = (key, value) => {
    try {
      if (this.isMain) this.parts.store.set(key, value);
    } catch {
      // A full disk must not keep the window from closing or moving. It then opens where it did before.
    }
  };

  private deliverNotices(): void {
    if (this.shownSession === undefined) return;
    for (const notice of this.heldNotices.splice(0)) this.send({ type: 'notice', notice });
  }

  private send(message: ServerMessage): void {
    if (!this.window.isDestroyed()) this.window.webContents.send(CHANNEL, message);
  }
}

/** For a step that ends these windows' pages only later, when it could no longer be called off. */
export function refuseIfUnsaved(windows: AppWindow[]): void {
  const names = windows.flatMap(({ unsaved }) => unsaved).join(', ');
  if (names) throw new UserError('edit.saveFirst', { names });
}

function shifted(bounds: Rectangle): Rectangle {
  return { ...bounds, x: bounds.x + SHIFT, y: bounds.y + SHIFT };
}

/** A window that was last on a display that has since gone keeps its size, and is centred. */
function boundsOnScreen({ x, y, width, height }: Rectangle): Partial<Rectangle> {
  const area = screen.getDisplayMatching({ x, y, width, height }).workArea;
  const isReachable =
    x < area.x + area.width && x + width > area.x && y >= area.y && y < area.y + area.height;

  return isReachable
    ? { x, y, width, height }
    : { width: Math.min(width, area.width), height: Math.min(height, area.height) };
}
