import { EventEmitter } from 'node:events';
import type { BrowserWindow } from 'electron';
import type { Engine } from '../../core/engine';
import type { Notice } from '../../core/view-models/native-window';
import type { MenuItem } from '../../core/view-models/palette';
import type { UpdateControl } from '../../core/view-models/updates';
import type { Say } from '../../resources/translations';
import { AppWindow, type Machine, type Opening } from './app-window';
import type { DesktopStore } from './desktop-store';
import type { Remote } from './remote/remote';

export interface WindowParts {
  store: DesktopStore;
  engine(): Promise<Engine>;
  remote(): Promise<Remote>;
  updates: UpdateControl;
  say: Say;
}

/**
 * The app's windows: the main one, and those that the user has opened on a session. The engine outlives them all.
 * `changed` fires when what the user can see has changed, `moved` when a window has gone to another machine, and `quit`
 * when the user has chosen Quit.
 */
export class Windows extends EventEmitter<{
  changed: [];
  closed: [];
  key: [];
  menu: [];
  moved: [];
  quit: [];
  opened: [BrowserWindow];
}> {
  /** The one that had the focus last comes first. */
  all: AppWindow[] = [];
  /** The actions of the page, which are the same in every window. `menu` fires when a page has listed them. */
  menuItems: MenuItem[] = [];

  constructor(private readonly parts: WindowParts) {
    super();
    this.setMaxListeners(0);
  }

  get front(): AppWindow | undefined {
    return this.all[0];
  }

  /** The windows that have a session on screen now. */
  showing(sessionId: string, machine: Machine): AppWindow[] {
    return this.all.filter((each) => each.isOnScreen && each.isOn(sessionId, machine));
  }

  /**
   * Brings a window to the front, and opens the main one if there is none. A session of `machine` is shown in the window
   * that has it already, or else in the main one. Any other notice is for the window that the user was in last.
   */
  show(notice?: Notice, machine: Machine = null): void {
    const window =
      notice?.type === 'open-session'
        ? (this.all.find((each) => each.isOn(notice.id, machine)) ?? this.all.find((each) => each.isMain))
        : this.front;
    (window ?? this.openMain()).show(notice, machine);
  }

  /** Opens a session of `from`'s machine in another window, unless an earlier one of these still has it. */
  openBeside(from: AppWindow, sessionId: string): void {
    const { machine } = from;
    const earlier = this.all.find((each) => each !== from && !each.isMain && each.isOn(sessionId, machine));

    if (earlier) earlier.show();
    else this.open({ machine, beside: { bounds: from.window.getNormalBounds(), sessionId } });
  }

  private openMain(): AppWindow {
    const daemon = this.parts.store.get('daemon');
    return this.open({ machine: daemon?.isShown ? daemon.address : null });
  }

  private open(opening: Opening): AppWindow {
    const opened = new AppWindow(this, this.parts, opening);
    const others = (): AppWindow[] => this.all.filter((each) => each !== opened);
    this.all = [opened, ...this.all];

    opened.window.on('focus', () => (this.all = [opened, ...others()]));
    opened.window.on('closed', () => {
      this.all = others();
      this.emit('changed');
      this.emit('closed');
    });

    this.emit('opened', opened.window);
    opened.load();
    return opened;
  }
}
