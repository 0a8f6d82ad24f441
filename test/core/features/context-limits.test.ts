import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { placeOf } from '../../../core/features/memory/places';
import { nameIndex } from '../../../core/agent/name-index';
import { translate } from '../../../resources/translations';
import { startEngine, type Options } from '../../support/engine';
import { many, MB, sparseFile } from '../../support/limits';
import { startResident } from '../../support/memory';

/** So large that no share of it binds. */
const WIDE = 'contextWindow: 10000000';

/** Runs a turn that reads `sub/a.txt`. */
async function readWith({ files, config = WIDE }: Options, prepare = (_project: string): unknown => {}) {
  const { call, server, events, project } = await startEngine({
    config,
    files: { 'sub/a.txt': '', ...files },
  });
  prepare(project);
  await call('read_file', { file_path: 'sub/a.txt' });

  const warnings = events('turn.notice').filter(({ level }) => level === 'warning');
  return {
    sent: server.requests.at(-1).text,
    warnings: warnings.map(({ message }) => translate('en', message)),
  };
}

/** How much was kept of each file that is all tildes. */
const keptOf = (sent: string) => sent.match(/~{100,}/g).map(({ length }) => length);

test('an instruction file is cut at 32 KB, with a warning', async () => {
  const { sent, warnings } = await readWith({ files: { 'AGENTS.md': '~'.repeat(32_769) } });

  expect(keptOf(sent)).toEqual([expect.closeTo(32_768, -1)]);
  expect(warnings).toEqual([expect.stringContaining('AGENTS.md')]);
});

test('instruction files past the 200th are left out, with a warning', async () => {
  const rules = many(201, (index) => [`.cairn/rules/${index}.md`, `Rule number ${index}.`]);
  const { sent, warnings } = await readWith({ files: Object.fromEntries(rules) });

  expect(sent.match(/Rule number/g)).toHaveLength(200);
  expect(warnings).toEqual([expect.stringContaining('200')]);
});

test.each([
  ['AGENTS.md', {}],
  ['imported.md', { 'AGENTS.md': 'See @imported.md' }],
])('%s of over 8 MB is left out, with a warning', async (name, files) => {
  const { sent, warnings } = await readWith({ files }, (project) => sparseFile(project, name, 8 * MB + 1));

  expect(sent).toContain('could not be read');
  expect(warnings).toEqual([expect.stringMatching(`${name}.*8 MB`)]);
});

test.each([
  ['the prompt', 64, ''],
  ['a step', 32, 'sub/'],
])('the instructions of %s share %i KB, in which a short file stays whole', async (_, kilobytes, folder) => {
  const rules = many(3, (index) => [`${folder}.cairn/rules/${index}.md`, '~'.repeat(30_000 + index)]);
  const { sent } = await readWith({
    files: { [`${folder}AGENTS.md`]: '~'.repeat(1000), ...Object.fromEntries(rules) },
  });

  expect(keptOf(sent)).toEqual([1000, ...many(3, () => expect.closeTo((kilobytes * 1024 - 1000) / 3, -1))]);
});

test('in a small window the prompt gives instructions 15 parts where a step gives them 8', async () => {
  const files = { 'AGENTS.md': '~'.repeat(30_000), 'sub/AGENTS.md': '~'.repeat(30_001) };
  const [atStart, onTouch] = keptOf((await readWith({ files, config: 'contextWindow: 40000' })).sent);

  expect(atStart).toBeLessThan(30_000);
  expect(atStart / onTouch).toBeCloseTo(15 / 8);
});

test("a memory's description of over 200 characters is refused", async () => {
  const { call, names } = await startResident();
  const { output } = await call('memory_save', { name: 'a', content: 'Tea', description: 'x'.repeat(201) });

  expect(output).toContain('200');
  expect(await names()).toEqual([]);
});

test('past 25 KB the index of memories leaves out the oldest', async () => {
  const { remember, home, project, exchange, server } = await startResident({ config: WIDE });
  remember(Object.fromEntries(many(50, (index) => [`fact-${index}`, '字'.repeat(190)])));
  utimesSync(join(home, 'memory', placeOf(project), 'fact-1.md'), 1, 1);
  await exchange('Hi');

  const lines = server.requests[0].body.messages[0].content.match(/^- .*fact-.*/gm).join('\n');
  expect(Buffer.byteLength(lines)).toBeGreaterThan(24_000);
  expect(Buffer.byteLength(lines)).toBeLessThanOrEqual(25_000);
  expect(lines).not.toMatch(/fact-1\b/);
});

test('past 12 KB the index of skills shortens descriptions, and keeps every name', () => {
  const skills = many(100, (index) => ({ name: `skill-${index}`, description: 'word '.repeat(40) }));
  const index = nameIndex(skills, 10_000_000);

  expect(index.match(/^- skill-\d+: word/gm)).toHaveLength(100);
  expect(Buffer.byteLength(index)).toBeLessThanOrEqual(12_000);
});
