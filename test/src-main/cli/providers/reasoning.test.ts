import { expect, test } from 'vitest';
import { delta, DONE, READ_A, refuse, setUpProvider, sse } from '../../../support/faults';
import { framesOf, PROTOCOLS } from '../../../support/model-server';
import { sealOf } from '../../../support/model-server/script';

const THOUGHT = { reasoning: 'I should read it.', calls: [READ_A] };
const READ_CALL = {
  id: 'c1',
  type: 'function',
  function: { name: 'read_file', arguments: '{"file_path":"a.txt"}' },
};

const repliesIn = (body) => body.messages.filter(({ role }) => role === 'assistant');

test.each(PROTOCOLS)(
  'reasoning goes back to the model that wrote it, after a restart too, and to no other (%s)',
  async (protocol) => {
    const { run, bodies } = await setUpProvider({ protocol, replies: [THOUGHT, DONE, DONE, DONE] });
    await run();
    await run(['--continue', 'More']);
    await run(['--continue', '--model', 'other-model', 'More']);

    expect(bodies().map((body) => JSON.stringify(body).includes('I should read it.'))).toEqual([
      false,
      true,
      true,
      false,
    ]);
  },
);

test('a session moves between all three protocols, turn by turn', async () => {
  const { run, server } = await setUpProvider({
    replies: ({ results }) => (results.length === turns ? THOUGHT : DONE),
  });
  let turns = 0;

  for (const protocol of [...PROTOCOLS, ...PROTOCOLS.toReversed()]) {
    const { result } = await run([...(turns > 0 ? ['--continue'] : []), 'Go'], { CAIRN_PROTOCOL: protocol });
    expect(result.answer).toBe('Done.');
    turns++;
  }
  expect(server.requests.at(-1).results).toEqual(Array(6).fill('1|alpha'));
});

test.each([
  'The `reasoning_content` in the thinking mode must be passed back to the API.',
  'Missing `reasoning_content` field in the assistant message at message index 2.',
  'thinking is enabled but reasoning_content is missing in assistant tool call message at index 2',
])('a server that demands reasoning gets a placeholder, and is not refused twice: %s', async (message) => {
  const { run, bodies } = await setUpProvider({
    replies({ body, results }) {
      if (repliesIn(body).some((reply) => !reply.reasoning_content)) return refuse(message);
      return results.length === 0 ? { calls: [READ_A] } : DONE;
    },
  });

  expect((await run()).of('step_failed')).toHaveLength(1);
  const second = await run();
  expect(second.of('step_failed')).toEqual([]);
  expect(second.result.answer).toBe('Done.');
  expect(repliesIn(bodies().at(-1))[0].reasoning_content).toBe('(none)');
});

test.each([
  refuse(
    "'messages.2' : for 'role:assistant' the following must be satisfied[('messages.2' : property 'reasoning_content' is unsupported)]",
  ),
  {
    status: 422,
    body: {
      detail: [{ type: 'extra_forbidden', loc: ['body', 'messages', 2, 'assistant', 'reasoning_content'] }],
    },
  },
])('a server that refuses reasoning stops getting it, and that is remembered (%#)', async (refusal) => {
  const { run } = await setUpProvider({
    replies({ body, results }) {
      if (repliesIn(body).some((reply) => 'reasoning_content' in reply)) return refusal;
      return results.length === 0 ? THOUGHT : DONE;
    },
  });

  expect((await run()).result.answer).toBe('Done.');
  expect((await run()).of('step_failed')).toEqual([]);
});

test('two errors that contradict each other end the turn instead of flipping for ever', async () => {
  const { run, server } = await setUpProvider({
    replies({ body, results }) {
      if (results.length === 0) return { calls: [READ_A] };
      return refuse(
        repliesIn(body)[0].reasoning_content
          ? "property 'reasoning_content' is unsupported"
          : 'reasoning_content is missing',
      );
    },
  });

  const { result, outputs } = await run();
  expect([result.error.code, outputs.length]).toEqual(['model.refused', 2]);
  expect(server.requests).toHaveLength(13);
});

test.each([
  [{ reasoning: 'Hm.' }, { reasoning: 'Hm.' }],
  [{ reasoning: 'Hm.', reasoning_content: 'Hm.' }, { reasoning_content: 'Hm.' }],
])('reasoning is taken once from a chunk, and goes back under its own name (%j)', async (sent, expected) => {
  const frames = sse(delta(sent), delta({ tool_calls: [READ_CALL] }, 'tool_calls'));
  const { run, bodies } = await setUpProvider({ replies: [{ frames }, DONE] });
  await run();

  expect(repliesIn(bodies()[1])).toEqual([
    { role: 'assistant', content: null, tool_calls: [READ_CALL], ...expected },
  ]);
});

