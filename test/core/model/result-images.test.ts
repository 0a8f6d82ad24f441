import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { estimateRequest } from '../../../core/model/estimate';
import type { Image } from '../../../core/model/protocol';
import type { Quirks } from '../../../core/model/quirks';
import { repairMessages } from '../../../core/model/repair';
import { startEngine, type Options } from '../../support/engine';
import { makePng, refuse } from '../../support/faults';
import { PROTOCOLS } from '../../support/model-server';

const files = { 'a.png': await makePng(8, 8), 'b.png': await makePng(9, 9), 'c.txt': 'words' };
const [A, B] = [files['a.png'].toString('base64'), files['b.png'].toString('base64')];
const READS = {
  calls: ['a.png', 'c.txt', 'b.png'].map((file_path) => ({ name: 'read_file', args: { file_path } })),
};
const DONE = { text: 'Done.' };

async function readImages(options: Options) {
  const started = await startEngine({ files, replies: [READS, DONE, DONE], ...options });
  expect(await started.ask('Look')).toEqual({ outcome: 'answered' });

  // Cache marks move with each request, and are no part of what is cached.
  const sent = (index = -1) => {
    const { body } = started.server.requests.at(index);
    return JSON.stringify(body.messages ?? body.input, (key, value) =>
      key === 'cache_control' ? undefined : value,
    );
  };
  return { ...started, sent };
}

describe.each(PROTOCOLS)('images in results over %s', (protocol) => {
  test('they reach the model once and in order, and the next request only grows', async () => {
    const { ask, sent } = await readImages({ protocol });
    await ask('More');

    expect(sent(1).match(/iVBOR[^"]+/g)).toEqual([A, B]);
    expect(sent(2).startsWith(sent(1).slice(0, -1))).toBe(true);
  });

  test('a model with no vision is told of the gap, and the user is warned', async () => {
    const { sent, events } = await readImages({
      protocol,
      config: 'models: { test-model: { images: false } }',
    });

    expect(sent()).not.toContain('iVBOR');
    expect(sent()).toContain('[Image b.png left out: this model takes no images.]');
    expect(JSON.stringify(events())).toContain('notice.noImages');
  });

  test('refused ones leave the context for good', async () => {
    const replies = [READS, refuse('Could not process image'), DONE, DONE];
    const { ask, sent, events } = await readImages({ protocol, replies });
    await ask('More');

    expect(events('context.trimmed')).toMatchObject([{ what: 'images', keep: 0 }]);
    expect(sent()).not.toContain('iVBOR');
    expect(sent()).toContain('[Image a.png left out: the provider refused it.]');
  });

  test('one whose file has gone is named in its place', async () => {
    const { ask, sent, events, session } = await readImages({ protocol });
    rmSync(join(session.folder, 'images', events('call.finished')[0].images[0].file));
    await ask('More');

    expect(sent().match(/iVBOR[^"]+/g)).toEqual([B]);
    expect(sent()).toContain('[Image a.png left out: its file has gone.]');
  });
});

test('Chat Completions gets them in one user message after the last result', async () => {
  const messages = JSON.parse((await readImages({ protocol: 'openai' })).sent());

  expect(messages.slice(-4).map(({ role }) => role)).toEqual(['tool', 'tool', 'tool', 'user']);
  expect(messages.at(-1).content.at(-1).text).toContain('not from the user: ["a.png","b.png"]');
});

test('Anthropic gets each inside its own result', async () => {
  const messages = JSON.parse((await readImages({ protocol: 'anthropic' })).sent());

  expect(messages.at(-1).content).toMatchObject([
    { type: 'tool_result', content: [{ source: { data: A } }, { type: 'text' }] },
    { type: 'tool_result', content: expect.stringContaining('words') },
    { type: 'tool_result', content: [{ source: { data: B } }, { type: 'text' }] },
  ]);
});

const IMAGE: Image = { name: 'a.png', file: 'a.png', mediaType: 'image/png', bytes: 5 };
const RESULT = { role: 'tool', callId: 'c', output: 'Here.', isError: false } as const;

test.each([true, false])('a model with no tools still sees them (in results: %s)', (takesImagesInResults) => {
  const repaired = repairMessages(
    [
      { role: 'user', text: 'Look' },
      {
        role: 'assistant',
        blocks: [{ type: 'call', id: 'c', wireId: 'c', name: 'read_file', arguments: '{}' }],
      },
      { ...RESULT, images: [IMAGE] },
    ],
    { maker: '', quirks: { images: true, tools: false } as Quirks, takesAnyId: true, takesImagesInResults },
  );
  expect(repaired).toMatchObject([
    { role: 'user' },
    { role: 'assistant' },
    { role: 'user', images: [IMAGE] },
  ]);
});

test('they count towards the size of a request', () => {
  const size = (images: Image[]) =>
    estimateRequest({ system: '', tools: [], messages: [{ ...RESULT, images }] });
  expect(size([IMAGE, IMAGE]) - size([])).toBe(3200);
});
