import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { configSchema } from '../../../core/config/schema';
import { makerOf } from '../../../core/model/protocol';
import { ModelCatalog } from '../../../core/model/catalog';
import { QuirkMemory } from '../../../core/model/quirk-memory';
import { RemoteModel } from '../../../core/model/remote-model';
import { ReplyBuilder } from '../../../core/model/reply-builder';
import { emptyConversation, foldConversation } from '../../../core/session/conversation';
import { checkRequest, framesOf, PROTOCOLS } from '../../support/model-server';
import { makeScratch } from '../../support/scratch';
import { sized } from '../../support/fuzz';

const SEED = 20_260_101;
const MODELS = ['plain', 'kimi-k2.5', 'mistral-large', 'claude-haiku-4-5', 'gemini-3'];
const REQUEST = { system: 'Be brief.', tools: [], messages: [{ role: 'user', text: 'Hi' }] };

/** A real model at an endpoint that is a function: it gets each body, and gives the chunks of the response. */
async function modelAt(protocol, name, answer, baseUrl = 'https://models.example/v1') {
  const fetch = async (_, init) => {
    const chunks = answer(init.body).map((chunk) => Buffer.from(chunk));
    return new Response(ReadableStream.from(chunks), { headers: { 'content-type': 'text/event-stream' } });
  };
  const config = configSchema.parse({ model: name, providers: { one: { baseUrl, protocol } } });
  const secrets = { get: async () => 'sk-0123456789abcdef' };
  const catalog = new ModelCatalog('/nonexistent', fetch, { now: Date.now, after() {} });
  return RemoteModel.open(config, null, {
    env: {},
    secrets,
    fetch,
    catalog,
    quirks: new QuirkMemory('/nonexistent'),
  });
}

const ask = (model, request, step = 1, more = {}) =>
  model.ask(
    { ...REQUEST, ...request },
    { signal: new AbortController().signal, step, readImage: async () => 'aW1hZ2U=', ...more },
  );

/** Asks for nothing but the body that would be sent. */
async function bodyOf(protocol, name, request, baseUrl?) {
  let sent;
  const answer = (json) => {
    sent = checkRequest(protocol, json).body;
    return framesOf(protocol, { text: 'Fine.' });
  };
  await ask(await modelAt(protocol, name, answer, baseUrl), request);
  return sent;
}

const text = fc.oneof(
  fc.constantFrom(
    '',
    ' ',
    '\n\n',
    '\ud83d',
    'half \udc00',
    '<think>a</think>',
    '<think>a</think>b',
    'a\n</think>\nb',
    '<thi',
  ),
  fc.string({ unit: 'grapheme', maxLength: 30 }),
);

const reply = fc.record(
  {
    text,
    reasoning: fc.string({ unit: 'grapheme', maxLength: 20 }),
    calls: fc.array(
      fc.record({
        name: fc.constantFrom('read_file', 'mcp__a.b__c d', 'x'.repeat(90)),
        id: fc.constantFrom('', 'same', 'functions.read:0', 'a b', 'abcDEF123', 'call_1_1', 'y'.repeat(200)),
        args: fc.constantFrom(
          '',
          '{}',
          '{"a": "你好"}',
          '{"a": "cut',
          '[1]',
          'null',
          '"{}"',
          '{"a": "\\ud83d"}',
        ),
      }),
      { maxLength: 3 },
    ),
  },
  { requiredKeys: [] },
);

const target = fc.record({ protocol: fc.constantFrom(...PROTOCOLS), name: fc.constantFrom(...MODELS) });
const IMAGE = { name: 'a.png', file: 'a.png', mediaType: 'image/png', bytes: 5 };

const move = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.record({ target, reply, output: text, images: fc.constantFrom(undefined, [IMAGE]) }),
  },
  {
    weight: 2,
    arbitrary: fc.record(
      { type: fc.constant('turn.started'), text, images: fc.constantFrom([IMAGE]) },
      { requiredKeys: ['type'] },
    ),
  },
  fc.record({ type: fc.constantFrom('context.note', 'context.nudge'), text, topic: fc.constant('mode') }),
  fc.record({ type: fc.constant('context.trimmed'), what: fc.constantFrom('images', 'signatures') }),
  fc.record({ type: fc.constant('step.streamed'), kind: fc.constant('text'), text }),
  fc.constantFrom({ type: 'turn.ended' }, { type: 'step.failed' }),
);

