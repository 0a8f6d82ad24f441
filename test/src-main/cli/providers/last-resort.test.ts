import { describe, expect, test } from 'vitest';
import { DONE, makePng, READ_A, refuse, setUpProvider } from '../../../support/faults';
import { PROTOCOLS } from '../../../support/model-server';

const ODD = refuse('E4711');
const READ_B = { name: 'read_file', args: { file_path: 'b.txt' } };

/** Plays the replies, but refuses every request that holds the word. */
function refusing(word: () => string, replies: object[], refusal: object = ODD) {
  return ({ text }) => (text.includes(word()) ? refusal : replies.shift());
}

describe.each(PROTOCOLS)('a refusal that names no reason (%s)', (protocol) => {
  test('costs only the result that caused it, now and in later turns', async () => {
    const replies = refusing(() => 'beta', [{ calls: [READ_A] }, { calls: [READ_B] }, DONE, DONE]);
    const { run, server } = await setUpProvider({ protocol, replies });

    const first = await run();
    expect([first.code, first.warnings]).toEqual([0, ['notice.withheld.newest']]);

    const second = await run(['--continue', 'More']);
    expect([second.code, second.of('step_failed')]).toEqual([0, []]);
    expect(server.requests.at(-1).results).toEqual([
      expect.stringContaining('alpha'),
      expect.stringContaining('Left out'),
    ]);
  });

  test('loses nothing if no trial helps, is reported in its first words, and is bounded', async () => {
    let refusals = 0;
    let isDown = false;
    const script = [{ calls: [READ_A], reasoning: 'Look first.' }, DONE, DONE];
    const { run, server } = await setUpProvider({
      protocol,
      files: { 'p.png': await makePng(4, 4) },
      replies: () => (isDown ? refuse(`E${++refusals}`) : script.shift()),
    });
    await run(['--image', 'p.png', 'Go']);

    isDown = true;
    const failed = await run(['--continue', 'More']);
    const refused = server.requests.at(-refusals);
    expect([failed.code, failed.warnings]).toEqual([1, []]);
    expect(JSON.stringify(failed.result)).toContain('400 E1)');
    expect(refusals).toBeLessThanOrEqual(7);

    isDown = false;
    expect((await run(['--continue'])).code).toBe(0);
    expect(server.requests.at(-1).text).toBe(refused.text);
  });
});

test('an image that is refused in unknown words goes, and the rest stays', async () => {
  const replies = refusing(() => 'iVBOR', [DONE, DONE]);
  const { run, server } = await setUpProvider({ files: { 'p.png': await makePng(4, 4) }, replies });

  expect((await run(['--image', 'p.png', 'Look'])).warnings).toEqual(['notice.withheld.images']);
  expect((await run(['--continue', 'More'])).of('step_failed')).toEqual([]);
  expect(server.requests.at(-1).text).toMatch(/stream_options/);
});

test('parameters that are refused in unknown words stay out of the next session, and cache marks go last', async () => {
  const { run, server } = await setUpProvider({
    protocol: 'anthropic',
    config: 'effort: high\n',
    replies: refusing(() => '"thinking":', [DONE, DONE]),
  });

  expect((await run()).warnings).toEqual(['notice.withheld.params']);
  expect((await run()).of('step_failed')).toEqual([]);
  expect(server.requests.at(-1).text).toContain('cache_control');
});

test.each([
  ['an old result', 'alpha', 'notice.withheld.results', 'First request'],
  ['an old message', 'First request', 'notice.withheld.older', 'Second request'],
])('%s that a provider begins to refuse does not end the session', async (_, word, warning, kept) => {
  let refused = 'nothing yet';
  const replies = refusing(() => refused, [{ calls: [READ_A] }, DONE, DONE]);
  const { run, server } = await setUpProvider({ replies });
  await run(['First request']);

  refused = word;
  const { code, warnings } = await run(['--continue', 'Second request']);
  expect([code, warnings]).toEqual([0, [warning]]);
  expect(server.requests.at(-1).text).toContain(kept);
  expect(server.requests.at(-1).text).toContain('Second request');
});

test('a policy’s refusal is not retried, nor on Continue, and does not fail the next message', async () => {
  const blocked = refuse('This content was flagged', 400, { code: 'bio_policy' });
  const { run, server } = await setUpProvider({ replies: refusing(() => 'Refused words', [DONE], blocked) });

  expect((await run(['Refused words'])).code).toBe(1);
  expect((await run(['--continue'])).code).toBe(1);
  expect(server.requests).toHaveLength(2);

  const { code, warnings } = await run(['--continue', 'Something else']);
  expect([code, warnings]).toEqual([0, ['notice.withheld.newest']]);
});

test('a result that breaks the server is suspected in the second turn, and an outage never is', async () => {
  for (const [status, code] of [
    [500, 0],
    [502, 0],
    [503, 1],
  ]) {
    const replies = refusing(() => 'alpha', [{ calls: [READ_A] }, DONE], refuse('Oops', status));
    const { run } = await setUpProvider({
      config: 'retry: { attempts: 1, firstDelaySeconds: 0.001 }\n',
      replies,
    });

    expect((await run()).code).toBe(1);
    expect((await run(['--continue'])).code).toBe(code);
  }
});

test('a refusal that passes by itself costs no context, and no call is made twice', async () => {
  const script = [{ calls: [READ_A] }, ODD, ODD, ODD];
  const { run, server } = await setUpProvider({
    replies: ({ text }) => script.shift() ?? (text.includes('alpha') ? DONE : { calls: [READ_A] }),
  });
  const { code, warnings, of } = await run();

  expect([code, warnings, of('call_result').length]).toEqual([0, [], 1]);
  expect(server.requests.at(-1).results).toEqual([expect.stringContaining('alpha')]);
});

test.each([
  ['a firewall', refuse('Request blocked', 403)],
  ['a filter that ends the reply', { finish: 'content_filter' }],
])('a result that %s turns down does not fail the next message', async (_, refusal) => {
  const { run } = await setUpProvider({
    replies: refusing(() => 'alpha', [{ calls: [READ_A] }, DONE], refusal),
  });
  expect((await run()).code).toBe(1);

  const { code, warnings } = await run(['--continue', 'Something else']);
  expect([code, warnings]).toEqual([0, ['notice.withheld.newest']]);
});