test("Gemini's signature goes back on its own call, and another model's call gets the stand-in", async () => {
  const extra_content = { google: { thought_signature: 'signed' } };
  const batch = [
    { ...READ_CALL, extra_content },
    { ...READ_CALL, id: 'c2' },
  ];
  const missing = {
    status: 400,
    body: [
      {
        error: { code: 400, message: 'Function call is missing a thought_signature in functionCall parts.' },
      },
    ],
  };

  const { run, bodies } = await setUpProvider({
    replies({ body, results }) {
      if (body.model === 'other') return results.length === 0 ? { calls: [READ_A] } : DONE;
      if (repliesIn(body).some(({ tool_calls: calls }) => calls && !calls[0].extra_content)) return missing;
      return results.length === 1 ? { frames: sse(delta({ tool_calls: batch }, 'stop')) } : DONE;
    },
  });
  await run(['--model', 'other', 'Go']);
  const { result, of } = await run(['--continue', '--model', 'gemini-test', 'More']);

  expect(result.answer).toBe('Done.');
  expect(of('step_failed')[0].error.message).toContain('(400 Function call is missing a thought_signature');
  expect(
    repliesIn(bodies().at(-1)).flatMap(({ tool_calls: calls = [] }) =>
      calls.map((call) => call.extra_content),
    ),
  ).toEqual([
    { google: { thought_signature: 'skip_thought_signature_validator' } },
    extra_content,
    undefined,
  ]);
});

test("a router's reasoning details go back whole, and a stale signature is replaced once", async () => {
  const piece = (more) =>
    delta({ reasoning: more.text, reasoning_details: [{ type: 'reasoning.text', index: 0, ...more }] });
  const frames = sse(
    piece({ text: 'Let me ' }),
    piece({ text: 'see.' }),
    piece({ signature: 'old' }),
    delta({ tool_calls: [READ_CALL] }, 'tool_calls'),
  );
  const raw = JSON.stringify({ error: { message: 'Thought signature is not valid.' } });

  const { run, bodies } = await setUpProvider({
    replies: [{ frames }, refuse('Provider returned error', 400, { metadata: { raw } }), DONE],
  });
  const { result, of } = await run();

  expect(repliesIn(bodies()[1])[0].reasoning_details).toEqual([
    { type: 'reasoning.text', index: 0, text: 'Let me see.', signature: 'old' },
  ]);
  expect(of('step_failed')[0].error.message).toContain('Thought signature is not valid.');
  expect(repliesIn(bodies()[2])[0].reasoning_details).toMatchObject([
    { data: 'skip_thought_signature_validator' },
  ]);
  expect(result.answer).toBe('Done.');
});

test("Anthropic's thinking blocks go back exactly and in order, redacted ones too, and unsigned ones do not", async () => {
  const event = (type, body) => `event: ${type}\ndata: ${JSON.stringify({ type, ...body })}\n\n`;
  const signed = (thinking) => ({ type: 'thinking', thinking, signature: sealOf('test-model', thinking) });
  const blocks = [
    signed(' First. \n'),
    { type: 'redacted_thinking', data: 'sealed' },
    { type: 'text', text: 'Reading.' },
    signed(''),
    { type: 'tool_use', id: 'toolu_1', name: 'read_file', input: { file_path: 'a.txt' } },
  ];
  const frames = [{ type: 'thinking', thinking: 'Unsigned.', signature: '' }, ...blocks].flatMap(
    (block, index) => [
      event('content_block_start', { index, content_block: block }),
      event('content_block_stop', { index }),
    ],
  );

  const ending = framesOf('anthropic', { finish: 'tool_use' }).slice(-2);
  const { run, bodies } = await setUpProvider({
    protocol: 'anthropic',
    replies: [{ frames: [...frames, ...ending] }, DONE],
  });

  expect((await run()).outputs).toEqual(['1|alpha']);
  expect(bodies()[1].messages[1].content).toEqual(blocks);
});

test.each([
  ['anthropic', 'messages.1.content.0: Invalid `signature` in `thinking` block'],
  ['anthropic', '`thinking` blocks in the latest assistant message cannot be modified'],
  ['anthropic', 'The thinking block is bound to a different conversation'],
  ['openai-responses', 'The encrypted content for item rs_1 could not be verified.'],
])(
  'refused reasoning leaves the session for good, at the cost of one request (%s: %s)',
  async (protocol, message) => {
    const { run } = await setUpProvider({
      protocol,
      replies({ body, results }) {
        if (JSON.stringify(body).includes('I should read it.')) return refuse(message);
        return results.length === 0 ? THOUGHT : DONE;
      },
    });

    expect((await run(['--effort', 'high', 'Go'])).of('step_failed')).toHaveLength(1);
    const next = await run(['--continue', 'More']);
    expect(next.of('step_failed')).toEqual([]);
    expect(next.result.answer).toBe('Done.');
  },
);

