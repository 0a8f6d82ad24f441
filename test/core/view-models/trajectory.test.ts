import { expect, test } from 'vitest';
import { NO_USAGE } from '../../../core/model/usage';
import { openWindow, startEngine } from '../../support/engine';

test('steering and a compaction are notes and input, and a late side request joins its own turn', async () => {
  const { engine, session, ask, server } = await startEngine({ replies: [{ text: 'One.' }] });
  await ask('First');

  const after = { system: 1, tools: 1, messages: 1, results: 1 };
  const dropped = { through: 0, except: [], recap: 'The recap' };
  await session.record({ type: 'turn.steered', turn: 1, queued: 'q', text: 'x'.repeat(500) });
  await session.record({
    type: 'context.compacted',
    turn: 1,
    cause: 'asked',
    method: 'cut',
    trimmedThrough: 0,
    dropped,
    before: 9,
    after,
  });
  server.play({ text: 'Two.' });
  await ask('Second');
  await session.record({
    type: 'aside.replied',
    turn: 1,
    label: { key: 'aside.summary' },
    provider: 'p',
    model: 'm',
    usage: NO_USAGE,
  });

  const { view } = await openWindow(engine);
  const { turns } = (await view('trajectory', `${session.id}/0`))();
  expect(turns.map(({ notes }) => notes.map(({ message }) => message.key))).toEqual([
    ['queue.steered', 'compacted.cut', 'aside.summary'],
    [],
  ]);
  expect(turns[0].notes[0].message.values.text.length).toBeLessThan(130);
  expect((await view('step', `${session.id}/2`))().input).toEqual(['x'.repeat(500), 'The recap', 'Second']);
});
