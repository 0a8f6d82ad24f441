import { imageSize } from 'image-size';
import { expect, test } from 'vitest';
import { DONE, makePng, READ_A, refuse, setUpProvider } from '../../../support/faults';
import { PROTOCOLS } from '../../../support/model-server';

const imagesIn = (body) => JSON.stringify(body).match(/iVBORw0KGgo[\w+/=]*/g) ?? [];

test('the output cap is sent under its other name when one is refused, and that is remembered', async () => {
  const refusal = refuse(
    "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
  );
  const { run, bodies } = await setUpProvider({
    config: 'maxOutputTokens: 500\n',
    replies: ({ body }) => (body.max_tokens ? refusal : DONE),
  });
  await run();
  await run();

  expect(bodies().map((body) => [body.max_tokens, body.max_completion_tokens])).toEqual([
    [500, undefined],
    [undefined, 500],
    [undefined, 500],
  ]);
});

test.each([
  ['openai', 'stream_options', refuse('Unrecognized request argument supplied: stream_options')],
  [
    'openai-responses',
    'summary',
    refuse('Your organization must be verified to generate reasoning summaries.', 400, {
      param: 'reasoning.summary',
    }),
  ],
  [
    'openai-responses',
    'include',
    refuse('Encrypted content is not supported with this model.', 400, { param: 'include' }),
  ],
  ['anthropic', 'cache_control', refuse('system.0.cache_control: Extra inputs are not permitted')],
])(
  'an optional parameter that is refused by name is dropped, and that is remembered (%s, %s)',
  async (protocol, name, refusal) => {
    const { run } = await setUpProvider({
      protocol,
      replies: ({ body }) => (JSON.stringify(body).includes(`"${name}":`) ? refusal : DONE),
    });

    expect((await run()).result.answer).toBe('Done.');
    expect((await run()).of('step_failed')).toEqual([]);
  },
);

test('a change that did not help is not remembered', async () => {
  const { run, bodies } = await setUpProvider({
    replies: [refuse('stream_options is odd'), refuse('Still no'), DONE],
  });

  expect((await run()).code).toBe(1);
  await run();
  expect(bodies().map((body) => 'stream_options' in body)).toEqual([true, false, true]);
});

test("a model's own ceiling on output is learnt from its refusal", async () => {
  const refusal = refuse(
    'max_tokens: 32000 > 8192, which is the maximum allowed number of output tokens for this model',
  );
  const { run, bodies } = await setUpProvider({
    protocol: 'anthropic',
    replies: ({ body }) => (body.max_tokens > 8192 ? refusal : DONE),
  });
  await run();
  await run();

  expect(bodies().map((body) => body.max_tokens)).toEqual([32_000, 8192, 8192]);
});

test('there is one system message, at the start, and a template that wants turns in order gets them', async () => {
  const rolesIn = (body) => body.messages.map(({ role }) => role).join(' ');
  const refusal = refuse('Conversation roles must alternate user/assistant/user/assistant/...', 500);
  const { run, bodies } = await setUpProvider({
    replies: ({ body }) => (rolesIn(body).includes('user user') ? refusal : DONE),
  });

  await run();
  expect((await run(['--continue', '--mode', 'plan', 'More'])).result.answer).toBe('Done.');
  expect(rolesIn(bodies().at(-1))).toBe('system user assistant user');
  expect(bodies().at(-1).messages.at(-1).content).toMatch(/^More\n\n<note>Mode: plan/);
});

test.each([
  ['openai', refuse('Too much', 400, { code: 'context_length_exceeded' })],
  ['openai-responses', refuse('Your input exceeds the context window of this model.')],
  ['anthropic', refuse('prompt is too long: 210000 tokens > 200000 maximum')],
  ['anthropic', { text: 'So', finish: 'model_context_window_exceeded' }],
  ['openai', { text: 'So', finish: 'model_context_window_exceeded' }],
])('an overflow is reported as one, at once (%s, %#)', async (protocol, reply) => {
  const { run } = await setUpProvider({ protocol, replies: [reply] });
  expect((await run()).result).toMatchObject({ exitCode: 1, error: { code: 'model.overflow' } });
});

test.each([
  ['anthropic', 'input length and `max_tokens` exceed context limit: 190000 + 32000 > 200000', 9000, 32_000],
  [
    'openai',
    "This model's maximum context length is 32768 tokens. However, you requested 52768 tokens (20768 in the messages, 32000 in the completion).",
    10_800,
    // The window that it has learnt has no room for the whole cap.
    16_384,
  ],
])(
  'an overflow that the output cap caused lowers the cap, for that turn only (%s)',
  async (protocol, message, lowered, later) => {
    const { run, bodies } = await setUpProvider({
      protocol,
      config: 'maxOutputTokens: 32000\n',
      replies: [refuse(message), DONE, DONE],
    });
    await run();
    await run();

    expect(bodies().map((body) => body.max_tokens)).toEqual([32_000, lowered, later]);
  },
);

