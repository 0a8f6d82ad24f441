import { dirname } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, onTestFinished, vi } from 'vitest';
import { Hooks } from '../../../../core/features/hooks';
import { planDrop, planTrim, planWith } from '../../../../core/agent/compaction-plan';
import { applyCompaction } from '../../../../core/session/compaction';
import { emptyConversation } from '../../../../core/session/conversation';
import { eventually, openWindow, readEvents, runTurn, startEngine, testTool } from '../../../support/engine';
import { PROTOCOLS } from '../../../support/model-server';
import { strictWindow } from '../../../support/strict-window';
import { callAgent, childLogsOf } from '../../../support/subagents';
import { sized } from '../../../support/fuzz';

const REQUEST = 'Please read every part, and report the TOTAL in euros.';

const filler = (seed: number, length: number, unit = 'lorem ipsum dolor 123 ') =>
  `Part ${seed}\n${`${unit.repeat(4)}\n`.repeat(Math.ceil(length / (unit.length * 4)))}`;

/** A task of so many steps, each of which says something and gets a result of its own. */
async function task({
  window,
  steps,
  size = 1500,
  unit,
  isKnown = true,
  summary,
  usage,
  first = [],
  config = '',
  tools = [],
  features = [],
  ...options
}: any) {
  let taken = 0;
  const step = ({ body }) => {
    if (body.messages?.at(-1).content === 'An older request') return { text: 'That is done.' };
    if (++taken > steps) return { text: 'All done.' };
    return {
      text: `Now for part ${taken}, which comes after the one before it.`,
      reasoning: 'Next.',
      ...(usage && { usage }),
      calls: taken === 1 && first.length > 0 ? first : [{ name: 'part', args: { number: taken } }],
    };
  };
  const model = strictWindow(window, { step, summary });
  const part = testTool('part', {
    run: ({ number }) => ({ output: filler(number, number % 7 === 0 ? size * 20 : size, unit) }),
  });

  const context = await startEngine({
    ...options,
    config: `maxSteps: 5000\n${isKnown ? `contextWindow: ${window}` : ''}\n${config}`,
    replies: model.replies,
    host: { features: [{ tools: [part, ...tools] }, ...features] },
  });
  const stepRequests = () => context.server.requests.filter(({ body }) => body.tools);
  return {
    ...context,
    refused: model.refused,
    stepRequests,
    summaryRequests: () =>
      context.server.requests.filter(({ body }) => JSON.stringify(body).includes('<transcript>')),
    lastSent: () => JSON.stringify(stepRequests().at(-1).body),
    methods: () =>
      [...new Set(context.events('context.compacted').map(({ method }) => method))].sort((a, b) =>
        a.localeCompare(b),
      ),
  };
}

test('a task of hundreds of steps finishes in a 32k window with no refused request', async () => {
  const steps = sized(300, 1000);
  const { ask, refused, lastSent, methods, events } = await task({ window: 32_000, steps });

  expect(await ask(REQUEST)).toEqual({ outcome: 'answered' });
  expect(refused).toEqual([]);
  expect(events('call.finished')).toHaveLength(steps);
  expect(lastSent()).toContain(REQUEST);
  expect(methods()).toEqual(['summary', 'trim']);
}, 240_000);

test.each(PROTOCOLS)('a task of 50 steps finishes in an 8k window over %s', async (protocol) => {
  const { ask, refused, lastSent } = await task({ window: 8192, steps: 50, protocol });

  expect(await ask(REQUEST)).toEqual({ outcome: 'answered' });
  expect(refused).toEqual([]);
  expect(lastSent()).toContain(REQUEST);
});

test('a run of large results is trimmed, and needs few summaries', async () => {
  const { ask, summaryRequests } = await task({ window: 32_000, steps: 40, size: 14_000 });
  await ask(REQUEST);

  expect(summaryRequests().length).toBeLessThanOrEqual(1);
});

test('Chinese text is counted for what it costs', async () => {
  const { ask, refused } = await task({
    window: 8192,
    steps: 25,
    unit: '这是一段用来填充上下文的中文文字。',
    size: 500,
  });

  expect(await ask(REQUEST)).toEqual({ outcome: 'answered' });
  expect(refused).toEqual([]);
});

test('many large results in one step share the room', async () => {
  const first = Array.from({ length: 8 }, (_, index) => ({
    name: 'part',
    args: { number: 7 * (index + 1) },
  }));
  const { ask, refused } = await task({ window: 16_000, steps: 3, first });

  expect(await ask(REQUEST)).toEqual({ outcome: 'answered' });
  expect(refused).toEqual([]);
});

