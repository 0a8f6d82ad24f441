import { describe, expect, test } from 'vitest';
import { knownQuirks } from '../../../core/model/quirks';
import { usageOf } from '../../../core/model/adapters/openai-chat-usage';
import { phrase, translate } from '../../../resources/translations';
import { startEngine, until } from '../../support/engine';
import { DONE, READ_A, refuse, setUpProvider } from '../../support/faults';
import { REFUSALS } from '../../support/model-server/vendors';
import { startAtVendor } from '../../support/vendor';

const ANTHROPIC = 'https://api.anthropic.com/v1';
const GLM = 'https://api.z.ai/api/paas/v4';
const GLM_PLAN = 'https://open.bigmodel.cn/api/coding/paas/v4';
const QWEN = 'https://dashscope-intl.aliyuncs.com/compatible-mode/v1';
const QWEN_PLAN = 'https://coding-intl.dashscope.aliyuncs.com/v1';
const KIMI_PLAN = 'https://api.kimi.com/coding/v1';
const GATEWAY = 'https://gateway.example/v1';

const protocolAt = (url: string) => ([ANTHROPIC, KIMI_PLAN].includes(url) ? 'anthropic' : 'openai');

describe('effort', () => {
  const SHOWN = { type: 'adaptive', display: 'summarized' };

  test.each([
    [ANTHROPIC, 'claude-opus-5-5', 'off', { thinking: SHOWN, output_config: { effort: 'low' } }],
    [ANTHROPIC, 'claude-haiku-5-5', 'off', { thinking: { type: 'disabled' } }],
    [GLM, 'glm-5.3', 'off', { thinking: { type: 'enabled' }, reasoning_effort: 'low' }],
    [GLM_PLAN, 'glm-5.3-flash', 'medium', { reasoning_effort: 'high', tool_stream: true }],
    [QWEN, 'qwen3.7-plus', 'low', { enable_thinking: true, thinking_budget: 2048 }],
    [QWEN_PLAN, 'qwen3.7-plus', 'medium', { enable_thinking: true, thinking_budget: 8192 }],
    [QWEN, 'qwen3.7-plus', 'high', { enable_thinking: true }],
    [KIMI_PLAN, 'k3', 'medium', { output_config: { effort: 'high' } }],
  ])('%s is asked at once for what %s takes in place of %s', async (url, model, effort, expected) => {
    const { ask, bodies } = await startAtVendor(url, model, {
      protocol: protocolAt(url),
      config: `effort: "${effort}"`,
      replies: [DONE],
    });
    await ask('Go');
    expect(bodies()).toMatchObject([expected]);
    expect('thinking_budget' in bodies()[0]).toBe('thinking_budget' in expected);
  });

  test.each([
    [ANTHROPIC, 'claude-opus-5-5'],
    [GLM, 'glm-5.3'],
  ])('%s writes a summary with %s', async (url, model) => {
    const { ask, events } = await startAtVendor(url, model, {
      protocol: protocolAt(url),
      replies: ({ body }) => ({ text: body.tools ? 'A long answer. '.repeat(400) : 'The notes.' }),
    });
    for (const text of ['One', 'Two', 'Three']) await ask(text);
    await ask('/compact');

    expect((await until(() => events('context.compacted')[0])).summary).toContain('The notes.');
  });

  test.each([
    ['off', REFUSALS.glmThinks, 'low'],
    ['medium', REFUSALS.glmThinks, 'high'],
    ['medium', '该模型始终思考，不支持关闭思考；请使用 low、high 或 max。', 'high'],
    ['off', '该模型始终思考，不支持关闭思考', 'low'],
    ['off', 'The value of the enable_thinking parameter is restricted to True.', 'low'],
    [
      'low',
      "Unsupported value: 'low' is not supported for reasoning_effort. Supported values are: 'high'.",
      'high',
    ],
  ])('the effort %s, refused with "%s", becomes %s and stays so', async (effort, message, taken) => {
    const { run, bodies } = await setUpProvider({
      replies: ({ body }) => (body.reasoning_effort === taken ? DONE : refuse(message)),
    });
    expect((await run(['--effort', effort, 'Go'])).warnings).toEqual(['notice.effortNearest']);
    await run(['--effort', effort, 'Go']);

    expect(bodies().slice(1)).toMatchObject([{ reasoning_effort: taken }, { reasoning_effort: taken }]);
  });

  test('a model that refuses every level in turn uses its own', async () => {
    const { run, bodies } = await setUpProvider({
      replies: ({ body: { reasoning_effort: level } }) =>
        level ? refuse(`Bad reasoning level '${level}'`) : DONE,
    });
    expect((await run(['--effort', 'high', 'Go'])).warnings.at(-1)).toBe('notice.effortIgnored');
    expect(bodies().map((body) => body.reasoning_effort)).toEqual(['high', 'medium', 'low', undefined]);
  });
});

