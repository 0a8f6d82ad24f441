import { expect, test } from 'vitest';
import { AT_LIMIT, delta, DONE, READ_A, refuse, setUpProvider, sse } from '../../../support/faults';
import { PROTOCOLS } from '../../../support/model-server';

const [A, B] = ['{"file_path":"a.txt"}', '{"file_path":"b.txt"}'];
const piece = (fields, name, json) => ({ ...fields, function: { name, arguments: json } });
const read = (fields, json) => piece(fields, 'read_file', json);
const more = (fields, json) => piece(fields, undefined, json);

const idsIn = (body) => body.messages.flatMap(({ tool_calls: calls = [] }) => calls.map(({ id }) => id));

test.each([
  ['no index, in one chunk', [[read({ id: 'a' }, A), read({ id: 'b' }, B)]]],
  ['no index, one a chunk', [[read({ id: 'a' }, A)], [read({ id: 'b' }, B)]]],
  [
    'no index, in pieces',
    [[read({ id: 'a' }, A.slice(0, 5))], [more({}, A.slice(5))], [read({ id: 'b' }, B)]],
  ],
  ['no index and empty ids', [[read({ id: '' }, A), read({ id: '' }, B)]]],
  ['index 0 for all', [[read({ index: 0, id: 'a' }, A)], [read({ index: 0, id: 'b' }, B)]]],
  [
    'index 0 for all, and no ids',
    [[read({ index: 0 }, A)], [read({ index: 0 }, '')], [more({ index: 0 }, B)]],
  ],
  ['index 0 for all, and the name only once', [[read({ index: 0 }, A)], [more({ index: 0 }, B)]]],
  [
    'an empty id and name on later pieces',
    [
      [read({ index: 0, id: 'a' }, '')],
      [piece({ index: 0, id: '' }, '', A)],
      [read({ index: 1, id: 'b' }, B)],
    ],
  ],
  [
    'no arguments key at first',
    [
      [read({ index: 0, id: 'a' })],
      [more({ index: 0 }, A)],
      [read({ index: 1, id: 'b' })],
      [more({ index: 1 }, B)],
    ],
  ],
  [
    'the name on every piece',
    [
      [read({ index: 0, id: 'a' }, A.slice(0, 5))],
      [read({ index: 0 }, A.slice(5))],
      [read({ index: 1, id: 'b' }, B)],
    ],
  ],
  [
    'interleaved pieces',
    [
      [read({ index: 0, id: 'a' }, '{'), read({ index: 1, id: 'b' }, '{')],
      [more({ index: 1 }, B.slice(1)), more({ index: 0 }, A.slice(1))],
    ],
  ],
  ['the same id twice', [[read({ index: 0, id: 'a' }, A), read({ index: 1, id: 'a' }, B)]]],
  [
    'arguments as an object',
    [[read({ index: 0, id: 'a' }, JSON.parse(A)), read({ index: 1, id: 'b' }, JSON.parse(B))]],
  ],
])('two calls stay two calls with %s', async (_, chunks) => {
  const frames = sse(
    ...chunks.map((calls) => delta({ tool_calls: calls })),
    delta({}, 'tool_calls'),
    '[DONE]',
  );
  const { run, server } = await setUpProvider({ replies: [{ frames }, DONE] });

  expect((await run()).outputs).toEqual(['1|alpha', '1|beta']);
  expect(server.requests[1].results).toEqual(['1|alpha', '1|beta']);
});

test("Kimi's repeated ids go back to Kimi as they were, and to any other model as unique ones", async () => {
  const call = (file_path) => ({
    calls: [{ name: 'read_file', id: 'functions.read_file:0', args: { file_path } }],
  });
  const { run, bodies, server } = await setUpProvider({
    replies: [call('a.txt'), call('b.txt'), DONE, DONE, DONE],
  });

  await run(['--model', 'kimi-k2.5', 'Go']);
  await run(['--continue', '--model', 'other', 'More']);
  await run(['--continue', 'More'], { CAIRN_PROTOCOL: 'anthropic' });

  expect(idsIn(bodies()[2])).toEqual(['functions.read_file:0', 'functions.read_file:0']);
  expect(idsIn(bodies()[3])).toEqual(['call_1_1', 'call_2_1']);
  expect(server.requests.slice(2).map(({ results }) => results)).toEqual(
    Array.from({ length: 3 }, () => ['1|alpha', '1|beta']),
  );
});

test.each(PROTOCOLS)(
  'ids that repeat or have odd characters never reach a strict server (%s)',
  async (protocol) => {
    const call = (id) => ({ calls: [{ ...READ_A, id }] });
    const { run } = await setUpProvider({
      protocol,
      replies: [call('same'), call('same'), call('a b:0'), call(''), DONE],
    });
    expect((await run()).outputs).toHaveLength(4);
  },
);

test('a server that takes only ids of nine letters and digits gets those', async () => {
  const { run, bodies } = await setUpProvider({
    replies({ body, results }) {
      const bad = idsIn(body).find((id) => !/^[a-z\d]{9}$/i.test(id));
      if (bad) return refuse(`Tool call id was ${bad} but must be a-z, A-Z, 0-9, with a length of 9.`);
      return results.length < 2 ? { calls: [READ_A] } : DONE;
    },
  });

  expect((await run()).result.answer).toBe('Done.');
  expect(idsIn(bodies().at(-1))[0]).toBe(idsIn(bodies().at(-2))[0]);
});

test('calls run when the finish reason says stop, and an empty finish reason is not the end', async () => {
  const frames = sse(
    delta({ content: 'Rea' }, ''),
    delta({ content: 'ding.' }, ''),
    delta({}, 'stop'),
    delta({ tool_calls: [read({ index: 0, id: 'a' }, A)] }),
  );
  const { run } = await setUpProvider({ replies: [{ frames }, DONE] });
  const { of, outputs } = await run();

  expect(of('reply')[0].text).toBe('Reading.');
  expect(outputs).toEqual(['1|alpha']);
});