test('between compactions each request extends the one before, and one warning comes first', async () => {
  const { ask, stepRequests, events } = await task({ window: 32_000, steps: 60, size: 400 });
  await ask(REQUEST);

  const sent = stepRequests().map(({ body }) => JSON.stringify(body.messages).slice(0, -1));
  const breaks = sent.filter((each, index) => index > 0 && !each.startsWith(sent[index - 1]));
  expect(breaks).toHaveLength(events('context.compacted').length);

  const [warning, compaction] = events().filter(
    ({ type, message }) => type === 'context.compacted' || message?.key === 'notice.contextFull',
  );
  expect(warning).toMatchObject({ level: 'warning' });
  expect(compaction).toMatchObject({ method: 'trim', cause: 'window' });
  expect(stepRequests().at(-1).results.slice(-4).join()).not.toContain('trimmed to save room');
});

test('an overflow teaches the true window, so it happens once', async () => {
  const { ask, refused, session, lastSent } = await task({ window: 12_000, steps: 40, isKnown: false });

  expect(await ask(REQUEST)).toEqual({ outcome: 'answered' });
  expect(refused).toHaveLength(1);
  expect(session.state.context.window).toBe(12_000);
  expect(lastSent()).toContain(REQUEST);
});

test('an overflow also corrects a window that the config has wrong', async () => {
  const { ask, refused } = await task({
    window: 12_000,
    steps: 40,
    isKnown: false,
    config: 'contextWindow: 200000',
  });

  expect(await ask(REQUEST)).toEqual({ outcome: 'answered' });
  expect(refused).toHaveLength(1);
});

test('an overflow that names no window is got past too', async () => {
  const overflow = { status: 400, body: { error: { message: 'input is too long' } } };
  const big = testTool('big', { run: ({ number }) => ({ output: filler(number, 9000) }) });
  const reads = [1, 2, 3, 4, 5, 6].map((number) => ({ calls: [{ name: 'big', args: { number } }] }));
  const script = [...reads, overflow, { text: 'Done.' }];
  const { ask, server } = await startEngine({
    host: { features: [{ tools: [big] }] },
    replies: ({ body }) => (body.tools ? script.shift() : { text: 'Six were read.' }),
  });

  expect(await ask(REQUEST)).toEqual({ outcome: 'answered' });
  const sizes = server.requests
    .filter(({ body }) => body.tools)
    .map(({ body }) => JSON.stringify(body).length);
  expect(sizes.at(-1)).toBeLessThan(sizes.at(-2) * 0.6);
});

test('a message that can never fit fails its own turn, and the next one works (D6)', async () => {
  const { ask, lastSent } = await task({ window: 8192, steps: 0 });

  expect(await ask(filler(1, 60_000))).toMatchObject({
    outcome: 'failed',
    problem: { message: { key: 'model.overflow' } },
  });
  expect(await ask('Never mind that')).toEqual({ outcome: 'answered' });
  expect(lastSent()).toContain('Never mind that');
});

describe('a summary', () => {
  test.each([
    ['is empty', { text: ' \n' }],
    ['is a refusal', { text: "I'm sorry, but I can't help with that." }],
    ['is filtered', { text: 'Some', finish: 'content_filter' }],
    ['is no shorter', { text: filler(0, 30_000) }],
    ['fails', { status: 500 }],
  ])('that %s is not used, and after three the turn does without a model (D7, D8)', async (_, reply) => {
    const { ask, refused, methods, lastSent, summaryRequests } = await task({
      window: 8192,
      steps: 90,
      summary: () => reply,
    });

    expect(await ask(REQUEST)).toEqual({ outcome: 'answered' });
    expect(refused).toEqual([]);
    expect(methods()).toContain('cut');
    expect(methods()).not.toContain('summary');
    expect(summaryRequests()).toHaveLength(3);
    expect(lastSent()).toMatch(/Done: part.*report the TOTAL/);
  });

  test('that runs long is capped, builds on the last, and is paid for (D8)', async () => {
    let count = 0;
    const { ask, events, summaryRequests, session } = await task({
      window: 16_000,
      steps: 150,
      summary: () => ({ text: filler(++count, 6000).replace('Part', 'Summary') }),
    });
    await ask(REQUEST);

    const summaries = events('context.compacted').filter(({ method }) => method === 'summary');
    expect(Math.max(...summaries.map(({ summary }) => summary.length))).toBeLessThan(5000);
    expect(summaryRequests()[1].body.messages.at(-1).content).toContain('<earlier-notes>\nSummary 1');
    expect(session.state.spend.requests).toBe(151 + summaryRequests().length);
  });

  test('is followed by what is still in force, and then by the current request word for word (D9)', async () => {
    const skill = testTool('skill', {
      run: () => ({
        output: `Always answer in rhyme. ${'And mind the metre. '.repeat(25)}END`,
        isKept: true,
      }),
    });
    const first = [
      { name: 'skill' },
      { name: 'todo_set', args: { todos: [{ content: 'Add it all up', status: 'in_progress' }] } },
    ];
    const beforeCompaction = vi
      .spyOn(Hooks.prototype, 'beforeCompaction')
      .mockRejectedValue(new Error('No disk'));
    onTestFinished(() => beforeCompaction.mockRestore());
    const { ask, stepRequests, session } = await task({
      window: 10_000,
      steps: 40,
      first,
      tools: [skill],
    });

    await ask('An older request');
    await session.record({ type: 'session.changed', mode: 'edits' });
    await ask(REQUEST);

    const [, recap, request] = stepRequests().at(-1).body.messages;
    for (const kept of [
      'An older request',
      'Notes: files were read.',
      'Always answer in rhyme.',
      'END',
      '(in_progress) Add it all up',
    ])
      expect(recap.content).toContain(kept);
    expect(recap.content).toContain('Mode: edits');
    expect(request).toEqual({ role: 'user', content: REQUEST });
    expect(beforeCompaction).toHaveBeenCalled();
  });
});

