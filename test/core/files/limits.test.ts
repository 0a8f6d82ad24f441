import { expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { readDataFile } from '../../../core/files/data-file';
import { readFrontMatter } from '../../../core/files/front-matter';
import { JsonStore } from '../../../core/files/json-store';
import { MB, sparseFile, wordsOf } from '../../support/limits';
import { makeScratch } from '../../support/scratch';

test.each([
  ["another agent's JSON", 32, 'a.json', readDataFile],
  ["another agent's TOML", 32, 'a.toml', readDataFile],
  ['a JSON file of our own', 16, 'a.json', (path: string) => new JsonStore(path, z.object({})).read()],
])('%s of over %i MB is refused by name', async (_, megabytes, name, read) => {
  const { root, remove } = makeScratch();
  onTestFinished(remove);

  expect(await wordsOf(read(sparseFile(root, name, megabytes * MB + 1)))).toMatch(
    new RegExp(`${name}.*${megabytes} MB`),
  );
});

test('front matter of over 32,768 characters is read as part of the body', async () => {
  const withHead = (length: number) => `${'---\nname: a\n#'.padEnd(length - 4, 'x')}\n---\nBody`;

  expect(await readFrontMatter(withHead(32_768))).toEqual({ fields: { name: 'a' }, body: 'Body' });
  expect(await readFrontMatter(withHead(32_769))).toEqual({ fields: {}, body: withHead(32_769) });
});
