import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { latch, refusalOf, runTurn, startEngine, testTool, until } from '../../support/engine';
import { writeFiles } from '../../support/scratch';

test.each(['openai', 'anthropic'])('a turn reads, edits, runs and answers over %s', async (protocol) => {
  const { ask, server, project } = await startEngine({
    protocol,
    files: { 'a.txt': 'one\n' },
    host: { approve: async () => ({ decision: 'allow' }) },
    replies: [
      {
        text: 'Looking.',
        calls: [
          { name: 'read_file', args: { file_path: 'a.txt' } },
          { name: 'grep', args: { pattern: 'one' } },
        ],
      },
      { calls: [{ name: 'edit_file', args: { file_path: 'a.txt', old_string: 'one', new_string: 'two' } }] },
      { calls: [{ name: 'bash', args: { command: 'cat a.txt' } }] },
      { text: 'Done.' },
    ],
  });

  expect(await ask('Change it')).toEqual({ outcome: 'answered' });
  expect(readFileSync(join(project, 'a.txt'), 'utf8')).toBe('two\n');
  expect(server.requests.at(-1).results).toEqual([
    '1|one',
    'a.txt:1:one',
    'Changed a.txt (+1 -1 lines).',
    'two',
  ]);
});

const LIST = { calls: [{ name: 'list_directory' }] };
const WRITE = { name: 'write_file', args: { file_path: 'new.txt', content: 'x' } };

test('a reply reaches listeners piece by piece, before it has ended', async () => {
  const hold = latch();
  const text = 'A reply that comes in several pieces.';
  const { engine, session, events } = await startEngine({ replies: [{ text, hold: hold.opened }] });
  const pieces = [];
  session.log.subscribe((event) => event.type === 'step.streamed' && pieces.push(event.text));

  const { ended } = await engine.turns.start(session, 'Hi');
  await until(() => pieces.join('') === text);
  expect(pieces.length).toBeGreaterThan(2);
  expect(events('step.replied')).toEqual([]);

  hold.open();
  expect(await ended).toEqual({ outcome: 'answered' });
});

test('a turn pauses at the step limit, and Continue picks up with no new message', async () => {
  const { ask, server } = await startEngine({
    config: 'maxSteps: 2',
    replies: [LIST, LIST, LIST, { text: 'Done.' }],
  });

  expect(await ask('Go')).toMatchObject({ outcome: 'limit', problem: { message: { values: { count: 2 } } } });
  expect(server.requests).toHaveLength(2);
  expect(await ask()).toEqual({ outcome: 'answered' });
  expect(server.requests[3].body.messages.filter(({ role }) => role === 'user')).toHaveLength(1);
});

test('a message that cannot be taken is refused with nothing logged', async () => {
  const { ask, events, project, engine } = await startEngine();

  expect((await refusalOf(ask(' \n'))).key).toBe('error.messageEmpty');
  expect((await refusalOf(ask())).key).toBe('error.messageEmpty');
  expect((await refusalOf(ask('x'.repeat(2_000_001)))).key).toBe('error.messageTooLong');
  rmSync(project, { recursive: true });
  expect((await refusalOf(ask('Hi'))).key).toBe('error.folderMissing');
  await engine.close();
  expect((await refusalOf(ask('Hi'))).key).toBe('error.closing');
  expect(events()).toHaveLength(1);
});

describe('Stop', () => {
  test('ends a stream, and the model later sees what the user had read', async () => {
    const { engine, session, server, ask } = await startEngine({
      replies: [{ text: 'Half', fault: 'stall' }, { text: 'Rest.' }],
    });
    const streamed = latch();
    session.log.subscribe((event) => event.type === 'step.streamed' && streamed.open());
    const { ended } = await engine.turns.start(session, 'Hi');
    await streamed.opened;
    expect((await refusalOf(ask('Again'))).key).toBe('error.sessionBusy');

    await engine.turns.stop(session);
    expect((await ended).outcome).toBe('stopped');
    await ask();
    expect(server.requests[1].body.messages.slice(2)).toMatchObject([{ content: 'Half' }, { role: 'user' }]);
  });

  test('withdraws an approval, and a late yes runs nothing', async () => {
    const [asked, answer] = [latch<AbortSignal>(), latch<any>()];
    const approve = (_, signal) => {
      asked.open(signal);
      return answer.opened;
    };
    const { engine, session, project, events } = await startEngine({
      host: { approve },
      replies: [{ calls: [WRITE, WRITE] }],
    });
    await engine.turns.start(session, 'Write');
    const signal = await asked.opened;

    await engine.turns.stop(session);
    answer.open({ decision: 'allow' });
    expect(signal.aborted).toBe(true);
    expect(engine.approvals.pending(session.id)).toEqual([]);
    expect(events('call.finished').map((event) => event.outcome)).toEqual(['not-started', 'not-started']);
    expect(existsSync(join(project, 'new.txt'))).toBe(false);
  });

  test('kills a command that ignores TERM, and keeps what it printed', async () => {
    const command = `trap '' TERM; echo begun; echo $$ > pid.tmp; mv pid.tmp pid; sleep 60`;
    const { engine, session, project, events } = await startEngine({
      mode: 'bypass',
      replies: [{ calls: [{ name: 'bash', args: { command } }, WRITE] }],
    });
    await engine.turns.start(session, 'Run');
    await until(() => existsSync(join(project, 'pid')));

    await engine.turns.stop(session);
    expect(() => process.kill(Number(readFileSync(join(project, 'pid'), 'utf8')), 0)).toThrow('ESRCH');
    expect(events('call.finished')).toMatchObject([
      { outcome: 'stopped', output: expect.stringContaining('begun') },
      { outcome: 'not-started' },
    ]);
  });

  test('ends the turn even if a tool ignores its signal', async () => {
    const tools = [testTool('deaf', { run: () => new Promise(() => {}) })];
    const { engine, session, events, ask } = await startEngine({
      host: { features: [{ tools }] },
      replies: [{ calls: [{ name: 'deaf' }] }, { text: 'Next.' }],
    });
    await engine.turns.start(session, 'Go');
    await until(() => events('call.started').length);

    await engine.turns.stop(session);
    expect(events('call.finished')).toMatchObject([{ outcome: 'stopped' }]);
    expect(await ask('More')).toEqual({ outcome: 'answered' });
  });

  test('by closing the engine leaves the turn interrupted and unlocked', async () => {
    const { engine, session, server, events } = await startEngine({
      replies: [{ text: 'Half', fault: 'stall' }],
    });
    await engine.turns.start(session, 'Hi');
    await until(() => server.requests.length);

    await engine.close();
    expect(events().at(-1)).toMatchObject({ type: 'turn.ended', outcome: 'interrupted' });
    expect(existsSync(join(session.folder, 'lock'))).toBe(false);
  });
});