test.each(PROTOCOLS)(
  'blank arguments mean none, and only what the schema expects is decoded twice (%s)',
  async (protocol) => {
    const calls = [
      { name: 'todo_list', args: '' },
      { name: 'read_file', args: JSON.stringify(A) },
      { name: 'todo_set', args: { todos: '[{"content":"One","status":"pending"}]' } },
      { name: 'write_file', args: { file_path: 'c.json', content: '{"a": [1]}' } },
    ];
    const { run, read: readFile } = await setUpProvider({ protocol, replies: [{ calls }, DONE] });

    expect((await run(['-y', 'Go'])).outputs.slice(0, 3)).toEqual(['No todos.', '1|alpha', '[ ] One']);
    expect(readFile('c.json')).toBe('{"a": [1]}');
  },
);

test.each(PROTOCOLS)(
  'malformed arguments never run, whatever the finish reason, and go back as {} (%s)',
  async (protocol) => {
    const calls = [{ name: 'bash', args: '{"command": "touch ran' }];
    const { run, has, server } = await setUpProvider({ protocol, replies: [{ calls }, DONE] });

    expect((await run(['-y', 'Go'])).result.answer).toBe('Done.');
    expect(has('ran')).toBe(false);
    expect(server.requests[1].results).toEqual([expect.stringContaining('not valid JSON')]);
  },
);

test.each(PROTOCOLS)(
  'a call cut by the output limit never runs, and the model gets three more tries (%s)',
  async (protocol) => {
    const cut = { calls: [{ name: 'bash', args: { command: 'touch ran' } }], finish: AT_LIMIT[protocol] };
    const { run, has, bodies } = await setUpProvider({ protocol, replies: () => cut });

    expect((await run(['-y', 'Go'])).result).toMatchObject({
      exitCode: 1,
      error: { code: 'model.keepsCutting' },
    });
    expect(has('ran')).toBe(false);
    expect(bodies()).toHaveLength(4);
    expect(JSON.stringify(bodies()[1])).toContain('Work in smaller pieces');
  },
);

test("llama.cpp's 500 for a call that it cannot parse gets one more try, and no backoff", async () => {
  const { run, server } = await setUpProvider({
    config: 'retry:\n  firstDelaySeconds: 60\n',
    replies: () => refuse('Failed to parse tool call arguments as JSON', 500),
  });
  const { code, of } = await run();

  expect(code).toBe(1);
  expect(server.requests).toHaveLength(2);
  expect(of('retry').map(({ waitMs }) => waitMs)).toEqual([0]);
});

test.each(PROTOCOLS)(
  'a call with an impossible name, and half an emoji anywhere, do not poison the session (%s)',
  async (protocol) => {
    const calls = [
      { name: 'no such tool!', args: '{"a": "\\ud83d"}' },
      { name: 'read_file', args: { file_path: 'long.txt' } },
    ];
    const files = { 'long.txt': `${'x'.repeat(1998)}${'😀'.repeat(20)}` };
    const { run } = await setUpProvider({ protocol, files, replies: [{ text: 'Half \ud83d', calls }, DONE] });

    expect((await run()).result.answer).toBe('Done.');
  },
);

test.each(PROTOCOLS)(
  'a denied call, and a reply of only blanks beside its calls, are replayed validly (%s)',
  async (protocol) => {
    const { run, server } = await setUpProvider({
      protocol,
      replies: [{ text: '\n\n', calls: [{ name: 'bash', args: { command: 'touch x' } }, READ_A] }, DONE],
    });
    await run();
    expect(server.requests[1].results).toEqual([expect.stringMatching(/^Denied/), '1|alpha']);
  },
);

test.each([
  [400, 'registry.ollama.ai/library/gemma3:latest does not support tools'],
  [400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'],
  [500, 'tools param requires --jinja flag'],
  [404, 'No endpoints found that support tool use.'],
])(
  'a model with no tools still chats, also about calls that another made: %s %s',
  async (status, message) => {
    const { run, bodies } = await setUpProvider({
      replies({ body, results }) {
        if (body.model === 'test-model') return results.length === 0 ? { calls: [READ_A] } : DONE;
        return body.tools ? refuse(message, status) : { text: 'Just chatting.' };
      },
    });
    await run();
    const { result, warnings } = await run(['--continue', '--model', 'plain', 'More']);

    expect(result.answer).toBe('Just chatting.');
    expect(warnings).toEqual(['notice.noTools']);
    expect(
      bodies()
        .at(-1)
        .messages.map(({ role }) => role),
    ).toEqual(['system', 'user', 'assistant', 'user', 'assistant', 'user']);
    expect(JSON.stringify(bodies().at(-1))).toContain('1|alpha');
  },
);

test.each([
  ["Invalid schema for function 'grep': 'context' is not valid"],
  ['* GenerateContentRequest.tools[0].function_declarations[5].parameters.properties: should be non-empty'],
])('a tool whose schema is refused is named and left out: %s', async (message) => {
  const namesIn = (body) => body.tools.map((tool) => tool.function.name);
  const { run, bodies } = await setUpProvider({
    replies: ({ body }) => (namesIn(body).includes('grep') ? refuse(message) : DONE),
  });
  const { result, stderr } = await run();

  expect(result.answer).toBe('Done.');
  expect(stderr).toContain('refused the schema of the tool grep');
  expect(namesIn(bodies()[1])).toEqual(namesIn(bodies()[0]).filter((name) => name !== 'grep'));
});