/** Each reply really goes through its protocol's stream, so that it carries real ids and signatures. */
async function eventsOf(moves) {
  const events = [];

  for (const [step, next] of moves.entries()) {
    if (next.type) {
      events.push(next);
      continue;
    }
    const { protocol, name } = next.target;
    const model = await modelAt(protocol, name, () => framesOf(protocol, next.reply, name));
    const replied = await ask(model, {}, step + 1);
    const calls = replied.blocks.filter(({ type }) => type === 'call');

    events.push(
      { type: 'step.started', step, ...model.identity },
      { type: 'step.replied', step, ...replied },
    );
    events.push(
      ...calls.map(({ id }) => ({
        type: 'call.finished',
        step,
        call: id,
        output: next.output,
        images: next.images,
        outcome: 'ok',
      })),
    );
  }
  return JSON.parse(JSON.stringify(events));
}

test(
  'any history, from any mix of providers, cut anywhere and with any line lost, makes a request that is accepted',
  { timeout: 90_000 },
  async () => {
    const property = fc.asyncProperty(
      fc.array(move, { maxLength: 10 }),
      fc.nat(),
      fc.nat(),
      async (moves, cut, lost) => {
        const all = await eventsOf(moves);
        const events = all
          .slice(0, all.length - (cut % 4))
          .filter((_, index) => index !== lost % (all.length * 2));

        const conversation = emptyConversation();
        for (const event of events) foldConversation(conversation, event);

        // Each model that had a part in it is asked, as it is the one that gets its own blocks back.
        const targets = [
          ...moves.flatMap((each) => each.target ?? []),
          ...PROTOCOLS.map((protocol) => ({ protocol, name: 'newcomer' })),
        ];
        for (const { protocol, name } of targets) {
          expect(await bodyOf(protocol, name, { messages: conversation.messages })).toMatchObject({
            model: name,
          });
        }
      },
    );
    await fc.assert(property, { seed: SEED, numRuns: sized(70, 200) });
  },
);

test.each(PROTOCOLS)(
  "any split of a stream's bytes, with any line endings, gives the same reply (%s)",
  async (protocol) => {
    const property = fc.asyncProperty(
      reply,
      fc.array(fc.nat(), { maxLength: 60 }),
      fc.constantFrom('\n', '\r\n', '\r'),
      async (script, cuts, ending) => {
        const frames = framesOf(protocol, script);
        const bytes = Buffer.from(frames.join('').replaceAll('\n', ending));
        const edges = [0, ...cuts.map((cut) => cut % bytes.length).sort((a, b) => a - b), bytes.length];

        const read = async (chunks) => {
          const deltas = [];
          const whole = await ask(await modelAt(protocol, 'plain', () => chunks), {}, 1, {
            onDelta: (delta) => deltas.push(delta),
          });
          return { whole, deltas };
        };
        expect(await read(edges.slice(1).map((end, index) => bytes.subarray(edges[index], end)))).toEqual(
          await read(frames),
        );
      },
    );
    await fc.assert(property, { seed: SEED, numRuns: sized(40, 100) });
  },
);

test('any split of a text gives the same blocks, and shows nothing of a think tag on the way', () => {
  const parts = fc.array(fc.constantFrom('<think>', '</think>', '\n', 'a', '<', '```', ' '), {
    maxLength: 10,
  });
  const build = (pieces) => {
    const builder = new ReplyBuilder(1);
    const shown = pieces.flatMap((piece) => builder.add({ type: 'text', text: piece }));
    return {
      blocks: builder.finish().blocks,
      answer: shown.map((delta) => (delta.type === 'text' ? delta.text : '')).join(''),
    };
  };

  const property = fc.property(parts, fc.integer({ min: 1, max: 9 }), (words, size) => {
    const whole = `<think>${words.join('')}</think>end`;
    const split = build(whole.match(new RegExp(`[^]{1,${size}}`, 'g')));

    expect(split).toEqual(build([whole]));
    expect(split.answer).toBe(split.blocks.at(-1).text);
  });
  fc.assert(property, { seed: SEED, numRuns: 500 });
});

