import { renameSync } from 'node:fs';
import { join } from 'node:path';
import Store from 'electron-store';
import { z } from 'zod';
import { preferencesSchema } from '../../core/config/preferences';
import { sharingSchema } from '../../core/config/remote-control';
import { aboutFile, UserError } from '../../core/errors/user-error';
import { PRIVATE_FILE } from '../../core/files/private-modes';

const VERSION = 1;

const windowSchema = z.object({
  x: z.int(),
  y: z.int(),
  width: z.int(),
  height: z.int(),
  isMaximized: z.boolean(),
});

const contentSchema = z.object({
  version: z.number().catch(VERSION),
  window: windowSchema.optional().catch(undefined),
  preferences: preferencesSchema.catch(preferencesSchema.parse({})),
  checksForUpdates: z.boolean().catch(true),
  /** Where the dialog for choosing a folder opens. */
  browsedFolder: z.string().optional().catch(undefined),
  sharing: sharingSchema.optional().catch(undefined),
  /** The daemon that the app drives, and whether the window is on it. Its token is with the keys. */
  daemon: z
    .object({ address: z.url({ protocol: /^https?$/ }), isShown: z.boolean() })
    .nullable()
    .catch(null),
  /** Encrypted by the system's keyring, as base64. */
  keys: z.record(z.string(), z.string()).catch({}),
});
type Content = z.infer<typeof contentSchema>;

/** Window state, appearance, remote control and encrypted keys. Only one desktop app runs on a home, so it is read once. */
export class DesktopStore {
  private readonly store: Store;
  private readonly content: Content;

  constructor(home: string) {
    const path = join(home, 'desktop.json');
    const open = (): Store =>
      new Store({
        cwd: home,
        name: 'desktop',
        configFileMode: PRIVATE_FILE,
        accessPropertiesByDotNotation: false,
      });

    try {
      this.store = open();
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw aboutFile(error, path);

      // A window's size is not worth refusing to start for, and the copy keeps the keys.
      renameSync(path, `${path}.damaged`);
      this.store = open();
    }

    this.content = contentSchema.parse(this.store.store);
    if (this.content.version > VERSION) throw new UserError('error.storeNewer', { path });
  }

  get<Key extends keyof Content>(key: Key): Content[Key] {
    return this.content[key];
  }

  set<Key extends keyof Content>(key: Key, value: Content[Key]): void {
    try {
      this.store.set({ version: VERSION, [key]: value });
    } catch (error) {
      throw aboutFile(error, this.store.path);
    }
    this.content[key] = value;
  }
}
