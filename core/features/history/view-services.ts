import type { EventEmitter } from 'node:events';
import type { LoadedConfig } from '../../config/layers';
import type { SessionStore } from '../../session/session-store';
import type { RewindServices } from './restore/rewind';

/** What file history's views and commands use of the engine. */
export interface ViewServices extends RewindServices {
  home: string;
  sessions: SessionStore;
  settings: EventEmitter<{ changed: [] }>;
  loadConfig: (folder: string | null) => Promise<LoadedConfig>;
}
