import { expect, test } from 'vitest';
import { until } from '../../../support/cli';
import { AT_LIMIT, delta, DONE, FILTERED, READ_A, setUpProvider, sse } from '../../../support/faults';
import { framesOf, PROTOCOLS } from '../../../support/model-server';

const TOUCH = { name: 'bash', args: { command: 'touch ran' } };
const IMPATIENT = 'timeouts:\n  silenceSeconds: 1\n';

test("Azure's chunks with no choices and no delta, before and after the finish, change nothing", async () => {
  const filter = { choices: [{ index: 0, finish_reason: null, content_filter_results: {} }] };
  const frames = sse({ id: '', choices: [] }, delta({ content: 'Fine.' }), filter, delta({}, 'stop'), filter);
  const { run } = await setUpProvider({ replies: [{ frames }] });

  expect((await run()).result.answer).toBe('Fine.');
});

test.each([
  ['openai', sse({ error: { code: 502, message: 'Upstream died' }, choices: [] })],
  ['openai', sse({ error: { code: 429, message: 'Slow down' }, ...delta({}, 'error') })],
  ['openai', sse(delta({}, 'error'), '[DONE]')],
  ['openai', ['data: {"choices": [{"del\n\n', ...sse(delta({}, 'stop'))]],
  [
    'openai-responses',
    sse({ type: 'response.failed', response: { error: { code: 'server_error', message: 'Oops' } } }),
  ],
  ['openai-responses', sse({ type: 'error', code: 'rate_limit_exceeded', message: 'Slow down' })],
  [
    'anthropic',
    ['event: error\ndata: {"type":"error","error":{"type":"overloaded_error","message":"Overloaded"}}\n\n'],
  ],
])(
  'an error inside a 200 is retried, and its text and calls are dropped (%s, %#)',
  async (protocol, ending) => {
    const begun = framesOf(protocol, { text: 'First try.', calls: [TOUCH] }).slice(
      0,
      protocol === 'openai' ? -3 : -2,
    );
    const { run, has, bodies } = await setUpProvider({
      protocol,
      replies: [{ frames: [': OPENROUTER PROCESSING\n\n', ...begun, ...ending] }, DONE],
    });
    const { result, stderr } = await run(['-y', 'Go']);

    expect(result.answer).toBe('Done.');
    expect(has('ran')).toBe(false);
    expect(stderr).not.toContain('First try.');
    expect(bodies()[1]).toEqual(bodies()[0]);
  },
);

test.each([
  sse({ error: { code: 402, message: 'Add more' } }),
  ['{"error": {"code": "insufficient_quota", "message": "Add more"}}'],
])("an error inside a 200 goes by its body's code (%#)", async (frame) => {
  const { run, server } = await setUpProvider({ replies: [{ frames: [frame] }] });

  expect((await run()).result.error.code).toBe('model.balance');
  expect(server.requests).toHaveLength(1);
});

test.each(
  PROTOCOLS.flatMap((protocol) => ['end', 'reset', 'stall', 'ping'].map((fault) => [protocol, fault])),
)(
  'a stream that breaks off is asked for again, and its call never runs (%s, %s)',
  async (protocol, fault) => {
    const { run, has } = await setUpProvider({
      protocol,
      // Keep-alives alone last six times as long.
      config: fault === 'ping' ? 'timeouts:\n  silenceSeconds: 0.2\n' : IMPATIENT,
      replies: [{ text: 'Half', calls: [TOUCH], fault }, DONE],
    });
    const { result, of } = await run(['-y', 'Go']);

    expect(result.answer).toBe('Done.');
    expect(has('ran')).toBe(false);
    expect(of('step_failed').map(({ error }) => error.code)).toEqual([
      ['end', 'reset'].includes(fault) ? 'model.cut' : 'model.stalled',
    ]);
  },
);

test('[DONE] with no finish reason ends a healthy stream, unless a call in it is unfinished', async () => {
  const call = (json) =>
    sse(
      delta({ tool_calls: [{ index: 0, id: 'a', function: { name: 'read_file', arguments: json } }] }),
      '[DONE]',
    );
  const text = sse(delta({ content: 'Fine.' }), '[DONE]');
  const { run } = await setUpProvider({
    replies: [
      { frames: call('{"file_path":"a') },
      { frames: call('{"file_path":"a.txt"}') },
      { frames: text },
    ],
  });
  const { result, outputs, of } = await run();

  expect(of('step_failed')).toHaveLength(1);
  expect(outputs).toEqual(['1|alpha']);
  expect(result.answer).toBe('Fine.');
});

test('a server that ignores stream, and answers with one JSON body, works', async () => {
  const body = JSON.stringify({ choices: [{ message: { content: 'Whole.' }, finish_reason: 'stop' }] });
  const { run } = await setUpProvider({
    replies: [{ frames: [body], headers: { 'content-type': 'application/json' } }],
  });
  expect((await run()).result.answer).toBe('Whole.');
});

test('a local server gets longer for its first token than between tokens, and that can be set', async () => {
  const slow = {
    frames: [': busy\n\n', framesOf('openai', DONE).join('')],
    frameDelayMs: 1500,
  };

  const patient = await setUpProvider({ config: IMPATIENT, replies: [slow] });
  expect((await patient.run()).of('step_failed')).toEqual([]);

  const hasty = await setUpProvider({ config: 'timeouts:\n  firstTokenSeconds: 1\n', replies: [slow, DONE] });
  expect((await hasty.run()).of('step_failed')[0].error.code).toBe('model.stalled');
});

