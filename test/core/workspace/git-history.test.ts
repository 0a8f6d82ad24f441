import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { GitHistory } from '../../../core/workspace/git-history';
import { HashTable } from '../../../core/workspace/hash-table';
import { FUZZ } from '../../support/fuzz';
import { git, makeRepository } from '../../support/git';
import { makeScratch, writeFiles } from '../../support/scratch';

test.each([40, 64])('a table of hashes with %i digits answers as a map does', (digits) => {
  // Hashes that start alike compete for one slot.
  const hash = fc
    .tuple(fc.constantFrom('00000000', 'ffffffff', '12345678'), fc.nat(60))
    .map(([start, end]) => start + end.toString(16).padStart(digits - start.length, '0'));
  const entries = fc.array(fc.tuple(hash, fc.maxSafeNat()), { maxLength: 200, size: 'max' });

  fc.assert(
    fc.property(entries, fc.array(hash), (given, others) => {
      const [table, map] = [new HashTable(), new Map(given)];
      for (const [key, value] of given) table.set(key, value);

      const asked = [...map.keys(), ...others, ''];
      expect(asked.map((key) => table.get(key))).toEqual(asked.map((key) => map.get(key)));
      expect([...table.keys()]).toEqual([...map.keys()]);
    }),
    FUZZ,
  );
});

test.skipIf(process.platform === 'win32')('every version is listed under its name, however odd', async () => {
  const { project, remove } = makeScratch({ '\n': 'one', ' ': 'two', '.env': 'three', '名 字': 'four' });
  onTestFinished(remove);
  const hashOf = (name: string) => git(project, 'hash-object', '--', name);
  makeRepository(project);

  const history = GitHistory.of(join(project, '.git'));
  const files = new Map(['\n', ' ', '.env', '名 字'].map((name) => [name, hashOf(name)]));
  expect(await history.read()).toEqual({ files, nameless: new Set() });

  writeFiles(project, { '.env': 'five' });
  git(project, 'commit', '-am', 'Change');
  files.set('.env', `${files.get('.env')} ${hashOf('.env')}`);
  expect(await history.read()).toEqual({ files, nameless: new Set() });
  expect(history.sizeOf(hashOf('.env'))).toBe(4);
});