const TREE = {
  $schema: 'https://json-schema.org/draft/2020-12/schema',
  type: 'object',
  additionalProperties: false,
  properties: {
    root: { $ref: '#/$defs/node' },
    tags: { type: 'array' },
    size: { type: 'number', anyOf: [{ minimum: 1 }, { const: 0 }] },
    note: { description: 'Anything' },
    additionalProperties: { type: 'boolean' },
  },
  $defs: { node: { type: 'object', properties: { child: { $ref: '#/$defs/node' } } } },
};

test.each([
  [
    'plain',
    { additionalProperties: false },
    { tags: { type: 'array', items: {} }, size: TREE.properties.size, note: TREE.properties.note },
  ],
  [
    'gemini-3',
    {},
    {
      tags: { type: 'array', items: {} },
      size: { type: 'number', anyOf: [{ minimum: 1 }, { enum: [0] }] },
      note: TREE.properties.note,
    },
  ],
  [
    'kimi-k2.5',
    { additionalProperties: false },
    {
      tags: { type: 'array', items: { type: 'string' } },
      size: {
        anyOf: [
          { type: 'number', minimum: 1 },
          { type: 'number', const: 0 },
        ],
      },
      note: { type: 'string', description: 'Anything' },
    },
  ],
])(
  "a schema has its references inlined, and is put in its family's form (%s)",
  async (name, top, properties) => {
    const original = structuredClone(TREE);
    const { tools } = await bodyOf('openai', name, {
      tools: [{ name: 'plant', description: '', parameters: TREE }],
    });

    expect(tools[0].function.parameters).toEqual({
      type: 'object',
      ...top,
      properties: {
        root: { type: 'object', properties: { child: { type: 'object' } } },
        additionalProperties: { type: 'boolean' },
        ...properties,
      },
    });
    expect(TREE).toEqual(original);
  },
);

test('a schema that would double at every level stays small', async () => {
  const level = (next) => ({
    type: 'object',
    properties: { a: { $ref: `#/$defs/${next}` }, b: { $ref: `#/$defs/${next}` } },
  });
  const parameters = {
    ...level(0),
    $defs: Object.fromEntries(Array.from({ length: 40 }, (_, index) => [index, level(index + 1)])),
  };
  const body = await bodyOf('openai', 'plain', { tools: [{ name: 'bomb', description: '', parameters }] });

  expect(JSON.stringify(body).length).toBeLessThan(30_000);
});

test.each(PROTOCOLS)(
  'a long or odd tool name gets a stand-in, and its calls come back under the real name (%s)',
  async (protocol) => {
    const names = [`mcp__${'server'.repeat(12)}__one`, `mcp__${'server'.repeat(12)}__two`, 'a.b', 'a/b'];
    const tools = names.map((name) => ({ name, description: '', parameters: {} }));

    const callEach = (json) => {
      const offered = checkRequest(protocol, json).body.tools.map((tool) => ({
        name: tool.name ?? tool.function.name,
      }));
      return framesOf(protocol, { calls: offered });
    };
    const { blocks } = await ask(await modelAt(protocol, 'plain', callEach), { tools });
    expect(blocks.map(({ name }) => name)).toEqual(names);
  },
);

test('past 128 tools, the last one, which reaches the rest, is kept', async () => {
  const tools = Array.from({ length: 200 }, (_, index) => ({
    name: `tool_${index}`,
    description: '',
    parameters: {},
  }));
  const body = await bodyOf('openai', 'plain', { tools });
  expect([body.tools.length, body.tools.at(-1).function.name]).toEqual([128, 'tool_199']);
});

test('a request keeps the newest images that fit its budget of bytes', async () => {
  const messages = [1, 2, 3, 4, 5, 6].map((number) => ({
    role: 'user',
    text: '',
    images: [{ ...IMAGE, name: `${number}.png`, bytes: 3_500_000 }],
  }));
  const sent = JSON.stringify(await bodyOf('anthropic', 'plain', { messages }));

  expect(sent.match(/\d(?=\.png left out)/g)).toEqual(['1', '2']);
  expect(sent.match(/"type":"image"/g)).toHaveLength(4);
});

const CALL = { type: 'call', id: 'call_1_1', wireId: 'x', name: 'read_file', arguments: '{}' };
const THOUGHT = { type: 'reasoning', text: 'Hm.', replay: { field: 'reasoning_content' } };

