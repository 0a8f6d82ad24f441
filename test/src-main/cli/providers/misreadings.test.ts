import { expect, test } from 'vitest';
import { DONE, makePng, READ_A, refuse, setUpProvider } from '../../../support/faults';

const THOUGHT = { reasoning: 'I should read it.', calls: [READ_A] };

test.each([
  ['openai-responses', refuse('The input must include at least one message from the store.')],
  ['openai-responses', refuse('We have limited access to this reasoning for safety.')],
  ['anthropic', refuse('When thinking is enabled, a prefill is not allowed.')],
  ['openai', refuse('Parallel tool calling is not supported.')],
  ['openai', refuse('This model does not support image/gif.')],
  ['openai', refuse('reasoning_content is longer than its limit')],
  ['openai', { status: 422, body: { detail: [{ msg: 'Too odd', input: 'It does not support tools' }] } }],
  ['openai', refuse("[{'type': 'string_type', 'loc': ('body',), 'input': 'We hit a rate limit'}]")],
])('an ordinary refusal is not taken for a known one (%s, %j)', async (protocol, refusal) => {
  const { run } = await setUpProvider({ protocol, replies: [refusal, DONE] });
  const { of, warnings } = await run(['--effort', 'high', 'Go']);

  expect(JSON.stringify(of('step_failed'))).toContain('model.refused');
  expect(warnings).toEqual(['notice.withheld.params']);
});

test('a model that cannot stop thinking keeps its way of thinking', async () => {
  const refusal = refuse(
    '"thinking.type.disabled" is not supported for this model. Use "thinking.type.adaptive" and "output_config.effort".',
  );
  const { run, bodies } = await setUpProvider({
    protocol: 'anthropic',
    replies: ({ body }) => (body.thinking?.type === 'disabled' ? refusal : DONE),
  });

  expect((await run(['--effort', 'off', 'Go'])).warnings).toEqual(['notice.effortNearest']);
  await run(['--effort', 'high', 'Go']);
  expect(bodies().map(({ thinking }) => thinking?.type)).toEqual(['disabled', 'adaptive', 'adaptive']);
  expect(bodies()[1]).toMatchObject({
    thinking: { display: 'summarized' },
    output_config: { effort: 'low' },
  });
});

test('a relay that refuses only the display of thinking loses only that', async () => {
  const refusal = refuse('thinking.adaptive.display: Extra inputs are not permitted');
  const { run, bodies } = await setUpProvider({ protocol: 'anthropic', replies: [refusal, DONE] });
  await run(['--effort', 'high', 'Go']);

  expect(bodies()[1].thinking).toEqual({ type: 'adaptive' });
});

test.each([
  ['off', 'Reasoning is mandatory for this endpoint and cannot be disabled.', 'notice.effortNearest'],
  ['off', 'Budget 0 is invalid. This model only works in thinking mode.', 'notice.effortNearest'],
  ['high', '"llama3.2" does not support thinking', 'notice.effortIgnored'],
])('the effort %s gives way when it is refused without its name: %s', async (effort, message, warning) => {
  const { run } = await setUpProvider({
    replies: ({ body }) => (['none', 'high'].includes(body.reasoning_effort) ? refuse(message) : DONE),
  });
  const { result, warnings } = await run(['--effort', effort, 'Go']);

  expect([result.answer, warnings]).toEqual(['Done.', [warning]]);
});

test('an output cap that is too high is lowered, and not renamed', async () => {
  const refusal = refuse('`max_tokens` must be less than or equal to `8192`');
  const { run, bodies } = await setUpProvider({
    config: 'maxOutputTokens: 9000\n',
    replies: [refusal, DONE],
  });
  await run();

  expect(bodies().map((body) => body.max_tokens)).toEqual([9000, 8192]);
});

test.each([
  refuse("Item with id 'rs_1' not found. Items are not persisted when `store` is set to false.", 404),
  refuse("Item 'rs_1' of type 'reasoning' was provided without its required following item."),
])('a refused reasoning item is left out, and the vendor still stores nothing (%#)', async (refusal) => {
  const { run, bodies } = await setUpProvider({
    protocol: 'openai-responses',
    replies: [THOUGHT, refusal, DONE],
  });

  expect((await run()).result.answer).toBe('Done.');
  expect(bodies()[2]).toMatchObject({ store: false, reasoning: { summary: 'auto' } });
  expect(JSON.stringify(bodies()[2])).not.toContain(THOUGHT.reasoning);
});

test('learning a window does not store a change that has not worked', async () => {
  const { run, bodies } = await setUpProvider({
    replies: [refuse('stream_options is odd'), refuse('maximum context length is 8192 tokens'), DONE],
  });
  await run();
  await run();

  expect(bodies()[2]).toHaveProperty('stream_options');
});

test('a rate limit that speaks of images costs the session none', async () => {
  const { run, bodies } = await setUpProvider({
    files: { 'a.png': await makePng(8, 8) },
    replies: [refuse('Limit on input images per minute exceeded', 429), DONE],
  });
  await run(['--image', 'a.png', 'Look']);

  expect(bodies()[1]).toEqual(bodies()[0]);
});

test("a key's invalid signature costs the session no reasoning", async () => {
  const { run, bodies } = await setUpProvider({
    replies: [THOUGHT, refuse('JWT: invalid signature', 401), DONE],
  });

  expect((await run()).result.error?.code).toBe('model.auth');
  await run(['--continue', 'More']);
  expect(JSON.stringify(bodies()[2])).toContain(THOUGHT.reasoning);
});

test('a redirect is reported, and not the 404 of the path that was guessed next, with no key in it', async () => {
  const apiKey = 'sk-right-0123456789';
  const headers = { location: `/login/${apiKey}?token=${apiKey}` };
  const { run, filesHolding } = await setUpProvider({ apiKey, replies: () => ({ status: 302, headers }) });
  const { result } = await run();

  expect(result.error.message).toContain('302 → /login/[key hidden])');
  expect(filesHolding(apiKey)).toEqual([]);
});
