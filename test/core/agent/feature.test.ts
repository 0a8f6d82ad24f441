import { expect, test, vi } from 'vitest';
import type { Feature } from '../../../core/agent/feature';
import { NO_USAGE } from '../../../core/model/usage';
import { ToolError } from '../../../core/tools/tool';
import { refusalOf, startEngine, type Options } from '../../support/engine';

const SUM = { calls: [{ name: 'calculator', args: { expression: '1+1' } }] };
const DONE = { text: 'Done.' };

const withFeatures = (features: Feature[], options: Options = {}) =>
  startEngine({ ...options, host: { features } });

test('a turn visits each point in order, and asks for the prompt only once in a session', async () => {
  const visits = [];
  const visit = (name: string) => () => void visits.push(name);
  const feature: Feature = {
    beforeTurn: visit('beforeTurn'),
    beforeStep: (_, taken) => void visits.push(`beforeStep ${taken}`),
    promptSections: () => [`Section ${visits.push('promptSections')}`],
    afterReply: visit('afterReply'),
    beforeCall: visit('beforeCall'),
    afterCall(_turn, _tool, result) {
      visits.push('afterCall');
      return result;
    },
    afterTurn: (_, end) => void visits.push(`afterTurn ${end.outcome}`),
  };
  const { ask, server } = await withFeatures([feature], { replies: [SUM, DONE, DONE] });
  await ask('One');
  await ask('Two');

  expect(visits.join(', ')).toBe(
    'beforeTurn, beforeStep 0, promptSections, afterReply, beforeCall, afterCall, beforeStep 1, afterReply, ' +
      'afterTurn answered, beforeTurn, beforeStep 0, afterReply, afterTurn answered',
  );
  expect(server.requests[2].body.messages[0].content).toContain('Section 3');
});

test('a note is in the prompt as it first was, and each change is appended once', async () => {
  let weather = 'Sunny';
  const { ask, server } = await withFeatures([{ notes: () => ({ weather }) }], { replies: () => DONE });
  await ask('One');
  weather = 'Raining';
  await ask('Two');
  await ask('Three');

  const [system, ...rest] = server.requests[2].body.messages.map((message) => message.content);
  expect(system).toContain('Sunny');
  expect(rest).toEqual(['One', 'Done.', 'Two', '<note>Raining</note>', 'Done.', 'Three']);
});

test('the first feature to answer settles a point', async () => {
  const later = vi.fn<Feature['beforeStep']>();
  const { ask, server } = await withFeatures([
    { beforeStep: () => ({ outcome: 'limit' }) },
    { beforeStep: later },
  ]);

  expect(await ask('Go')).toEqual({ outcome: 'limit' });
  expect(later).not.toHaveBeenCalled();
  expect(server.requests).toEqual([]);
});

test('route chooses who answers', async () => {
  const reply = {
    blocks: [{ type: 'text', text: 'Mine.' }],
    stop: { reason: 'done', raw: 'stop' },
    usage: NO_USAGE,
  };
  const model = { identity: { provider: 'own', model: 'other' }, ask: async () => reply };
  const { ask, events } = await withFeatures([{ route: () => model }]);

  expect(await ask('Go')).toEqual({ outcome: 'answered' });
  expect(events('step.started')).toMatchObject([{ provider: 'own', model: 'other' }]);
});

test('onModelError gets another step, without the text of the failed one', async () => {
  const { ask, server } = await withFeatures([{ onModelError: () => true }], {
    replies: [{ text: 'Broken', fault: 'end' }, DONE],
  });

  expect(await ask('Go')).toEqual({ outcome: 'answered' });
  expect(server.requests[1].body).toEqual(server.requests[0].body);
});

test("afterReply can end the turn before the reply's calls run", async () => {
  const { ask, events } = await withFeatures([{ afterReply: () => ({ outcome: 'limit' }) }], {
    replies: [SUM],
  });

  expect(await ask('Go')).toEqual({ outcome: 'limit' });
  expect(events('call.finished')).toMatchObject([{ outcome: 'not-started' }]);
});