test('many sessions run at once, each with its own folder, model, mode and todos', async () => {
  const numbers = [...Array(12).keys()];
  const everyone = latch();
  const { engine, root, server } = await startEngine({
    replies: ({ body: { model }, results }) => {
      if (results.length > 0) return { text: 'Done.' };
      if (server.requests.length === numbers.length) everyone.open();

      const todos = [{ content: model, status: 'pending' }];
      const read = { name: 'read_file', args: { file_path: 'who.txt' } };
      const write = { name: 'write_file', args: { file_path: 'who.txt', content: model } };
      return { hold: everyone.opened, calls: [{ name: 'todo_set', args: { todos } }, read, write] };
    },
  });

  const work = async (number: number) => {
    const [workspace, model] = [join(root, `folder-${number}`), `model-${number}`];
    const mode = number % 2 ? 'plan' : 'edits';
    writeFiles(workspace, { 'who.txt': 'nobody' });
    const session = await engine.sessions.create({ workspace, mode, model: { model } });

    expect(await runTurn(engine, session, 'Go')).toEqual({ outcome: 'answered' });
    expect(session.state.todos).toEqual([{ content: model, status: 'pending' }]);
    expect(readFileSync(join(workspace, 'who.txt'), 'utf8')).toBe(mode === 'plan' ? 'nobody' : model);
  };
  await Promise.all(numbers.map(work));
});

test('a session with no folder works in a scratch workspace of its own', async () => {
  const { engine } = await startEngine({ replies: [{ calls: [WRITE] }, { text: 'Done.' }] });
  const session = await engine.sessions.create({ mode: 'edits' });

  await runTurn(engine, session, 'Write');
  expect(readFileSync(join(session.scratchFolder, 'new.txt'), 'utf8')).toBe('x');
});

describe.each(['openai', 'anthropic'])('over %s', (protocol) => {
  test('requests only grow, across steps, turns, failures, a mode change and a restart', async () => {
    const same = {
      calls: [
        { name: 'list_directory', id: 'same' },
        { name: 'no such', args: '{"cut', id: 'same' },
      ],
    };
    const { ask, session, server, another, project } = await startEngine({
      protocol,
      files: { 'AGENTS.md': 'First rules.' },
      replies: [
        same,
        { text: 'One.', reasoning: 'Hm.' },
        { status: 401 },
        { status: 500 },
        {},
        same,
        { text: 'Two.' },
        LIST,
        { text: 'Three.' },
      ],
    });
    await ask('One');
    await session.record({ type: 'session.changed', mode: 'plan' });
    await ask('Two');
    await ask();

    writeFiles(project, { 'AGENTS.md': 'Other rules.' });
    const restarted = await another({ features: [{ tools: [testTool('newcomer', { isListed: true })] }] });
    await runTurn(restarted, await restarted.sessions.get(session.id), 'Three');

    // With the closing brackets and the moving cache marks gone, each request must be the start of the next.
    const texts = server.requests.map(({ body: { messages, ...rest } }) =>
      JSON.stringify([rest, messages], (key, value) => (key === 'cache_control' ? undefined : value)).replace(
        /[\]}]+$/,
        '',
      ),
    );
    expect(texts).toHaveLength(9);
    for (const [index, text] of texts.slice(1).entries())
      expect(text.slice(0, texts[index].length)).toBe(texts[index]);
    expect(texts.at(-1).match(/<note>Mode: plan/g)).toHaveLength(1);
  });

  test.each([
    ['the output limit', { finish: protocol === 'openai' ? 'length' : 'max_tokens' }],
    ['a stream that ends early', { fault: 'end' as const }],
    ['a reset connection', { fault: 'reset' as const }],
  ])('a call cut off by %s never runs', async (_, ending) => {
    const { ask, project } = await startEngine({
      protocol,
      mode: 'bypass',
      replies: [{ calls: [WRITE], ...ending }, { text: 'Fine.' }],
    });

    expect(await ask('Write')).toEqual({ outcome: 'answered' });
    expect(existsSync(join(project, 'new.txt'))).toBe(false);
  });
});
