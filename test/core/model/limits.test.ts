import { expect, test } from 'vitest';
import type { Quirks } from '../../../core/model/quirks';
import { repairMessages } from '../../../core/model/repair';
import { translate } from '../../../resources/translations';
import { startEngine } from '../../support/engine';
import { many, MB } from '../../support/limits';

test('a stream with no end fails at 256 MB, and is not asked for again', async () => {
  const megabyte = Buffer.from(`: ${'x'.repeat(MB - 4)}\n\n`);
  let sent = 0;
  const fetch = async () => {
    const pull = (stream) => stream.enqueue((sent++, megabyte));
    return new Response(new ReadableStream({ pull }, { highWaterMark: 0 }), {
      headers: { 'content-type': 'text/event-stream' },
    });
  };
  const { ask } = await startEngine({
    host: { fetch, env: { CAIRN_BASE_URL: 'https://models.example/v1' } },
  });
  const { outcome, problem } = await ask('Hi');

  expect([outcome, sent]).toEqual(['failed', 257]);
  expect(translate('en', problem.message)).toMatch(/passed 256 MB.*another model/);
});

test.each([
  ['100 images', 101, 1],
  ['15 MB of images', 6, 3_000_000],
])('past %s, a request names the oldest and carries the rest', (_, count, bytes) => {
  const images = many(count, (index) => ({
    name: `${index}.png`,
    file: `${index}.png`,
    mediaType: 'image/png' as const,
    bytes,
  }));
  const quirks = { images: true, tools: true } as Quirks;
  const target = { maker: '', quirks, takesAnyId: true, takesImagesInResults: true };

  expect(repairMessages([{ role: 'user', text: 'Look', images }], target)).toMatchObject([
    { images: images.slice(1), text: expect.stringMatching(/Image 0\.png left out.*no room/) },
  ]);
});
