import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { app, BrowserWindow, dialog, nativeTheme, screen, shell } from 'electron';
import type { Engine } from '../../core/engine';
import type { ServerMessage } from '../../core/mirror/protocol';
import type { MenuItem } from '../../core/view-models/palette';
import type { NativeWindow, Notice } from '../../core/view-models/native-window';
import icon from '../../resources/icons/icon.png?asset';
import type { Say } from '../../resources/translations';
import type { DesktopStore, WindowState } from './desktop-store';
import { openFile, openInEditor } from './open-files';
import { confinePage } from './page-security';
import { hostOf } from './remote/daemon-link';
import { carryToDaemon } from './remote/daemon-port';
import type { Remote } from './remote/remote';

export const UI_FOLDER = join(__dirname, '../renderer');

const CHANNEL = 'mirror';
const DEFAULT_SIZE = { width: 1280, height: 820 };
const CRASH_LOOP_MS = 10_000;
const MIN_SIZE = { minWidth: 720, minHeight: 520 };

/** The page's own backgrounds, so that the window does not flash before it paints. */
const BACKGROUNDS = { light: '#ffffff', dark: '#1b1b1d' };

/** Whose sessions the window shows: a daemon's, by its address, or with `null` this computer's. */
export type Machine = string | null;

/** The app's one window. The engine outlives it. `changed` fires when what the user can see has changed,
 * `moved` when it has gone to another machine, and `quit` when they have chosen Quit. */
