import { existsSync, readdirSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { Jimp } from 'jimp';
import { expect, test } from 'vitest';
import { attachFiles } from '../../../core/session/attached-files';
import { filingCommands } from '../../../core/view-models/filing-commands';
import { fitImage } from '../../../core/workspace/image';
import { runInProcess } from '../../support/cli-in-process';
import { startEngine } from '../../support/engine';
import { makePng } from '../../support/faults';
import { many, MB, sparseFile, wordsOf } from '../../support/limits';

test('files of over 20 MB together are refused, and none is stored', async () => {
  const { session } = await startEngine();
  const bytes = Buffer.alloc(7 * MB);
  const files = many(3, (index) => ({ name: `${index}.bin`, bytes }));

  expect(await wordsOf(attachFiles(session, 'Look', files))).toContain('20 MB');
  expect(existsSync(session.attachmentFolder)).toBe(false);
});

test('a small image of over 3.5 MB is written afresh to fit', async () => {
  const padded = Buffer.concat(
    [await new Jimp({ width: 8, height: 8 }).getBuffer('image/jpeg')],
    3.5 * MB + 1,
  );

  expect((await fitImage('a.jpg', padded.subarray(0, -1))).bytes.length).toBe(3.5 * MB);
  expect((await fitImage('a.jpg', padded)).bytes.length).toBeLessThan(3.5 * MB);
});

test('an image that claims over 64 million pixels is refused without being decoded', async () => {
  const png = await makePng(8, 8);
  // The width and the height in the header. Decoding would find the file damaged.
  png.writeUInt32BE(8001, 16);
  png.writeUInt32BE(8000, 20);

  expect(await wordsOf(fitImage('a.png', png))).toMatch(/a\.png is too large.*2000/);
});

test.each([
  ['--image', 50],
  ['--schema', 1],
])('a file for %s of over %i MB is refused before a session starts', async (flag, megabytes) => {
  const { project, env, home } = await startEngine();
  const path = sparseFile(project, 'big', megabytes * MB + 1);
  const { code, stderr } = await runInProcess(['run', flag, path, 'Go'], project, env);

  expect([code, stderr]).toEqual([2, expect.stringContaining(`${megabytes} MB`)]);
  expect(readdirSync(join(home, 'sessions'))).toHaveLength(1);
});

test('an export is refused past 24 MB in a browser and 200 MB in the app, and the log is named', async () => {
  const { engine, session, events, root } = await startEngine({ replies: [{ text: 'Seen.' }] });
  const bytes = await makePng(8, 8);
  const images = many(10, (index) => ({ name: `${index}.png`, bytes }));
  await (
    await engine.turns.start(session, 'Look', images)
  ).ended;
  // The ten are one stored file, and a page holds each as base64.
  truncateSync(join(session.folder, 'images', events('turn.started')[0].images[0].file), 16 * MB);

  const path = join(root, 'export.html');
  const exportWith = (native?) =>
    filingCommands(engine, native)['session.export'].run({ id: session.id, format: 'html', language: 'en' });

  expect(await wordsOf(exportWith())).toMatch(/24 MB.*log\.jsonl/);
  expect(await wordsOf(exportWith({ chooseSavePath: async () => path }))).toMatch(/200 MB.*log\.jsonl/);
  expect(existsSync(path)).toBe(false);
});
