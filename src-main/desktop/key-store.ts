import type { SafeStorage } from 'electron';
import type { SecretStore } from '../../core/config/secret-store';
import type { DesktopStore } from './desktop-store';

export type Keyring = Pick<SafeStorage, 'isEncryptionAvailable' | 'encryptString' | 'decryptString'> &
  Partial<Pick<SafeStorage, 'getSelectedStorageBackend'>>;

/** Encrypts keys with the system's keyring. Where there is none, and for `cairn login`'s keys, it uses `file`. */
export function keyStore(
  keyring: Keyring,
  store: Pick<DesktopStore, 'get' | 'set'>,
  file: SecretStore,
): SecretStore {
  // With no keyring on Linux, Electron "encrypts" with a password that everyone knows.
  const hasKeyring = (): boolean =>
    keyring.isEncryptionAvailable() && keyring.getSelectedStorageBackend?.() !== 'basic_text';

  const decrypt = (id: string): string | undefined => {
    const encrypted = store.get('keys')[id];
    try {
      return encrypted ? keyring.decryptString(Buffer.from(encrypted, 'base64')) : undefined;
    } catch {
      // The keyring is locked or was replaced. Settings shows "No key", and the stored one is kept.
      return undefined;
    }
  };

  return {
    protection: () => (hasKeyring() ? 'keyring' : 'file'),

    // Saving here removes the file's copy, so one that is there came later, from `cairn login`.
    get: async (id) => (await file.get(id)) ?? decrypt(id),

    async set(id, secret) {
      const { [id]: _replaced, ...others } = store.get('keys');
      const encrypted =
        secret !== undefined && hasKeyring() && keyring.encryptString(secret).toString('base64');

      store.set('keys', encrypted ? { ...others, [id]: encrypted } : others);
      if (!encrypted) await file.set(id, secret);
      else if (await file.get(id)) await file.set(id, undefined);
    },
  };
}
