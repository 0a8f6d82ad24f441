import { expect, test } from 'vitest';
import { windowIn } from '../../../core/model/adaptations';
import { normalizeBaseUrl } from '../../../core/model/base-url';
import { classifyAnswer, classifyNetworkFault } from '../../../core/model/model-error';

const ENDPOINT = {
  name: 'one',
  protocol: 'openai',
  baseUrl: 'https://models.example/v1',
  apiKey: 'sk-secret-key',
  headers: {},
};

const classify = (status, error) =>
  classifyAnswer(
    ENDPOINT,
    JSON.stringify({ error: typeof error === 'string' ? { message: error } : error }),
    { status, headers: new Headers() },
  );

test.each([
  [400, { code: 'context_length_exceeded', message: 'Too much' }, undefined],
  [400, 'Your input exceeds the context window of this model', undefined],
  [400, 'prompt is too long: 213462 tokens > 200000 maximum', 200_000],
  [400, 'input length and `max_tokens` exceed context limit: 199759 + 8192 > 200000', 200_000],
  [400, "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens", 8192],
  [400, "This endpoint's maximum context length is 131072 tokens", 131_072],
  [400, { type: 'exceed_context_size_error', message: 'too big', n_prompt_tokens: 5000, n_ctx: 4096 }, 4096],
  [400, 'prompt too long; exceeded max context length by 100 tokens', undefined],
  [400, 'The input token count (1200293) exceeds the maximum number of tokens allowed (1048576).', 1_048_576],
  [400, { code: '1261', message: 'Prompt 超长' }, undefined],
  [400, 'Prompt exceeds max length', undefined],
  [400, 'Input is too long for requested model.', undefined],
  [400, 'Prompt has 70,000 tokens, but the configured context size is 65,536 tokens', 65_536],
  [500, 'the request exceeds the available context size (2048 tokens)', 2048],
])('%i %j is an overflow, of a window of %s', (status, error, window) => {
  const { kind, said } = classify(status, error);
  expect([kind, windowIn(said)]).toEqual(['overflow', window]);
});

test.each([
  [400, 'ThrottlingException: Too many tokens, please wait before trying again.', 'rateLimit'],
  [429, 'Request exceeds the context window of your tier for this minute', 'rateLimit'],
  [400, 'API key not valid. Please pass a valid API key.', 'auth'],
  [400, 'Model Not Exist', 'notFound'],
  [413, 'Request Entity Too Large', 'tooLarge'],
  [502, 'Bad gateway', 'server'],
  [422, 'Something else', 'refused'],
  [403, 'This model requires moderation. Your input was flagged for "violence".', 'blocked'],
  [undefined, { code: 'invalid_prompt', message: 'Not this' }, 'blocked'],
  [undefined, { code: 'data_inspection_failed', message: 'Not this' }, 'blocked'],
  [429, 'Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 41000.', 'overflow'],
  [400, { code: 'tool_use_failed', failed_generation: 'Handle insufficient funds' }, 'malformed'],
])('%i %j is %s', (status, error, kind) => {
  expect(classify(status, error).kind).toBe(kind);
});

test("a message has the provider's words, but not the key or a page's markup", () => {
  const page = '<html><head><title>502 Bad Gateway</title></head><body><h1>nginx</h1></body></html>';

  expect(classify(401, 'Wrong key sk-secret-key').message).toContain('(401 Wrong key [key hidden])');
  expect(classifyAnswer(ENDPOINT, page, { status: 502, headers: new Headers() }).message).toContain(
    '(502 502 Bad Gateway)',
  );
});

test.each([
  ['getaddrinfo ENOTFOUND models.example', 'unreachable'],
  ['net::ERR_INTERNET_DISCONNECTED', 'unreachable'],
  ['read ECONNRESET', 'cut'],
  ['net::ERR_NETWORK_IO_SUSPENDED', 'cut'],
  ['net::ERR_CERT_AUTHORITY_INVALID', 'certificate'],
  ['Redirect was cancelled', 'notAnApi'],
])('%s is %s', (message, kind) => {
  const error = new TypeError('fetch failed', { cause: new AggregateError([new Error(message)]) });
  expect(classifyNetworkFault(ENDPOINT, error, false).kind).toBe(kind);
});

test.each([
  ['https://api.openai.com', 'https://api.openai.com/v1'],
  ['api.deepseek.com/chat/completions', 'https://api.deepseek.com/v1'],
  ['https://openrouter.ai', 'https://openrouter.ai/api/v1'],
  ['https://api.deepseek.com/anthropic/', 'https://api.deepseek.com/anthropic'],
  ['https://api.anthropic.com/v1/messages', 'https://api.anthropic.com'],
  ['https://open.bigmodel.cn/api/paas/v4/chat/completions', 'https://open.bigmodel.cn/api/paas/v4'],
  [
    'https://generativelanguage.googleapis.com/v1beta/openai/',
    'https://generativelanguage.googleapis.com/v1beta/openai',
  ],
  ['https://mine.openai.azure.com/', 'https://mine.openai.azure.com/openai/v1'],
  [
    'https://mine.openai.azure.com/openai/deployments/x/chat/completions?api-version=2024-10-21',
    'https://mine.openai.azure.com/openai/v1',
  ],
  [' "localhost:11434/v1/" ', 'http://localhost:11434/v1'],
  ['192.168.1.5:8080', 'http://192.168.1.5:8080'],
  ['HTTPS://Models.Example/V1x', 'https://models.example/V1x'],
])('%j is read as %s', (pasted, url) => {
  expect(normalizeBaseUrl(pasted)).toBe(url);
});

test('a key is hidden also where the server escaped it', () => {
  const endpoint = { ...ENDPOINT, apiKey: 'abc/def/ghi' };
  const { message } = classifyAnswer(endpoint, String.raw`{"error":{"message":"Bad abc\/def\/ghi"}}`);

  expect(message).toContain('Bad [key hidden]');
});

test('of a huge error, only the start is searched', () => {
  const { kind, said } = classify(400, `prompt is too long ${'1'.repeat(1_000_000)}`);
  expect([kind, said.length]).toEqual(['overflow', 8000]);
});