describe('/compact', () => {
  test('summarises with a focus, which the agent never sees, and the chat keeps everything', async () => {
    const { ask, engine, session, summaryRequests, lastSent, another } = await task({
      window: 200_000,
      steps: 12,
    });
    await ask(REQUEST);
    const before = session.state.context.results;

    expect(await ask('/compact the totals')).toEqual({ outcome: 'answered' });
    expect(summaryRequests()[0].body.messages.at(-1).content).toContain('concentrate on this: the totals');
    expect(session.state.context.results).toBeLessThan(before / 2);

    const chat = await (await openWindow(engine)).view('chat', `${session.id}/0`);
    await eventually(() =>
      expect(chat().items.at(-1)).toMatchObject({ kind: 'compaction', summary: 'Notes: files were read.' }),
    );
    expect(chat().items.filter(({ kind }) => kind === 'call')).toHaveLength(12);

    const restarted = await another();
    await runTurn(restarted, await restarted.sessions.get(session.id), 'And now?');
    expect(lastSent()).toContain('Notes: files were read.');
    expect(lastSent()).not.toMatch(/\/compact|Part 1\\n/);
  });

  test('says so when there is nothing to compact, and another slash is only text', async () => {
    const { ask, events, lastSent } = await task({ window: 200_000, steps: 0 });
    await ask('/compact');
    await ask('/usr/bin is missing');

    expect(events('turn.notice')).toMatchObject([{ message: { key: 'notice.nothingToCompact' } }]);
    expect(lastSent()).toContain('/usr/bin is missing');
  });

  test('leaves a paused turn paused', async () => {
    const { ask, session, another } = await task({ window: 200_000, steps: 12 });
    const limited = await another({ flags: { maxSteps: 8 } });
    await runTurn(limited, await limited.sessions.get(session.id), REQUEST);

    await ask('/compact');
    expect(session.state.ended).toMatchObject({ outcome: 'limit' });
  });

  test('works with no model at all', async () => {
    const { ask, another, session, home, events } = await task({ window: 200_000, steps: 12 });
    await ask(REQUEST);

    const bare = await another({ env: { CAIRN_HOME: home } });
    expect(await runTurn(bare, await bare.sessions.get(session.id), '/compact')).toEqual({
      outcome: 'answered',
    });
    expect(events('context.compacted')).toMatchObject([{ method: 'cut' }]);
  });

  test('can be stopped, and then changes nothing', async () => {
    const { ask, engine, session, events, summaryRequests } = await task({
      window: 200_000,
      steps: 12,
      summary: () => ({ text: 'Half', fault: 'stall' }),
    });
    await ask(REQUEST);

    const ended = ask('/compact');
    await eventually(() => expect(summaryRequests()).toHaveLength(1));
    await engine.turns.stop(session);
    expect(await ended).toMatchObject({ outcome: 'stopped' });
    expect(events('context.compacted')).toEqual([]);
  });
});