test.each(['openai', 'anthropic'])(
  'afterReply can ask again, and the request stays valid over %s',
  async (protocol) => {
    const afterReply = vi
      .fn<Feature['afterReply']>()
      .mockReturnValueOnce('again')
      .mockReturnValueOnce('again');
    const { ask, events, server } = await withFeatures([{ afterReply }], {
      protocol,
      replies: [SUM, DONE, DONE],
    });

    expect(await ask('Go')).toEqual({ outcome: 'answered' });
    expect(events('call.finished')).toMatchObject([{ outcome: 'not-started' }]);
    expect(server.requests[2].results).toEqual([expect.stringContaining('Not started')]);
  },
);

test('arguments from beforeCall are checked and judged again, and logged as what ran', async () => {
  const beforeCall = vi
    .fn<Feature['beforeCall']>()
    .mockReturnValueOnce({ args: { file_path: 'b.txt' } })
    .mockReturnValueOnce({ args: { file_path: '.env' } })
    .mockReturnValueOnce({ args: { file_path: 5 } })
    .mockRejectedValueOnce(new ToolError('Blocked.'));
  const { calls, events } = await withFeatures([{ beforeCall }], {
    files: { 'b.txt': 'b', '.env': 'secret' },
  });

  const read = { name: 'read_file', args: { file_path: 'a.txt' } };
  expect(await calls(read, read, read, read)).toMatchObject([
    { output: '1|b' },
    { outcome: 'denied' },
    { output: expect.stringContaining('$.file_path') },
    { outcome: 'error', output: 'Blocked.' },
  ]);
  expect(events('call.opened')[0]).toMatchObject({
    arguments: '{"file_path":"b.txt"}',
    card: { subject: 'b.txt' },
  });
});

test('each afterCall reworks the result in turn, and may mark it as an error', async () => {
  const { call } = await withFeatures([
    { afterCall: (_turn, _tool, { output }) => ({ output: `${output}a`, isError: true }) },
    { afterCall: (_turn, _tool, result) => ({ ...result, output: `${result.output}b` }) },
  ]);

  expect(await call('calculator', { expression: '1+1' })).toMatchObject({ outcome: 'error', output: '2ab' });
});

function throwingOnce(point: string): Feature {
  const hook = vi.fn<(...args: unknown[]) => unknown>((_turn, _tool, result) =>
    point === 'afterCall' ? result : undefined,
  );
  return {
    [point]: hook.mockImplementationOnce(() => {
      throw new Error('A bug');
    }),
  };
}

test('a throw in beforeTurn refuses the message before anything is logged', async () => {
  const { ask, events } = await withFeatures([throwingOnce('beforeTurn')], { replies: [DONE] });

  expect(await refusalOf(ask('One'))).toEqual({ key: 'error.unexpected', values: { detail: 'A bug' } });
  expect(events()).toHaveLength(1);
  expect(await ask('Two')).toEqual({ outcome: 'answered' });
});

test.each(['promptSections', 'notes', 'beforeStep', 'route', 'afterReply', 'afterCall', 'afterTurn'])(
  'a throw in %s fails that turn and no other',
  async (point) => {
    const afterTurn = vi.fn<Feature['afterTurn']>();
    const { ask, session } = await withFeatures([throwingOnce(point), { afterTurn }], {
      replies: ({ results }) => (results.length > 0 ? DONE : SUM),
    });

    const failed = { outcome: 'failed', problem: { message: { values: { detail: 'A bug' } } } };
    expect(await ask('One')).toMatchObject(failed);
    expect(session.lastEnd).toMatchObject(failed);
    expect(afterTurn).toHaveBeenCalledOnce();
    expect(await ask('Two')).toEqual({ outcome: 'answered' });
  },
);