test('a server that silently read only part of the prompt is explained, and one that read it all is not', async () => {
  const counted = (input) => ({ ...DONE, usage: { input } });
  const { run } = await setUpProvider({
    replies: [counted(4096), counted(13_000), refuse('no user query found in messages', 500)],
  });
  const prompt = 'word '.repeat(10_000);

  expect((await run([prompt])).stderr).toMatch(
    /read only 4096 of about 1\d{4} tokens.*OLLAMA_CONTEXT_LENGTH/,
  );
  expect((await run([prompt])).warnings).toEqual([]);
  expect((await run([prompt])).result.error.message).toContain('OLLAMA_CONTEXT_LENGTH');
});

test('Anthropic requests carry three cache marks at most, which move with the conversation and are never stored', async () => {
  const { run, bodies, filesHolding } = await setUpProvider({
    protocol: 'anthropic',
    replies: [{ calls: [READ_A] }, { calls: [READ_A] }, DONE],
  });
  await run();

  const marked = ({ system, messages }) =>
    [system, ...messages.map(({ content }) => content)].map((blocks) => Boolean(blocks.at(-1).cache_control));
  expect(bodies().map(marked)).toEqual([
    [true, true],
    [true, true, false, true],
    [true, false, false, true, false, true],
  ]);
  expect(filesHolding('cache_control')).toEqual([]);
});

test.each(PROTOCOLS)(
  'an image with no text is sent, shrunk to what providers take, and again after a restart (%s)',
  async (protocol) => {
    const { run, bodies } = await setUpProvider({
      protocol,
      files: { 'wide.PNG': await makePng(4000, 100) },
      replies: [DONE, DONE, DONE],
    });
    await run();
    await run(['--continue', '--image', 'wide.PNG']).then(({ code }) => expect(code).toBe(0));
    await run(['--continue', 'More']);

    const [image] = imagesIn(bodies()[2]);
    expect(imageSize(Buffer.from(image, 'base64'))).toMatchObject({ width: 2000, height: 50 });
    expect(imagesIn(bodies()[1])).toEqual([image]);
  },
);

test.each([
  ['a.txt', /a\.txt is not a PNG, JPEG, GIF or WebP image/],
  ['none.png', /none\.png does not exist/],
])('--image %s is refused before anything is sent', async (file, message) => {
  const { run, sessions } = await setUpProvider({});
  const { code, stderr } = await run(['--image', file, 'Look']);

  expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
  expect(await sessions()).toEqual([]);
});

test.each(PROTOCOLS)('an image that is refused becomes a line of text, for good (%s)', async (protocol) => {
  const { run, bodies } = await setUpProvider({
    protocol,
    files: { 'bad.png': await makePng(8, 8) },
    replies: ({ body }) =>
      imagesIn(body).length > 0
        ? refuse('messages.0.content.0.image.source.base64: image exceeds 5 MB maximum')
        : DONE,
  });

  expect((await run(['--image', 'bad.png', 'Look'])).warnings).toEqual(['notice.imagesDropped']);
  expect((await run(['--continue', 'More'])).of('step_failed')).toEqual([]);
  expect(JSON.stringify(bodies().at(-1))).toContain('[Image bad.png left out');
});

test('a request with too many bytes sheds its oldest images first', async () => {
  const files = Object.fromEntries(
    await Promise.all([1, 2, 3, 4].map(async (size) => [`${size}.png`, await makePng(size, size)])),
  );
  const { run, bodies } = await setUpProvider({
    files,
    replies: ({ body }) => (imagesIn(body).length > 1 ? { status: 413, body: 'Too big' } : DONE),
  });

  expect((await run([...Object.keys(files).flatMap((file) => ['--image', file]), 'Look'])).code).toBe(0);
  expect(bodies().map((body) => imagesIn(body).length)).toEqual([4, 2, 1]);
  expect(imagesIn(bodies()[2])).toEqual([files['4.png'].toString('base64')]);
});

test('a model that takes no images is found out once, and after that the warning comes before the request', async () => {
  const refusal = refuse(
    'Failed to deserialize the JSON body: messages[1]: unknown variant `image_url`, expected `text`',
  );
  const { run, bodies } = await setUpProvider({
    files: { 'a.png': await makePng(8, 8) },
    replies: ({ body }) => (imagesIn(body).length > 0 ? refusal : DONE),
  });

  expect((await run(['--image', 'a.png', 'Look'])).warnings).toEqual(['notice.noImages']);
  expect((await run(['--image', 'a.png', 'Look'])).warnings).toEqual(['notice.noImages']);
  expect(bodies().map((body) => imagesIn(body).length)).toEqual([1, 0, 0]);
});
