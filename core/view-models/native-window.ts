import type { FileOpener } from '../agent/feature';
import type { MenuItem } from './palette';
import type { RemoteControl } from './remote';
import type { UpdateControl } from './updates';

/** What a desktop window can do and a browser cannot. */
export interface NativeWindow extends FileOpener {
  browseFolder(): Promise<string | null>;
  chooseSavePath(name: string): Promise<string | null>;
  /** Tells the host which session is on screen, so that it knows whose approvals to raise. */
  showing(sessionId: string | null): void;
  /** Tells the host the files whose unsaved edits only the page holds, so that it asks before it ends the page. */
  holding(names: string[]): void;
  /** Opens a session of this window's machine in another window. */
  openWindow(sessionId: string): void;
  setMenu(items: MenuItem[]): void;
  remote: RemoteControl;
  updates: UpdateControl;
}

/** What a host asks of its window, for a menu item or a notification. */
export type Notice =
  | { type: 'action'; id: string }
  | { type: 'open-session'; id: string }
  | { type: 'open-automations'; id: 'schedules' | 'discovery' };
