import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { Approve } from '../../../../core/permissions/approval-broker';
import { translate } from '../../../../resources/translations';
import { openWindow, refusalOf, startEngine, until } from '../../../support/engine';

// The tour paces itself for a reader, which a test need not wait for.
vi.mock('node:timers/promises', async (original) => ({
  ...(await original<object>()),
  setTimeout: () => new Promise((resolve) => setImmediate(resolve)),
}));

test.each([
  ['en', 'allow', 477, 'tour.fixed'],
  ['en', 'deny', 447, 'tour.denied'],
  ['zh', 'allow', 477, 'tour.fixed'],
  ['zh', 'deny', 447, 'tour.denied'],
] as const)(
  'the tour in %s needs no key or network, and heeds the answer %s',
  async (language, decision, total, key) => {
    const [approve, fetch] = [vi.fn<Approve>(async () => ({ decision })), vi.fn<typeof globalThis.fetch>()];
    const { another, home } = await startEngine();
    const engine = await another({ env: { CAIRN_HOME: home }, approve, fetch });
    const { send, view } = await openWindow(engine);

    const id = await send('tour.start', { language });
    const frame = await view('session', id);
    await until(() => frame().ended);

    const { scratchFolder, state } = await engine.sessions.get(id);
    expect(frame()).toMatchObject({ isTour: true, ended: { outcome: 'answered' } });
    expect(readFileSync(join(scratchFolder, 'budget.md'), 'utf8')).toContain(`: ${total}`);
    expect((await view('chat', `${id}/0`))().items.findLast(({ kind }) => kind === 'reply').text).toContain(
      translate(language, { key, values: { sum: 477 } }),
    );
    expect(state.todos.at(-1).status).toBe(decision === 'allow' ? 'completed' : 'in_progress');
    expect([approve.mock.calls.length, fetch.mock.calls.length]).toEqual([1, 0]);
  },
);

test('a tour that cannot start leaves no session behind', async () => {
  const { engine, home, session } = await startEngine({ config: 'maxSteps: many' });
  const { send } = await openWindow(engine);

  expect((await refusalOf(send('tour.start', { language: 'en' }))).key).toBe('error.config');
  expect(readdirSync(join(home, 'sessions'))).toEqual([session.id]);
});