export class MainWindow extends EventEmitter<{
  changed: [];
  closed: [];
  key: [];
  menu: [];
  moved: [];
  quit: [];
  opened: [BrowserWindow];
}> {
  window: BrowserWindow | null = null;
  machine: Machine;
  /** The page's actions. `menu` fires when it has listed them. */
  menuItems: MenuItem[] = [];

  /** `undefined` until the page has said what it shows. */
  private shownSession: string | null | undefined;
  private heldNotices: Notice[] = [];

  constructor(
    private readonly store: DesktopStore,
    private readonly engine: () => Promise<Engine>,
    private readonly remote: () => Promise<Remote>,
    private readonly say: Say,
  ) {
    super();
    this.setMaxListeners(0);

    const daemon = store.get('daemon');
    this.machine = daemon?.isShown ? daemon.address : null;
  }

  /** Whether a session is on screen now. */
  isShowing(sessionId: string, machine: Machine): boolean {
    return (
      this.machine === machine &&
      this.shownSession === sessionId &&
      this.window !== null &&
      this.window.isVisible() &&
      !this.window.isMinimized()
    );
  }

  /** Brings the window to the front, opening it if it was closed. A session to open is one of `machine`. */
  show(notice?: Notice, machine: Machine = null): void {
    if (notice?.type === 'open-session' && machine !== this.machine) this.moveTo(machine);
    if (notice) this.heldNotices.push(notice);
    if (!this.window) return this.open();

    if (this.window.isMinimized()) this.window.restore();
    this.window.show();
    this.deliverNotices();
  }

  /** The page starts afresh, so that nothing of one machine stands on the screen as the other's. */
  moveTo(machine: Machine): void {
    this.machine = machine;
    this.shownSession = undefined;
    this.heldNotices = [];
    if (this.window) this.load(this.window);
    this.emit('changed');
    this.emit('moved');

    const daemon = this.store.get('daemon');
    if (daemon) this.remember('daemon', { ...daemon, isShown: machine !== null });
  }

  private open(): void {
    const saved = this.store.get('window');
    const window = new BrowserWindow({
      ...(saved ? boundsOnScreen(saved) : DEFAULT_SIZE),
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
    this.window = window;
    if (saved?.isMaximized) window.maximize();

    confinePage(window.webContents);
    this.connect(window);
    this.watch(window);
    this.emit('opened', window);
    this.load(window);
  }

  private load(window: BrowserWindow): void {
    const { machine } = this;
    window.setTitle(machine ? this.say('remote.windowTitle', { host: hostOf(machine) }) : 'Cairn');

    const devServer = app.isPackaged ? undefined : process.env.ELECTRON_RENDERER_URL;
    const page = new URL(devServer ?? pathToFileURL(join(UI_FOLDER, 'index.html')));
    if (machine) page.searchParams.set('machine', machine);

    // It rejects when the window moves again before the page has loaded.
    window.loadURL(page.href).catch(() => {});
  }

  private connect(window: BrowserWindow): void {
    const contents = window.webContents;
    const native: Omit<NativeWindow, 'remote'> = {
      browseFolder: async () => {
        const { filePaths } = await dialog.showOpenDialog(window, {
          title: this.say('folder.choose'),
          properties: ['openDirectory', 'createDirectory'],
        });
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
      openFile: (path) => openFile(shell, path),
      openInEditor: async (path, line) => openInEditor(await this.engine(), path, line),
      setMenu: (items) => {
        this.menuItems = items;
        this.emit('menu');
      },
      showing: (sessionId) => {
        this.shownSession = sessionId;
        this.deliverNotices();
        this.emit('changed');
      },
    };
    const mirror = Promise.all([this.engine(), this.remote()]).then(([engine, remote]) =>
      engine.connect((message) => this.send(message, window), { ...native, remote }),
    );
    carryToDaemon(contents, async () => (this.machine ? (await this.remote()).daemon : undefined));

    // This listens to the window's own page only, and within it only to the top frame.
    contents.ipc.on(CHANNEL, (event, message: unknown) => {
      if (event.senderFrame === contents.mainFrame) void mirror.then((server) => server.receive(message));
    });
    window.once('closed', () => void mirror.then((server) => server.close()));
  }

  private watch(window: BrowserWindow): void {
    const changed = (): void => void this.emit('changed');
    window.on('show', changed).on('hide', changed).on('minimize', changed).on('restore', changed);

    // The page counts waiting sessions in its title for a browser's tab. Here notifications do that.
    window.on('page-title-updated', (event) => event.preventDefault());
    window.webContents.on('before-input-event', () => this.emit('key'));

    // A page that dies again at once would do so for ever. The menu can still reload it.
    let reloadedAt = 0;
    window.webContents.on('render-process-gone', (_, { reason }) => {
      if (reason === 'clean-exit' || Date.now() - reloadedAt < CRASH_LOOP_MS) return;
      reloadedAt = Date.now();
      window.reload();
    });

    window.on('close', () =>
      this.remember('window', { ...window.getNormalBounds(), isMaximized: window.isMaximized() }),
    );
    window.on('closed', () => {
      this.window = null;
      this.shownSession = undefined;
      this.emit('changed');
      this.emit('closed');
    });
  }

  private readonly remember: DesktopStore['set'] = (key, value) => {
    try {
      this.store.set(key, value);
    } catch {
      // A full disk must not keep the window from closing or moving. It then opens where it did before.
    }
  };

  private deliverNotices(): void {
    if (this.shownSession === undefined || !this.window) return;
    for (const notice of this.heldNotices.splice(0)) this.send({ type: 'notice', notice }, this.window);
  }

  private send(message: ServerMessage, window: BrowserWindow): void {
    if (!window.isDestroyed()) window.webContents.send(CHANNEL, message);
  }
}

/** A window that was last on a display that has since gone keeps its size, and is centred. */
function boundsOnScreen({ x, y, width, height }: WindowState): Partial<Electron.Rectangle> {
  const area = screen.getDisplayMatching({ x, y, width, height }).workArea;
  const isReachable =
    x < area.x + area.width && x + width > area.x && y >= area.y && y < area.y + area.height;

  return isReachable
    ? { x, y, width, height }
    : { width: Math.min(width, area.width), height: Math.min(height, area.height) };
}
