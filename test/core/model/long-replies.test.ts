import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Watchdog } from '../../../core/model/watchdog';
import { version } from '../../../package.json';
import { latch, openWindow, startEngine, until } from '../../support/engine';
import { DONE, refuse, setUpProvider } from '../../support/faults';
import { framesOf, PROTOCOLS } from '../../support/model-server';
import { startAtVendor } from '../../support/vendor';

const PRICED = 'models:\n  test-model:\n    price: { input: 1000, output: 1000 }\n';
const write = (size: number) => ({
  name: 'write_file',
  args: { content: 'x'.repeat(size), file_path: 'big.txt' },
});

describe('the limits of a stream', () => {
  const secondsUntilCut = (baseUrl: string, each: (watchdog: Watchdog, second: number) => void) => {
    vi.useFakeTimers();
    onTestFinished(() => void vi.useRealTimers());
    const watchdog = new Watchdog({ baseUrl } as never, {});

    let second = 0;
    for (; !watchdog.signal.aborted && second < 10_000; second += 10) {
      each(watchdog, second);
      vi.advanceTimersByTime(10_000);
    }
    return second;
  };

  test.each([
    ['https://models.example/v1', 300, 1800],
    ['http://127.0.0.1:11434/v1', 900, 5400],
  ])('%s may be silent for %i s, and only ping for %i s', (url, silent, pinging) => {
    expect(secondsUntilCut(url, () => {})).toBe(silent);
    expect(secondsUntilCut(url, (watchdog, second) => second === 0 && watchdog.sawReply())).toBe(silent);
    expect(secondsUntilCut(url, (watchdog) => watchdog.sawBytes())).toBe(pinging);
  });

  test('a reply that keeps growing is never cut, and pings after its stop reason hold nothing up', () => {
    const url = 'https://models.example/v1';
    expect(secondsUntilCut(url, (watchdog) => [watchdog.sawBytes(), watchdog.sawReply()])).toBe(10_000);
    expect(
      secondsUntilCut(url, (watchdog, second) => (second ? watchdog.sawBytes() : watchdog.sawStop())),
    ).toBe(20);
  });
});

test.each(PROTOCOLS)('keep-alives carry a reply past the limit of silence (%s)', async (protocol) => {
  const { ask, events, server } = await startEngine({
    protocol,
    config: 'timeouts: { firstTokenSeconds: 0.5, silenceSeconds: 0.5 }',
    replies: [
      { frames: [...Array(16).fill(': ping\n\n'), framesOf(protocol, DONE).join('')], frameDelayMs: 50 },
    ],
  });

  expect(await ask('Go')).toEqual({ outcome: 'answered' });
  expect(events('step.failed')).toEqual([]);
  expect(server.requests[0].headers['user-agent']).toBe(`Cairn/${version}`);
});

test.each([
  ['anthropic', 'https://api.anthropic.com/v1', 'claude-opus-5-5'],
  ['openai', 'https://api.z.ai/api/paas/v4', 'glm-5.3'],
])('a long call streams, and shows in the chat but not in the log (%s, %s)', async (protocol, url, model) => {
  const { opened: hold, open } = latch();
  const { ask, engine, session, project } = await startAtVendor(url, model, {
    protocol,
    mode: 'edits',
    replies: [{ calls: [write(3000)], hold }, DONE],
  });
  const ended = ask('Write');

  // A window that opens late sees it too.
  await until(() => session.draft.current?.file);
  const chat = await (await openWindow(engine)).view('chat', `${session.id}/0`);
  const bytes = JSON.stringify(write(3000).args).length;
  expect(chat().items.at(-1).draft).toEqual({
    step: 1,
    label: { key: 'tool.write_file' },
    file: 'big.txt',
    bytes,
  });
  expect(readFileSync(session.log.path, 'utf8')).not.toContain('big.txt');

  open();
  await ended;
  await until(() => chat().items.every(({ draft }) => !draft));
  expect(readFileSync(join(project, 'big.txt'), 'utf8')).toHaveLength(3000);
});

test('cairn run tells how far a long call has got', async () => {
  const { run } = await setUpProvider({
    replies: [{ calls: [write(4000)], fault: 'stall' }, DONE],
    config: 'timeouts: { silenceSeconds: 1 }',
  });
  expect((await run()).stderr).toMatch(/… .* big\.txt +3\.9 KB so far/);
});

test('an endpoint that refuses eager_input_streaming loses only that', async () => {
  const refusal = refuse(
    'Invalid parameters: tools.0.custom.eager_input_streaming: Extra inputs are not permitted',
  );
  const { ask, server } = await startEngine({ protocol: 'anthropic', replies: [refusal, DONE] });
  await ask('Go');

  const [first, second] = server.requests.map(({ body }) => body.tools);
  expect(second).toEqual(first.map((tool) => ({ ...tool, eager_input_streaming: undefined })));
});

describe('an attempt that broke off', () => {
  const CUT = { calls: [write(4000)], fault: 'reset' as const, usage: { input: 500 } };

  test.each(PROTOCOLS)('is counted, and its retries stop at the spending limit (%s)', async (protocol) => {
    const { ask, events, session, server } = await startEngine({
      protocol,
      config: `${PRICED}maxCost: 1`,
      replies: () => CUT,
    });
    expect((await ask('Write')).outcome).toBe('limit');
    expect(server.requests).toHaveLength(1);

    const [{ usage, cost, label }] = events('aside.replied');
    expect([label.key, usage.isEstimate, session.state.spend.cost]).toEqual([
      'aside.lostEstimate',
      true,
      cost,
    ]);
    expect(usage.output).toBeGreaterThan(1000);
    // Only Anthropic counts the prompt before the reply.
    expect(usage.input === 500).toBe(protocol === 'anthropic');
  });

  test('is counted when it was stopped', async () => {
    const { ask, engine, session, events } = await startEngine({
      config: PRICED,
      replies: [{ calls: [write(400)], fault: 'stall' }],
    });
    const ended = ask('Write');
    await until(() => session.draft.current);
    await engine.call('session.stop', { id: session.id });
    await ended;

    expect(events('aside.replied')[0].cost).toBeGreaterThan(0.1);
    expect(session.draft.current).toBeUndefined();
  });

  test('costs nothing where the provider refused it or failed before it began', async () => {
    const early = { frames: ['data: {"error":{"message":"Overloaded","code":503}}\n\n'] };
    const { ask, session } = await startEngine({ replies: [{ status: 500 }, early, DONE] });
    await ask('Go');
    expect(session.state.spend.requests).toBe(1);
  });
});
