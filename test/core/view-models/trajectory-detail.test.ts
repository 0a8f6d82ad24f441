import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { eventually, openWindow, startEngine } from '../../support/engine';
import { makePng } from '../../support/faults';
import { PROTOCOLS } from '../../support/model-server';

const read = (file_path: string) => ({ name: 'read_file', args: { file_path } });
const write = (file_path: string) => ({ name: 'write_file', args: { file_path, content: 'x' } });

test.each(PROTOCOLS)(
  'each request is rebuilt byte for byte over %s, also after a compaction',
  async (protocol) => {
    const { engine, session, server, ask, events, home } = await startEngine({
      protocol,
      files: { 'a.txt': 'naïve 中文 "quoted"\r\n'.repeat(300) },
      config: 'effort: high\nmodels:\n  test-model:\n    maxOutputTokens: 7000\n    contextWindow: 90000\n',
      replies: [
        { status: 500 },
        { reasoning: 'Look first.', text: 'Reading.', calls: [read('a.txt'), read('gone.txt')] },
        { text: 'Read. '.repeat(500) },
        { text: 'Second.' },
        { text: 'The summary.' },
        { text: 'Third.' },
      ],
    });
    await (
      await engine.turns.start(session, 'Look', [{ name: 'a.png', bytes: await makePng(40, 40) }])
    ).ended;
    await ask('More');
    await ask('/compact');
    await ask('Again');
    expect(events('context.compacted')).toMatchObject([{ method: 'summary' }]);

    // Today's config has no say in what was sent then.
    rmSync(join(home, 'config.yaml'));
    const { send, view } = await openWindow(engine);
    const sent = server.requests.toSpliced(4, 1).map(({ text }) => text);
    const rebuilt = await Promise.all(
      events('step.started').map(({ step }) => send('step.request', { id: session.id, step })),
    );
    expect(rebuilt).toEqual(sent);
    expect(sent.at(-1)).toContain('The summary.');

    const shown = (await view('request', `${session.id}/2`))();
    expect(shown).toMatchObject({ match: 'same', bytes: Buffer.byteLength(sent[1]) });
    expect(shown.text).toMatch(/iVBOR[\w+/]{19}…"/);

    rmSync(join(session.folder, 'images'), { recursive: true });
    expect((await view('request', `${session.id}/3`))().match).toBe('differs');
    expect((await view('request', `${session.id}/99`))().failure.message.key).toBe('trajectory.stepGone');
  },
);

test('a call says who allowed it and why, and the time of each wait is kept apart', async () => {
  const { engine, session, calls, events } = await startEngine({
    files: { 'a.txt': 'a' },
    config: 'permissions:\n  allow:\n    - Edit(/ruled.txt)\n',
    host: { approve: async ({ rules }) => ({ decision: 'allow', remember: { scope: 'project', rules } }) },
  });
  await calls(read('a.txt'), write('ruled.txt'), write('asked.txt'));
  const { view } = await openWindow(engine);

  expect(Object.values((await view('step', `${session.id}/1`))().calls)).toMatchObject([
    { permit: { by: 'mode', mode: 'normal', reason: { key: 'reason.readOnly' } } },
    { permit: { by: 'rule', reason: { values: { rule: 'Edit(/ruled.txt)' } } } },
    {
      permit: { by: 'user' },
      asked: { isAllowed: true, reason: { key: 'reason.write' }, folderGrants: ['Edit(/asked.txt)'] },
    },
  ]);

  const [step] = (await view('trajectory', `${session.id}/0`))().turns[0].steps;
  const waitMs = events('call.answered')[0].time - events('call.asked')[0].time;
  expect(step.firstTokenMs).toBeLessThanOrEqual(step.durationMs);
  expect(step.calls.map((call) => call.waitMs)).toEqual([undefined, undefined, waitMs]);
});

test('search, the prompt and the place of a call reach across pages', async () => {
  const { engine, session, server, ask } = await startEngine({ files: { 'a.txt': 'A Needle (1) 针' } });
  const think = (index: number) => ({
    calls: [{ name: 'calculator', args: { expression: `${index} + 1` } }],
  });
  server.play(
    { calls: [read('a.txt'), read('gone.txt')] },
    ...Array.from({ length: 61 }, (_, index) => think(index)),
    { text: 'Done.' },
  );
  expect(await ask('Count the sheep')).toEqual({ outcome: 'answered' });

  const { send, view } = await openWindow(engine);
  const search = async (text: string, filter = 'all') =>
    (await send('trajectory.search', { id: session.id, text, filter })).matches;

  expect(await search('needle (1) 针')).toMatchObject([
    { page: 0, call: { card: { subject: 'a.txt' } }, excerpt: expect.stringContaining('Needle') },
  ]);
  expect(await search('', 'failed')).toMatchObject([{ call: { card: { subject: 'gone.txt' } } }]);
  expect(await search('sheep')).toMatchObject([{ step: { step: 1 } }]);
  expect(await search('needle', 'steps')).toEqual([]);

  const [{ step, call }] = await search('60 + 1');
  expect(await send('trajectory.locate', { id: session.id, step: step.step, call: call.id })).toBe(1);
  const prompt = await view('prompt', `${session.id}/${step.step}`);
  await eventually(() => expect(prompt().text).toBe('Count the sheep'));
});
