import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { rewind } from '../../../../core/features/history';
import { latch, openWindow, refusalOf, runTurn, until } from '../../../support/engine';
import { LISTEN, prints, withHooks } from '../../../support/hooks';
import { byFirstMessage, callAgent, childLogsOf } from '../../../support/subagents';

const DONE = { text: 'Done.' };

describe('SessionStart', () => {
  test('runs again when a rewind has taken its context away', async () => {
    const { ask, engine, session, lastSent } = await withHooks(
      { SessionStart: 'echo $((6 * 7)) tickets' },
      { replies: () => DONE },
    );

    await ask('One');
    await rewind(engine, session, 1, { what: 'conversation' });
    await ask('Two');
    expect(lastSent().match(/42 tickets/g)).toHaveLength(1);
  });

  test('runs once in a process, before the first message is checked, and its stdout is context', async () => {
    const { ask, heard, lastSent, another, session } = await withHooks(
      {
        SessionStart: [LISTEN, { matcher: 'startup', command: 'echo On branch $((6 * 7))' }],
        UserPromptSubmit: LISTEN,
      },
      { replies: () => DONE },
    );

    await ask('One');
    await ask('Two');
    const restarted = await another();
    await runTurn(restarted, await restarted.sessions.get(session.id), 'Three');

    expect(heard().map(({ source, prompt }) => source ?? prompt)).toEqual([
      'startup',
      'One',
      'Two',
      'resume',
      'Three',
    ]);
    expect(lastSent().match(/On branch 42/g)).toHaveLength(1);
  });

  test("its exports reach the session's shell and a subagent's, and stay out of the log", async () => {
    const echo = { calls: [{ name: 'bash', args: { command: 'echo "$ONE/$TWO"' } }] };
    const { ask, events, session } = await withHooks(
      {
        SessionStart: [
          `printf 'export ONE="a b"\\r\\n' >>"$CLAUDE_ENV_FILE"`,
          `echo 'TWO=$ONE$((6 * 7))' >>"$CAIRN_ENV_FILE"`,
        ],
      },
      {
        mode: 'bypass',
        replies: byFirstMessage({ Go: [echo, { calls: [callAgent('Child')] }], Child: [echo] }),
      },
    );

    await ask('Go');
    expect(events('call.finished')[0].output).toContain('a b/a b42');
    expect(readFileSync(childLogsOf(session.folder)[0], 'utf8')).toContain('a b/a b42');
    expect(JSON.stringify(events('turn.notice'))).not.toContain('b42');
  });
});

describe('UserPromptSubmit', () => {
  const hooks = {
    UserPromptSubmit:
      'if grep -q "hunter[2]"; then echo Has a password >&2; exit 2; fi; echo Ticket $((6 * 7))',
  };

  test('a blocked message is refused with the reason, and never reaches the log', async () => {
    const { ask, session, lastSent, notices } = await withHooks(hooks, { replies: () => DONE });

    await ask('Hello');
    expect(await refusalOf(ask('It is hunter2'))).toMatchObject({ values: { detail: 'Has a password' } });
    await ask('Again');

    expect(readFileSync(session.log.path, 'utf8')).not.toContain('hunter2');
    expect(notices('info')).toContainEqual(expect.stringMatching(/Has a password$/));
    expect(lastSent().match(/Ticket 42/g)).toHaveLength(2);
  });

  test.for([true, false])(
    'one that is sent during a turn stays in the queue (steers: %s)',
    async (steers) => {
      const held = latch();
      const { ask, engine, session, server, notices } = await withHooks(hooks, {
        replies: [{ ...DONE, hold: held.opened }],
      });

      const ended = ask('Hello');
      await until(() => server.requests.length === 1);
      await engine.queue.add(session, 'It is hunter2', [], steers);
      held.open();
      await ended;

      await until(
        () => notices('warning').length === (steers ? 2 : 1) && !engine.turns.isRunning(session.id),
      );
      expect(server.requests).toHaveLength(1);
      expect(session.state.queue).toMatchObject([{ text: 'It is hunter2', steers: false }]);
    },
  );

  test('one that fails is reported, and the message goes', async () => {
    const { ask, notices } = await withHooks({ UserPromptSubmit: 'exit 1' }, { replies: [DONE] });
    expect(await ask('Hello')).toEqual({ outcome: 'answered' });
    expect(notices('warning')).toEqual([expect.stringContaining('failed with status 1')]);
  });

  test('Stop during it leaves the message with the user', async () => {
    const { ask, engine, session, has } = await withHooks({ UserPromptSubmit: 'touch running; sleep 60' });
    const refusal = refusalOf(ask('Hello'));
    await until(() => has('running'));
    await engine.turns.stop(session);
    expect([await refusal, session.state.turn]).toEqual([{ key: 'turn.stopped' }, 0]);
  });
});

