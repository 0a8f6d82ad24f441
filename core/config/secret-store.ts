import { join } from 'node:path';
import { z } from 'zod';
import { JsonStore } from '../files/json-store';

export interface SecretStore {
  /** `file` means that only file permissions protect new keys. Settings tells the user. */
  protection(): 'keyring' | 'file';
  get(id: string): Promise<string | undefined>;
  /** `undefined` removes the key. */
  set(id: string, secret: string | undefined): Promise<void>;
}

export function keyFilePath(home: string): string {
  return join(home, 'keys.json');
}

/** Keys in a file that only its owner can read: for the command line, and desktops with no keyring. */
export function fileSecretStore(home: string): SecretStore {
  const store = new JsonStore(
    keyFilePath(home),
    z.object({ keys: z.record(z.string(), z.string()).default({}) }),
  );

  return {
    protection: () => 'file',
    get: async (id) => (await store.read()).keys[id] || undefined,
    set: (id, secret) =>
      store.update(({ keys }) => {
        if (secret === undefined) delete keys[id];
        else keys[id] = secret;
      }),
  };
}