test.each(PROTOCOLS)('Ctrl-C wins against a stream that only pings (%s)', async (protocol) => {
  const { start, server } = await setUpProvider({ replies: [{ text: 'Half', fault: 'ping' }] });
  const { child, ended } = start(['run', 'Go'], { env: server.env(protocol) });

  await until(() => expect(server.requests).toHaveLength(1));
  child.kill('SIGINT');
  expect((await ended).code).toBe(130);
});

test.each([
  [
    'in the choice, with cached tokens on top',
    [{ choices: [{ delta: {}, usage: { prompt_tokens: 100, completion_tokens: 7, cached_tokens: 60 } }] }],
  ],
  [
    "in a last chunk, under DeepSeek's name",
    [{ usage: { prompt_tokens: 100, completion_tokens: 7, prompt_cache_hit_tokens: 60 } }],
  ],
  [
    'as running totals',
    [3, 5, 7].map((count) => ({
      choices: [],
      usage: { prompt_tokens: 100, completion_tokens: count, prompt_tokens_details: { cached_tokens: 60 } },
    })),
  ],
])('usage is read %s', async (_, chunks) => {
  const { run } = await setUpProvider({
    replies: [{ frames: sse(delta({ content: 'Hi.' }, 'stop'), ...chunks, '[DONE]') }],
  });
  expect((await run()).result.usage).toEqual({ input: 40, output: 7, cacheRead: 60, cacheWrite: 0 });
});

test('usage that a server leaves out is estimated, and marked so', async () => {
  const { run } = await setUpProvider({
    replies: [{ frames: sse(delta({ content: '你好'.repeat(50) }, 'stop'), '[DONE]') }],
  });
  const { usage } = (await run()).result;

  expect(usage).toMatchObject({ output: 100, isEstimate: true });
  expect(usage.input).toBeGreaterThan(500);
});

test.each(PROTOCOLS)(
  'a reply cut by the output limit is continued and joined, also through a failed attempt (%s)',
  async (protocol) => {
    const cut = (text) => ({ text, finish: AT_LIMIT[protocol] });
    const { run } = await setUpProvider({
      protocol,
      replies: [cut('One, t'), { text: 'lost', fault: 'end' }, cut('wo, '), { text: 'three.' }],
    });
    expect((await run()).result.answer).toBe('One, two, three.');
  },
);

test('a reply is continued eight times at most, and what came is kept', async () => {
  const { run, server } = await setUpProvider({ replies: () => ({ text: 'more ', finish: 'length' }) });
  const { result, stderr } = await run();

  expect(result.error.code).toBe('model.keepsCutting');
  expect(server.requests).toHaveLength(9);
  expect(stderr).toContain('more '.repeat(9).trim());
});

test.each(
  PROTOCOLS.flatMap((protocol) => [
    [protocol, FILTERED[protocol], 1],
    [protocol, 'something_new', 3],
  ]),
)(
  'an abnormal finish is shown with its raw value, runs nothing, and is retried only if it is unknown (%s, %s)',
  async (protocol, finish, length) => {
    const { run, has } = await setUpProvider({
      protocol,
      replies: Array.from({ length }, () => ({ text: 'Well', calls: [TOUCH], finish })),
    });
    const { result } = await run(['-y', 'Go']);

    expect(result).toMatchObject({
      exitCode: 1,
      answer: null,
      error: { message: expect.stringContaining(`(${finish})`) },
    });
    expect(has('ran')).toBe(false);
  },
);

test("a refusal shows Anthropic's own explanation", async () => {
  const details =
    '"stop_reason":"refusal","stop_details":{"type":"refusal","category":"cyber","explanation":"Not this."}';
  const frames = framesOf('anthropic', { finish: 'refusal' }).map((frame) =>
    frame.replace('"stop_reason":"refusal"', details),
  );
  const { run } = await setUpProvider({ protocol: 'anthropic', replies: [{ frames }] });

  expect((await run()).result.error.message).toContain('(refusal: cyber: Not this.)');
});

test('a paused turn is sent back unchanged, a bounded number of times', async () => {
  const paused = { text: 'Searching [paused]', finish: 'pause_turn' };
  const once = await setUpProvider({ protocol: 'anthropic', replies: [paused, DONE] });

  expect((await once.run()).result.answer).toBe('Searching [paused]Done.');
  expect(once.bodies()[1].messages.at(-1)).toEqual({
    role: 'assistant',
    content: [{ type: 'text', text: paused.text }],
  });

  const always = await setUpProvider({ protocol: 'anthropic', replies: () => paused });
  expect((await always.run()).result.error.message).toContain('pause_turn');
  expect(always.bodies()).toHaveLength(9);
});

test.each(PROTOCOLS)(
  'an empty reply is asked for once more, and is never an answer (%s)',
  async (protocol) => {
    const { run } = await setUpProvider({ protocol, replies: [{ calls: [READ_A] }, {}, DONE, {}, {}] });

    expect((await run()).result.answer).toBe('Done.');
    expect((await run()).result.error.code).toBe('model.emptyReply');
  },
);

test('thinking that is counted only in the total is billed as output', async () => {
  const usage = { prompt_tokens: 20, completion_tokens: 5, total_tokens: 425 };
  const { run } = await setUpProvider({
    replies: [{ frames: sse({ ...delta({ content: 'Hi' }, 'stop'), usage }) }],
  });

  expect((await run()).result.usage).toMatchObject({ input: 20, output: 405 });
});
