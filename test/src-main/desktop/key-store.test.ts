import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { fileSecretStore } from '../../../core/config/secret-store';
import { keyStore } from '../../../src-main/desktop/key-store';
import { makeScratch } from '../../support/scratch';

/** The system's keyring is an outside service. This one seals a text by reversing its bytes. */
function setUp(keyring = {}) {
  const { home, remove } = makeScratch();
  onTestFinished(remove);

  const content = { keys: {} };
  const store = { get: (key) => content[key], set: (key, value) => (content[key] = value) };
  const reversing = {
    isEncryptionAvailable: () => true,
    encryptString: (text) => Buffer.from(text).reverse(),
    decryptString: (bytes) => Buffer.from(bytes).reverse().toString(),
  };
  const file = fileSecretStore(home);
  return {
    keys: keyStore({ ...reversing, ...keyring }, store, file),
    content,
    file,
    keyFile: join(home, 'keys.json'),
  };
}

test('with a keyring, only the sealed key is stored', async () => {
  const { keys, content, keyFile } = setUp();
  await keys.set('a', 'sk-secret');

  expect(keys.protection()).toBe('keyring');
  expect(await keys.get('a')).toBe('sk-secret');
  expect(content.keys).toEqual({ a: Buffer.from('terces-ks').toString('base64') });
  expect(existsSync(keyFile)).toBe(false);
});

test.each([
  ['no keyring', { isEncryptionAvailable: () => false }],
  ['the backend that only pretends to encrypt', { getSelectedStorageBackend: () => 'basic_text' }],
])('with %s, the key goes to the private file', async (_, keyring) => {
  const { keys, content, keyFile } = setUp(keyring);
  await keys.set('a', 'sk-secret');

  expect(keys.protection()).toBe('file');
  expect(readFileSync(keyFile, 'utf8')).toContain('sk-secret');
  expect(content.keys).toEqual({});
});

test('the key that was saved last is used, whether the app or cairn login saved it', async () => {
  const { keys, file } = setUp();
  await keys.set('a', 'from the app');
  await file.set('a', 'from login');
  expect(await keys.get('a')).toBe('from login');

  await keys.set('a', 'from the app again');
  expect(await keys.get('a')).toBe('from the app again');

  await keys.set('a', undefined);
  expect(await keys.get('a')).toBeUndefined();
});

test('a locked keyring gives no key, and the sealed one is kept', async () => {
  const { keys, content } = setUp({
    decryptString() {
      throw new Error('locked');
    },
  });
  await keys.set('a', 'sk-secret');

  expect(await keys.get('a')).toBeUndefined();
  expect(Object.keys(content.keys)).toEqual(['a']);
});