describe('Stop', () => {
  const once = `tee -a ../heard | grep -q '"stop_hook_active":true' || { echo Run the tests >&2; exit 2; }`;

  test('a block makes the model go on, and SubagentStop does the same for a subagent', async () => {
    const { ask, heard, lastSent } = await withHooks(
      {
        Stop: once,
        SubagentStop: [
          { matcher: 'explore', command: once },
          { matcher: 'plan', command: LISTEN },
        ],
      },
      {
        replies: byFirstMessage({
          Go: [{ calls: [callAgent('Child', 'explore')] }, { text: 'First' }, { text: 'Second' }],
          Child: [{ text: 'Early' }, { text: 'Report' }],
        }),
      },
    );

    expect(await ask('Go')).toEqual({ outcome: 'answered' });
    expect(
      heard().map((each) => [each.hook_event_name, each.last_assistant_message, each.stop_hook_active]),
    ).toEqual([
      ['SubagentStop', 'Early', false],
      ['SubagentStop', 'Report', true],
      ['Stop', 'First', false],
      ['Stop', 'Second', true],
    ]);
    expect(lastSent()).toMatch(/Report.*First.*Run the tests/);
  });

  test('hears an answer to a schema, and cannot send it back', async () => {
    const { engine, session, heard } = await withHooks(
      { Stop: `${LISTEN}; exit 2` },
      { replies: [{ text: '{"a":1}' }] },
    );
    const outputSchema = { json: '{}', wantsObject: true, faultsOf: () => [] };

    const { ended } = await engine.turns.start(session, 'Go', [], { outputSchema });
    expect(await ended).toEqual({ outcome: 'answered', output: '{"a":1}' });
    expect(heard()).toMatchObject([{ last_assistant_message: '{"a":1}' }]);
  });

  test('one that always blocks is given up on', async () => {
    const { ask, server, notices } = await withHooks(
      { Stop: prints({ decision: 'block', reason: 'More' }) },
      { replies: () => DONE },
    );

    expect(await ask('Go')).toEqual({ outcome: 'answered' });
    expect(server.requests).toHaveLength(9);
    expect(notices('warning').at(-1)).toContain('back 8 times');
  });
});

test('a full context and a compaction are heard, and SessionStart refills the context', async () => {
  const long = ['word ', 'more '].map((word) => ({ text: word.repeat(6000) }));
  const { ask, heard, lastSent } = await withHooks(
    {
      ContextWarning: LISTEN,
      PreCompact: { matcher: 'manual', command: LISTEN },
      PostCompact: LISTEN,
      SessionStart: { matcher: 'compact', command: 'echo Remember $((6 * 7))' },
    },
    { settings: { contextWindow: 20_000, compaction: { auto: false } }, replies: () => long.shift() ?? DONE },
  );

  for (const message of ['One', 'Two', 'Three', '/compact the totals', 'Four']) await ask(message);

  expect(heard()).toMatchObject([
    { hook_event_name: 'ContextWarning', context_window: 20_000 },
    { hook_event_name: 'PreCompact', trigger: 'manual', custom_instructions: 'the totals' },
    { hook_event_name: 'PostCompact', compact_summary: 'Done.' },
  ]);
  expect(lastSent()).toContain('Remember 42');
});

test('Notification is sent while an approval or a question waits', async () => {
  const { calls, heard, approve } = await withHooks(
    { Notification: LISTEN },
    { host: { ask: () => until(() => heard()[1]).then(() => ({ text: 'Blue' })) } },
  );
  approve.mockImplementation(() => until(() => heard()[0]).then(() => ({ decision: 'allow' })));

  await calls(
    { name: 'bash', args: { command: 'touch a' } },
    { name: 'ask_user', args: { question: 'Colour?' } },
  );
  expect(heard()).toMatchObject([
    { notification_type: 'permission_prompt', message: expect.stringContaining('touch a') },
    { notification_type: 'elicitation_dialog', message: 'Colour?' },
  ]);
});

test('SessionEnd is sent once on a deletion and on closing, which a slow hook cannot hold up', async () => {
  const { ask, engine, session, project, heard, notices } = await withHooks(
    { SessionEnd: [LISTEN, { matcher: 'other', command: 'sleep 600' }] },
    { replies: () => DONE },
  );
  const deleted = await engine.sessions.create({ workspace: project });
  await runTurn(engine, deleted, 'Hello');
  await ask('Hello');

  await (await openWindow(engine)).send('session.delete', { id: deleted.id });
  await engine.close();

  expect(heard()).toMatchObject([
    { session_id: deleted.id, reason: 'delete' },
    { session_id: session.id, reason: 'other' },
  ]);
  expect(notices('warning')).toEqual([expect.stringContaining('stopped after 5 s')]);
});