test('a setting compacts past a number of messages', async () => {
  const { ask, stepRequests } = await task({
    window: 200_000,
    steps: 40,
    size: 50,
    config: 'compaction: {maxMessages: 20}',
  });
  await ask(REQUEST);

  expect(Math.max(...stepRequests().map(({ body }) => body.messages.length - 1))).toBeLessThanOrEqual(20);
});

test('no plan parts a call from its result, or loses the current request', () => {
  const part = fc.record({
    kind: fc.constantFrom('request', 'note', 'answer', 'calls', 'calls'),
    calls: fc.integer({ min: 1, max: 4 }),
    size: fc.nat(3000),
  });

  fc.assert(
    fc.property(fc.array(part, { maxLength: 30 }), fc.nat(5000), (parts, room) => {
      const conversation = emptyConversation();
      const add = (message) =>
        conversation.messages.push({ ...message, seq: conversation.messages.length + 1 });

      for (const [index, { kind, calls, size }] of [
        { kind: 'request', calls: 0, size: 9 },
        ...parts,
      ].entries()) {
        const text = 'x'.repeat(size);
        const ids = Array.from({ length: calls }, (_, each) => `${index}-${each}`);
        if (kind === 'request')
          conversation.currentRequest = [add({ role: 'user', text, origin: 'request' })];
        if (kind === 'note') add({ role: 'user', text });
        if (kind === 'answer') add({ role: 'assistant', blocks: [{ type: 'text', text }] });
        if (kind !== 'calls') continue;

        add({
          role: 'assistant',
          blocks: ids.map((id) => ({ type: 'call', id, wireId: id, name: 'tool', arguments: '{}' })),
        });
        for (const callId of ids) add({ role: 'tool', callId, output: text, isError: false });
      }

      const situation = { conversation, todos: [], room };
      const drop = planDrop(situation);
      const after = applyCompaction(
        conversation.messages,
        drop ? planWith(situation, drop.through, 'Notes') : planTrim(conversation),
      );

      const called = after.flatMap((entry) =>
        entry.role === 'assistant'
          ? entry.blocks.flatMap((block) => (block.type === 'call' ? [block.id] : []))
          : [],
      );
      expect(after.flatMap((entry) => (entry.role === 'tool' ? [entry.callId] : []))).toEqual(called);
      expect(after).toContainEqual(conversation.messages[conversation.currentRequest[0] - 1]);
    }),
    { seed: 5, numRuns: 500 },
  );
});

describe('a prompt that is large for the window', () => {
  const many = (path: (index: number) => string) =>
    Object.fromEntries(
      Array.from({ length: 100 }, (_, index) => [
        path(index),
        `---\ndescription: ${'Use this one for a certain kind of work. '.repeat(5)}\n---\nWork.`,
      ]),
    );
  const files = {
    'AGENTS.md': 'Always be careful with things.\n'.repeat(1000),
    ...many((index) => `.claude/agents/agent-${index}.md`),
    ...many((index) => `.claude/skills/skill-${index}/SKILL.md`),
  };

  test.each([
    ['fits one that is known', true, 0],
    ['is written again, once, when an overflow reveals it', false, 1],
  ])('%s', async (_, isKnown, refusals) => {
    const { ask, refused, lastSent, events } = await task({ window: 8192, steps: 8, isKnown, files });

    expect(await ask(REQUEST)).toEqual({ outcome: 'answered' });
    expect(refused).toHaveLength(refusals);
    expect(events('session.prompt')).toHaveLength(1 + refusals);
    for (const text of [REQUEST, 'Always be careful', 'agent-1', 'skill-1'])
      expect(lastSent()).toContain(text);
  });
});

test('a subagent starts with the window that its parent has learnt', async () => {
  const message = "This model's maximum context length is 6000 tokens.";
  const { ask, session } = await startEngine({
    replies: [
      { text: 'Noted.' },
      { status: 400, body: { error: { code: 'context_length_exceeded', message } } },
      { text: 'Notes: a long text was given.' },
      { calls: [callAgent('Look')] },
      { text: 'Nothing there.' },
      { text: 'Nothing was found.' },
    ],
  });
  await ask(filler(1, 20_000));
  expect(await ask(REQUEST)).toEqual({ outcome: 'answered' });

  const [log] = childLogsOf(dirname(session.log.path));
  expect(readEvents(log).find(({ type }) => type === 'step.started').context.window).toBe(6000);
});

test('a count that never changes is not taken for room', async () => {
  const { ask, refused } = await task({ window: 16_000, steps: 30, usage: { input: 7000 } });

  expect(await ask(REQUEST)).toEqual({ outcome: 'answered' });
  expect(refused).toEqual([]);
});
