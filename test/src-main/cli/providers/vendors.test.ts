import { expect, test } from 'vitest';
import { DONE, makePng, READ_A, refuse, setUpProvider, sse } from '../../../support/faults';

test.each([
  "messages.content.type is invalid, allowed values: ['text']",
  "messages.content.type 参数非法，取值范围 ['text']",
])('a text-only model that says "%s" gets names in place of images from then on', async (said) => {
  const { run } = await setUpProvider({
    files: { 'p.png': await makePng(4, 4) },
    replies: ({ text }) => (text.includes('image_url') ? refuse(said, 400, { code: '1210' }) : DONE),
  });

  expect(await run(['--image', 'p.png', 'Look'])).toMatchObject({ code: 0, warnings: ['notice.noImages'] });
  expect((await run(['--image', 'p.png', 'Look'])).of('step_failed')).toEqual([]);
});

test.each([
  'Allocated quota exceeded, please increase your quota limit.',
  'You exceeded your current quota, please check your plan and billing details. For details, see: https://help.aliyun.com/zh/model-studio/error-code#token-limit',
  'concurrency allocated quota exceeded',
])('DashScope’s limit of tokens a minute is waited out: %s', async (said) => {
  const { run } = await setUpProvider({ replies: [refuse(said, 429, { code: 'insufficient_quota' }), DONE] });
  expect((await run()).code).toBe(0);
});

const failedResponse = (code: string) => ({
  frames: sse({ type: 'response.failed', response: { status: 'failed', error: { code, message: 'No.' } } }),
});

test.each([
  [
    'anthropic',
    'model.quota',
    refuse('You have reached your API usage limits', 429, {
      type: 'rate_limit_error',
      details: { error_code: 'enforced_spend_limit_reached' },
    }),
  ],
  ['anthropic', 'model.quota', refuse('You have reached your specified workspace API usage limits.')],
  ['openai', 'model.quota', refuse('week allocated quota exceeded.', 429, { code: 'throttling' })],
  ['openai', 'model.quota', refuse('已达到 5 小时的使用上限。', 429, { code: '1308' })],
  [
    'openai',
    'model.balance',
    refuse('You exceeded your current quota.', 429, { code: 'insufficient_quota' }),
  ],
  ['openai', 'model.balance', refuse('You requested up to 65536 tokens, but can only afford 12.', 402)],
  ['openai', 'model.blocked', refuse('Content Exists Risk')],
  ['openai-responses', 'model.blocked', failedResponse('bio_policy')],
  ['openai-responses', 'model.blocked', failedResponse('misalignment_policy_violation')],
])('what cannot succeed is asked once (%s, %s, %#)', async (protocol, code, refusal) => {
  const { run, bodies } = await setUpProvider({ protocol, replies: () => refusal });
  expect([JSON.stringify((await run()).result), bodies().length]).toEqual([expect.stringContaining(code), 1]);
});

test('OpenRouter’s credit check is met with a cap, which the next turn does not keep', async () => {
  const short = refuse(
    'This request requires more credits, or fewer max_tokens. You requested up to 65536 tokens, but can only afford 30104.',
    402,
  );
  const { run, bodies } = await setUpProvider({ replies: [short, DONE, DONE] });

  expect(await run()).toMatchObject({ code: 0, warnings: ['notice.lowCredit'] });
  await run();
  expect(bodies().map((body) => body.max_tokens)).toEqual([undefined, 27_093, undefined]);
});

test('DeepSeek is allowed a long reply from the start, and any other model once its server has cut one', async () => {
  const cut = { calls: [{ name: 'write_file', args: '{"file_path": "a' }], finish: 'length' };
  const { run, bodies } = await setUpProvider({ replies: [DONE, cut, DONE] });

  await run(['--model', 'deepseek-v4-pro', 'Go']);
  await run();
  expect(bodies().map((body) => body.max_tokens)).toEqual([32_000, undefined, 32_000]);
});

test.each([
  'The number of tokens to keep from the initial prompt is greater than the context length (n_keep: 10247 >= n_ctx: 8192)',
  'Context size has been exceeded.',
])('LM Studio’s "%s" leads to compaction', async (said) => {
  const { run, server } = await setUpProvider({
    files: { 'a.txt': 'some words\n'.repeat(1900) },
    replies: ({ text, results, body }) => {
      if (text.length > 25_000 && body.tools) return { status: 400, body: { error: said } };
      return results.length > 0 || !body.tools ? DONE : { calls: [READ_A] };
    },
  });
  const { code, of, warnings } = await run();
  expect([code, warnings]).toEqual([0, []]);
  expect(JSON.stringify(of('step_failed'))).toContain('model.overflow');
  expect(server.requests.at(-1).results).toEqual([expect.stringMatching(/some words[^]*trimmed/)]);
});

test.each([
  { finish: 'function_call_filter: MALFORMED_FUNCTION_CALL' },
  { finish: 'function_call_filter: MALFORMED_FUNCTION_CALL', text: 'I will read it.' },
  { finish: 'aborted', text: 'The answer is' },
  { finish: 'never_seen_before', calls: [READ_A] },
])('a reply that ends with %j is asked for again, and its calls do not run', async (broken) => {
  const { run } = await setUpProvider({ replies: [broken, DONE] });
  const { result, outputs } = await run();
  expect([result.answer, outputs.join().includes('alpha')]).toEqual(['Done.', false]);
});

test('an unknown ending is given up after three, and Gemini’s filter after one', async () => {
  for (const [finish, requests] of [
    ['odd', 3],
    ['content_filter: PROHIBITED_CONTENT', 1],
  ] as const) {
    const { run, bodies } = await setUpProvider({ replies: () => ({ finish }) });
    expect([(await run()).code, bodies().length]).toEqual([1, requests]);
  }
});
