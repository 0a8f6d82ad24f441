import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { codeIn, rowsIn } from './support/manual';

const PAGE = readFileSync('docs/storage.md', 'utf8');
const FORMATS = rowsIn(PAGE).filter((row) => 'Version' in row);
const SAMPLES = FORMATS.flatMap((row) =>
  codeIn(row.Sample).map((name) => ({ name: name.replace(/\/$/, ''), version: row.Version })),
);

function textsUnder(...folders: string[]) {
  return folders
    .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => ({ path: path.replaceAll('\\', '/'), text: readFileSync(path, 'utf8') }));
}

test('every stored format has a sample, and every sample a format', () => {
  expect(FORMATS.filter((row) => codeIn(row.Sample).length === 0)).toEqual([]);

  const onDisk = readdirSync('test/fixtures').flatMap((folder) =>
    readdirSync(`test/fixtures/${folder}`).map((name) => `${folder}/${name}`),
  );
  expect(SAMPLES.map(({ name, version }) => `v${version}/${name}`).sort()).toEqual(onDisk.sort());
});

test('each sample has the version that the page states, and a test that opens it', () => {
  const fixtures = textsUnder('test/fixtures');
  const openers = textsUnder('test/core', 'test/src-main', 'test/e2e').filter(
    ({ path, text }) => /\.(test|spec)\.ts$/.test(path) && text.includes('fixtures/v'),
  );

  for (const { name, version } of SAMPLES) {
    const files = fixtures.filter(({ path }) => path.startsWith(`test/fixtures/v${version}/${name}`));
    const stated = files.flatMap(({ text }) => /\bversion"?: ?(\d+)/.exec(text)?.[1] ?? []);
    expect([name, ...new Set(stated)]).toEqual([name, version]);

    const isOpened = openers.some(({ text }) => text.includes(`/${name}'`) || text.includes(`'${name}'`));
    expect(isOpened, `no test opens ${name}`).toBe(true);
  }
});

test("the page names everything that the code puts in Cairn's home", () => {
  // In these, `home` is the user's own.
  const sources = textsUnder('core', 'src-main').filter(({ path }) => !path.includes('/sandbox/'));
  const used = sources.flatMap(({ text }) => text.match(/(?<=join\((?:\w+\.)*home, ')[\w.-]+/g) ?? []);
  const documented = codeIn(PAGE).map((path) => path.split('/')[0]);

  expect(used).toContain('sessions');
  expect(used.filter((name) => !documented.includes(name))).toEqual([]);
});

test("the page names exactly the keys of the window's local storage", () => {
  const used = textsUnder('src-renderer')
    .filter(({ text }) => text.includes('localStorage.setItem'))
    .map(({ path, text }) => /^const (?:STORAGE_KEY|PREFIX) = .*'(.+)';$/m.exec(text)?.[1] ?? path);
  const documented = FORMATS.flatMap((row) => codeIn(row.Key ?? '')).map((key) => key.replace('…', ''));

  expect(documented.sort()).toEqual(used.sort());
});
