import { describe, expect, test } from 'vitest';
import { runInProcess } from '../../../support/cli-in-process';
import { refuse, setUpProvider } from '../../../support/faults';
import { SOUND_MODEL } from '../../../support/model-check';
import { PROTOCOLS } from '../../../support/model-server';

const PRICED =
  'models:\n  test-model: { price: { input: 10, output: 50, cacheRead: 1 }, contextWindow: 200000 }\n';
const [CALL, , STRIPES] = SOUND_MODEL;

async function check(replies, { protocol = 'openai', config = PRICED, args = [] } = {}) {
  const { project, env, server, bodies } = await setUpProvider({ protocol, config, replies });
  const line = ['doctor', '--json', '--model', ...args];
  const { code, stdout } = await runInProcess(line, project, { ...env, ...server.env(protocol) });
  const rows = JSON.parse(stdout).sections[0].rows;
  const said = Object.fromEntries(
    rows.map(({ name, tone, value, notes }) => [name, [tone, value, ...notes].join(' ').trim()]),
  );
  return { code, said, bodies };
}

describe('cairn doctor --model', () => {
  test.each(PROTOCOLS)('reports each ability of a sound model, and the price (%s)', async (protocol) => {
    const { code, said, bodies } = await check(SOUND_MODEL, { protocol });

    expect(code).toBe(0);
    expect(said).toEqual({
      Streaming: expect.stringMatching(/^good/),
      Tools: expect.stringMatching(/^good/),
      Images: expect.stringMatching(/^good/),
      Reasoning: expect.stringMatching(/^good/),
      Caching: expect.stringMatching(/^good.*4,900 of its 5,100/),
      'Context window': expect.stringMatching(/^good 200,000/),
      // 5,300 in, 4,900 from the cache and 60 out.
      'Cost of this check': expect.stringMatching(/^good \$0\.0609 for 3 requests/),
    });
    expect(JSON.stringify(bodies()[1])).toContain('I need the code.');
    expect(JSON.stringify(bodies()[2])).toContain('iVBORw0KGgo');
  });

  test('a model that only talks fails it, and what could not be tried is not called good', async () => {
    const { code, said } = await check([{ text: 'The code is 1234.' }, { text: 'Red, white, black.' }], {
      config: '',
    });

    expect(code).toBe(1);
    expect(said).toMatchObject({
      Tools: expect.stringMatching(/^bad.*The code is 1234/),
      Images: expect.stringMatching(/^warn.*Red, white/),
      Reasoning: expect.stringMatching(/^quiet/),
      Caching: expect.stringMatching(/^quiet Not tried/),
      'Context window': expect.stringMatching(/^warn The server read only 100 of/),
      'Cost of this check': expect.stringMatching(/^warn 2 requests/),
    });
  });

  test('a made-up result, a cold cache and a text-only model are each named', async () => {
    const textOnly = refuse("messages.content.type is invalid, allowed values: ['text']");
    const { code, said } = await check([CALL, { text: 'It is 1234.' }, textOnly, STRIPES]);

    expect([code, said.Tools, said.Caching, said.Images]).toEqual([
      1,
      expect.stringMatching(/^bad.*did not use the result/),
      expect.stringMatching(/^warn/),
      expect.stringMatching(/^quiet It takes no images/),
    ]);
  });

  test('a refused connection is the whole report, for the model that was named', async () => {
    const { code, said, bodies } = await check([refuse('Bad key', 401)], { args: ['other-model'] });

    expect([code, said]).toEqual([1, { Connection: expect.stringMatching(/^bad.*refused the API key/) }]);
    expect(bodies().map(({ model }) => model)).toEqual(['other-model']);
  });
});