describe('cache marks', () => {
  const files = { 'a.txt': 'alpha' };
  const marksIn = ({ messages }) =>
    messages.flatMap((message, index) =>
      JSON.stringify(message).includes('"cache_control"') ? [index] : [],
    );
  const unmarked = ({ messages }) =>
    JSON.stringify(messages, (key, value) => (key === 'cache_control' ? undefined : value)).slice(0, -1);

  test.each([
    [QWEN, 'qwen3.7-plus'],
    [GATEWAY, 'claude-sonnet-5'],
    ['https://openrouter.ai/api/v1', 'anthropic/claude-sonnet-5'],
  ])('move with the conversation at %s for %s, and nothing else changes', async (url, model) => {
    const usage = { input: 10, output: 5, cacheRead: 3000, cacheWrite: 200 };
    const { ask, bodies, events } = await startAtVendor(url, model, {
      files,
      replies: [{ calls: [READ_A] }, { calls: [READ_A, READ_A] }, { ...DONE, usage }],
    });
    await ask('Read');

    const [first, second, third] = bodies();
    const ends = bodies().map(({ messages }) => messages.length - 1);
    expect(bodies().map(marksIn)).toEqual([
      [0, ends[0]],
      [0, ends[0], ends[1]],
      [0, ends[1], ends[2]],
    ]);
    expect(unmarked(second).startsWith(unmarked(first)) && unmarked(third).startsWith(unmarked(second))).toBe(
      true,
    );
    expect(events('step.replied').at(-1).usage).toEqual(usage);
  });

  test.each([
    'messages.0.content.0.cache_control: Extra inputs are not permitted',
    'messages.0.content: Input should be a valid string',
  ])('are dropped after "%s"', async (message) => {
    const { ask, bodies } = await startAtVendor(GATEWAY, 'claude-sonnet-5', {
      replies: [refuse(message), DONE],
    });
    expect(await ask('Go')).toEqual({ outcome: 'answered' });
    expect(bodies()[1].messages.every(({ content }) => typeof content === 'string')).toBe(true);
  });

  test.each([
    { prompt_tokens: 3210, prompt_tokens_details: { cached_tokens: 3000, cache_creation_tokens: 200 } },
    { prompt_tokens: 3010, cache_read_input_tokens: 3000, cache_creation_input_tokens: 200 },
    {
      prompt_tokens: 10,
      total_tokens: 3215,
      cache_read_input_tokens: 3000,
      cache_creation_input_tokens: 200,
    },
  ])('are counted from %j', (counts) => {
    expect(usageOf({ ...counts, completion_tokens: 5 })).toEqual({
      input: 10,
      output: 5,
      cacheRead: 3000,
      cacheWrite: 200,
    });
  });
});

describe('plans', () => {
  const NO_CREDIT = refuse('Insufficient balance or no resource package. Please recharge.', 429, {
    code: '1113',
  });
  const BAD_KEY = refuse('Invalid Authentication', 401);

  test.each([
    [GLM, 'abcdef0123456789', NO_CREDIT, 'model.balanceOrPlan', 'glm-coding'],
    [GLM_PLAN, 'abcdef0123456789', NO_CREDIT, 'model.notOnPlan', 'glm'],
    [QWEN, 'sk-sp-0123456789', BAD_KEY, 'model.planKey', 'qwen-coding / qwen-token-plan'],
    [QWEN_PLAN, 'sk-0123456789', BAD_KEY, 'model.notPlanKey', 'qwen'],
    ['https://api.moonshot.cn/v1', 'sk-kimi-0123456789', BAD_KEY, 'model.planKey', 'kimi-coding'],
    [KIMI_PLAN, 'sk-0123456789', BAD_KEY, 'model.notPlanKey', 'kimi'],
    [KIMI_PLAN, 'sk-kimi-0123456789', BAD_KEY, 'model.auth', undefined],
  ])('at %s, the key %s is told which preset to choose', async (url, apiKey, refusal, key, preset) => {
    const { ask, bodies } = await startAtVendor(url, 'some-model', {
      protocol: protocolAt(url),
      apiKey,
      replies: [refusal],
    });
    const { message, remedy } = (await ask('Go')).problem;

    expect([message.key, message.values.preset, remedy]).toEqual([key, preset, 'settings']);
    expect(bodies()).toHaveLength(1);
  });

  test('have no price per token', async () => {
    const { ask, session } = await startAtVendor(GLM_PLAN, 'glm-4.6', { replies: [DONE] });
    await ask('Go');
    expect(session.state.spend).toMatchObject({ requests: 1, cost: 0, unpriced: 0 });
  });
});

test('a key that needs a workspace is told where to enter it', async () => {
  const { ask } = await startEngine({ protocol: 'anthropic', workspace: 'wrkspc_1' });
  expect(translate('en', (await ask('Go')).problem.message)).toContain(
    `"${translate('en', phrase('setup.workspace'))}"`,
  );
});

test("GLM's text models are known to take no images, and its others are not", () => {
  const isTextOnly = (name: string) => knownQuirks(GLM, name).images === false;
  const text = ['glm-4.5-air', 'GLM-4.6', 'glm-4.7-flash', 'glm-5', 'glm-5-turbo', 'z-ai/glm-5.2', 'glm-5.3'];
  const others = ['glm-4v-plus', 'glm-4.5v', 'glm-4.6v-flash', 'glm-5v-turbo', 'glm-5.3-flash', 'glm-6'];

  expect([...text, ...others].filter(isTextOnly)).toEqual(text);
});