test.each([
  [
    'https://api.deepseek.com',
    'deepseek-v4-pro',
    { thinking: { type: 'enabled' }, reasoning_effort: 'low', max_tokens: 9 },
    { reasoning_content: '(none)' },
  ],
  [
    'https://api.moonshot.cn',
    'kimi-k2.5',
    { thinking: { type: 'enabled' } },
    { reasoning_content: '(none)' },
  ],
  ['https://api.moonshot.ai', 'kimi-k3', { reasoning_effort: 'low' }, { reasoning_content: '(none)' }],
  ['https://dashscope.aliyuncs.com', 'qwen-plus', { enable_thinking: true }, {}],
  ['https://api.openai.com', 'gpt-5', { reasoning_effort: 'low', max_completion_tokens: 9 }, {}],
  ['https://x.openai.azure.com', 'mine', { max_completion_tokens: 9 }, {}],
  ['https://api.minimax.io', 'MiniMax-M2', { reasoning_split: true }, {}],
  [
    'https://api.mistral.ai',
    'devstral-2512',
    { max_tokens: 9 },
    { tool_calls: [{ id: expect.stringMatching(/^[a-z\d]{9}$/) }] },
  ],
  ['https://openrouter.ai', 'anthropic/claude-sonnet-4.6', { reasoning: { effort: 'low' } }, {}],
  [
    'https://generativelanguage.googleapis.com',
    'gemini-3',
    {},
    {
      tool_calls: [{ extra_content: { google: { thought_signature: 'skip_thought_signature_validator' } } }],
    },
  ],
])('%s gets its known quirks from the first request', async (baseUrl, name, parameters, replayed) => {
  const messages = [...REQUEST.messages, { role: 'assistant', blocks: [THOUGHT, CALL], maker: 'another' }];
  const body = await bodyOf('openai', name, { messages, effort: 'low', maxOutputTokens: 9 }, baseUrl);

  expect(body).toMatchObject(parameters);
  expect(body.messages[2]).toMatchObject(replayed);
});

test('Groq never gets reasoning back, not even its own', async () => {
  const maker = makerOf({ provider: 'one', protocol: 'openai', model: 'qwen' });
  const messages = [...REQUEST.messages, { role: 'assistant', blocks: [THOUGHT, CALL], maker }];
  const sentTo = async (baseUrl) => JSON.stringify(await bodyOf('openai', 'qwen', { messages }, baseUrl));

  expect(await sentTo('https://models.example')).toContain('Hm.');
  expect(await sentTo('https://api.groq.com/openai/v1')).not.toContain('Hm.');
});

test.each([
  ['claude-opus-4-7', undefined, { type: 'adaptive', display: 'summarized' }],
  ['claude-sonnet-5-5', 'low', { type: 'adaptive', display: 'summarized' }],
  ['claude-sonnet-4-5-20250929', undefined, undefined],
  ['claude-haiku-4-5', 'medium', { type: 'enabled', budget_tokens: 8192 }],
  ['claude-sonnet-4-20250514', 'low', { type: 'enabled', budget_tokens: 2048 }],
  ['glm-5', undefined, undefined],
])('%s at effort %s is asked to think in the way that it takes', async (name, effort, thinking) => {
  expect((await bodyOf('anthropic', name, { effort })).thinking).toEqual(thinking);
});

test('a lesson is forgotten after a week, and when its provider is saved again', async () => {
  const { home, remove } = makeScratch();
  onTestFinished(remove);
  const memory = new QuirkMemory(home);

  await memory.remember('https://a.example openai m', { tools: false });
  await memory.remember('https://b.example openai m', { tools: false });
  await memory.forget('https://a.example');
  expect([
    (await memory.recall('https://a.example openai m')).learnt,
    (await memory.recall('https://b.example openai m')).learnt,
  ]).toEqual([{}, { tools: false }]);

  vi.setSystemTime(Date.now() + 8 * 24 * 3_600_000);
  onTestFinished(() => void vi.useRealTimers());
  expect((await memory.recall('https://b.example openai m')).learnt).toEqual({});
});

test.each([
  ['off', 'low'],
  ['medium', 'high'],
])('Kimi K3 has no effort %s, and is asked for %s', async (effort, sent) => {
  const body = await bodyOf('openai', 'kimi-k3', { effort }, 'https://api.moonshot.ai');
  expect([body.reasoning_effort, body.thinking]).toEqual([sent, undefined]);
});