test('the system prompt and the tools of a resumed session are those that its signatures were made under', async () => {
  const { run, bodies } = await setUpProvider({ protocol: 'anthropic', replies: [THOUGHT, DONE, DONE] });
  await run();
  await run(['--continue', '--mode', 'plan', 'More'], {
    CAIRN_SYSTEM_PROMPT: 'Be someone else.',
    TZ: 'Pacific/Kiritimati',
  });

  const [first, , last] = bodies();
  expect([last.system, last.tools]).toEqual([first.system, first.tools]);
});

test.each([
  ['openai', 'high', { reasoning_effort: 'high' }],
  ['openai', 'off', { reasoning_effort: 'none' }],
  ['openai-responses', 'low', { reasoning: { effort: 'low', summary: 'auto' }, store: false }],
  ['anthropic', 'medium', { thinking: { type: 'adaptive' }, output_config: { effort: 'medium' } }],
  ['anthropic', 'off', { thinking: { type: 'disabled' } }],
])("the effort is sent in each protocol's words (%s, %s)", async (protocol, effort, expected) => {
  const { run, bodies } = await setUpProvider({ protocol, replies: [DONE] });
  await run(['--effort', effort, 'Go']);
  expect(bodies()[0]).toMatchObject(expected);
});

test.each([
  ['qwen-plus', 'adaptive', 'adaptive thinking is not supported on this model', 'enabled'],
  [
    'claude-haiku-4-5',
    'enabled',
    '"thinking.type.enabled" is not supported for this model. Use "thinking.type.adaptive".',
    'adaptive',
  ],
])('%s is asked to think the other way when it refuses %s', async (model, refused, message, accepted) => {
  const { run, bodies } = await setUpProvider({
    protocol: 'anthropic',
    replies: ({ body }) => (body.thinking.type === refused ? refuse(message) : DONE),
  });
  await run(['--model', model, '--effort', 'high', 'Go']);
  await run(['--model', model, '--effort', 'low', 'Go']);

  expect(bodies().map(({ thinking }) => thinking.type)).toEqual([refused, accepted, accepted]);
});

test('a model that cannot reason with tools on Chat Completions goes on without, and the user is told', async () => {
  const message =
    "Function tools with reasoning_effort are not supported for gpt-5.6 in /v1/chat/completions. Use /v1/responses, or set reasoning_effort to 'none'.";
  const { run } = await setUpProvider({
    replies: ({ body }) => (body.reasoning_effort === 'none' ? DONE : refuse(message)),
  });
  const { result, stderr } = await run();

  expect(result.answer).toBe('Done.');
  expect(stderr).toContain('reasoning is off');
});

test('an effort that is refused becomes the nearest with a warning, and other levels are still sent', async () => {
  const refusal = refuse("Unsupported value: 'reasoning_effort' does not support 'none' with this model.");
  const { run, bodies } = await setUpProvider({
    replies: ({ body }) => (body.reasoning_effort === 'none' ? refusal : DONE),
  });

  expect((await run(['--effort', 'off', 'Go'])).warnings).toEqual(['notice.effortNearest']);
  await run(['--effort', 'high', 'Go']);
  expect(bodies().map((body) => body.reasoning_effort)).toEqual(['none', 'low', 'high']);
});

test.each([
  ['tags split across chunks', ['<th', 'ink>Hm', '.</thi', 'nk>\n\nThe answer.'], 'The answer.'],
  ['a closer alone, after a template wrote the opener', ['Hm.\n</th', 'ink>\n\nThe answer.'], 'The answer.'],
  [
    'tags that the answer speaks of',
    ['Wrap it in <think>', ' and </think>\n'],
    'Wrap it in <think> and </think>\n',
  ],
  ['a closer in a sentence', ['The `</think>` tag ends it.'], 'The `</think>` tag ends it.'],
  ['a closer in a code block', ['```\n</think>\n```'], '```\n</think>\n```'],
  ['text that only starts like a tag', ['<th', 'ead>'], '<thead>'],
])('think tags: %s', async (_, pieces, answer) => {
  const frames = sse(...pieces.map((content) => delta({ content })), delta({}, 'stop'));
  const { run, bodies } = await setUpProvider({ replies: [{ frames }, DONE] });

  expect((await run()).result.answer).toBe(answer);
  await run(['--continue', 'More']);
  expect(repliesIn(bodies()[1])).toEqual([{ role: 'assistant', content: pieces.join('') }]);
});
