import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { DesktopStore } from '../../../src-main/desktop/desktop-store';
import { makeScratch, writeFiles } from '../../support/scratch';

function homeWith(text: string) {
  const { home, remove } = makeScratch();
  onTestFinished(remove);
  writeFiles(home, { 'desktop.json': text });
  return { home, path: join(home, 'desktop.json') };
}

test('a change keeps the keys and unknown fields of a file that an editor saved, and makes it private', () => {
  const stored = { version: 1, keys: { openai: 'c2VhbGVk' }, later: [1] };
  const { home, path } = homeWith(`\uFEFF${JSON.stringify(stored)}\r\n`);

  new DesktopStore(home).set('checksForUpdates', false);

  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({ ...stored, checksForUpdates: false });
  expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('a newer version’s file is refused, and left as it is', () => {
  const { home, path } = homeWith('{"version": 2}');

  expect(() => new DesktopStore(home)).toThrow(path);
  expect(readFileSync(path, 'utf8')).toBe('{"version": 2}');
});
