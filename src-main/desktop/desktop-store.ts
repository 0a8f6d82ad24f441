import { existsSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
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

/** Window state, appearance, remote control and encrypted keys. Only one desktop app runs on a home, so it keeps them in memory. */
export class DesktopStore {
  private readonly path: string;
  private readonly content: Content;

  constructor(home: string) {
    const path = (this.path = join(home, 'desktop.json'));
    this.content = contentSchema.parse(this.read());
    if (this.content.version > VERSION) throw new UserError('error.storeNewer', { path });
  }

  get<Key extends keyof Content>(key: Key): Content[Key] {
    return this.content[key];
  }

  set<Key extends keyof Content>(key: Key, value: Content[Key]): void {
    const text = JSON.stringify({ ...this.read(), version: VERSION, [key]: value }, null, '\t');
    try {
      writeFileSync(this.path, text, { mode: PRIVATE_FILE });
    } catch (error) {
      throw aboutFile(error, this.path);
    }
    this.content[key] = value;
  }

  /** All that the file holds, with the fields that this version does not know. */
  private read(): object {
    const { path } = this;
    try {
      return existsSync(path) ? { ...JSON.parse(new TextDecoder().decode(readFileSync(path))) } : {};
    } catch (error) {
      if (!(error instanceof SyntaxError)) throw aboutFile(error, path);

      // A window's size is not worth refusing to start for, and the copy keeps the keys.
      renameSync(path, `${path}.damaged`);
      return {};
    }
  }
}
