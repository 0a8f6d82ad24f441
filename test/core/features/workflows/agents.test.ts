import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { callWrite } from '../../../support/cli';
import { latch, readEvents, until } from '../../../support/engine';
import { writeFiles } from '../../../support/scratch';
import { byFirstMessage, childLogsOf } from '../../../support/subagents';
import { output, sh, startFlow } from '../../../support/workflows';

const agent = (prompt: string, more = {}, from = {}) => ({ type: 'agent', with: { prompt, ...more }, from });
const answers = (args: object) => ({ calls: [{ name: 'structured_output', args }] });
const callFlow = (name = 'flow', inputs = {}) => ({
  calls: [{ name: 'run_workflow', args: { name, inputs } }],
});

describe('an agent node', () => {
  it('is held to its declared outputs, and overlaps with other rounds', async () => {
    const second = latch();
    const flow = await startFlow(
      {
        each: {
          type: 'loop',
          with: { times: 2, parallel: 2 },
          from: { result: 'rate.score' },
          nodes: { rate: agent('Rate {{n}}', { outputs: { score: 'number' } }, { n: 'each.index' }) },
        },
        scores: output('each.results'),
      },
      {
        replies: byFirstMessage({
          'Rate 0': [{ ...answers({ score: 'high' }), hold: second.opened }, answers({ score: 9 })],
          'Rate 1': [() => (second.open(), answers({ score: 4 }))],
        }),
      },
    );
    const { values, session } = await flow.run();

    expect(values).toEqual({ scores: [9, 4] });
    expect(session.state.spend.requests).toBe(3);
  });

  it('fails, and says what to set up, where there is no model', async () => {
    const env = { CAIRN_BASE_URL: '', CAIRN_API_KEY: '', CAIRN_MODEL: '' };
    const { status, nodes } = await (await startFlow({ think: agent('Think') }, { host: { env } })).run();
    expect([status, nodes.think.rounds[0].error.key]).toEqual(['failed', expect.stringMatching(/^model\./)]);
  });
});

describe('run_workflow', () => {
  it("has the caller's approvals, questions, cost and changes, and cannot be called from within", async () => {
    const asked = [];
    const flow = await startFlow(
      {
        name: { type: 'input' },
        ask: { type: 'ask', with: { question: 'What?' } },
        write: agent('Write {{what}} to {{name}}', {}, { name: 'name.value', what: 'ask.answer' }),
        said: output('write.text'),
      },
      {
        replies: byFirstMessage({
          Go: [callFlow('flow', { name: 'a.txt' })],
          'Write hello to a.txt': [callFlow(), callWrite('a.txt'), { text: 'Written.' }],
        }),
        host: {
          approve: async ({ sessionId }) => (asked.push(sessionId), { decision: 'allow' }),
          ask: async ({ sessionId }) => (asked.push(sessionId), { text: 'hello' }),
        },
      },
    );
    const { session, engine, events } = flow;
    expect(await flow.ask('Go')).toEqual({ outcome: 'answered' });

    const [result] = events('call.finished');
    expect(result).toMatchObject({ outcome: 'ok', output: 'Written.' });
    expect(asked).toEqual([session.id, session.id]);
    expect(session.state.spend.requests).toBe(5);
    expect(events('files.changed')[0].by).toMatchObject({ turn: 1, call: result.call });

    const inner = childLogsOf(session.folder).map(readEvents);
    expect(inner).toHaveLength(2);
    expect(JSON.stringify(inner)).toContain('There is no tool named \\"run_workflow\\"');

    await engine.call('session.rewind', { id: session.id, turn: 1 });
    expect(existsSync(join(flow.project, 'a.txt'))).toBe(false);
  });

  it('has no more rights than its caller, and takes no path', async () => {
    const flow = await startFlow(
      { touch: { type: 'program', with: { program: 'touch', args: ['made'] } } },
      { mode: 'plan' },
    );
    expect(await flow.call('run_workflow', { name: 'flow' })).toMatchObject({
      outcome: 'error',
      output: expect.stringContaining('“touch” failed'),
    });
    expect(existsSync(join(flow.project, 'made'))).toBe(false);
    expect((await flow.call('run_workflow', { name: '.cairn/workflows/flow.yaml' })).output).toContain(
      'one of: flow, fix-tests',
    );
  });

  it("ends, with its agents, at the caller's Stop", async () => {
    const flow = await startFlow(
      { wait: agent('Wait'), after: sh('touch made', [], { from: { when: 'wait.text' } }) },
      {
        mode: 'bypass',
        replies: byFirstMessage({ Go: [callFlow()], Wait: [{ text: 'Hm', hold: latch().opened }] }),
      },
    );
    const ended = flow.ask('Go');
    await until(() => flow.server.requests.length === 2);
    await flow.engine.turns.stop(flow.session);

    expect((await ended).outcome).toBe('stopped');
    expect(flow.engine.turns.sessionIds).toEqual([]);
    for (const log of childLogsOf(flow.session.folder))
      expect(readEvents(log).at(-1)).toMatchObject({ outcome: 'stopped' });
  });

  it("is told of the user's workflows, and of a project's only once it is trusted", async () => {
    const flow = await startFlow({}, { replies: () => ({ text: 'Yes.' }) });
    const told = () => JSON.stringify(flow.server.requests.at(-1).body);
    await flow.ask('Hi');
    expect(told()).not.toContain('Workflows for');

    writeFiles(flow.home, { 'workflows/mine.yaml': 'description: Tidies up' });
    await flow.ask('Hi');
    expect(told()).toContain('- mine: Tidies up');
    expect(told()).not.toContain('- flow');

    const trusting = await flow.another({ trust: true });
    await (
      await trusting.turns.start(await trusting.sessions.create({ workspace: flow.project }), 'Hi')
    ).ended;
    expect(told()).toContain('- flow');
  });

  it('is told of the workflows of a project that has nothing else, once the offer of trust is taken', async () => {
    const flow = await startFlow({}, { replies: () => ({ text: 'Yes.' }) });
    const { untrusted } = await flow.engine.loadConfig(flow.project);
    expect(untrusted.message.key).toBe('config.untrustedWorkflows');

    await flow.engine.call('folder.trust', { path: flow.project, fingerprint: untrusted.fingerprint });
    flow.rewrite({ added: { type: 'input' } });
    await flow.ask('Hi');
    expect(JSON.stringify(flow.server.requests.at(-1).body)).toContain('- flow');
  });
});

it('the version 1 workflow, which has every type of node, still runs', async () => {
  // This file is what users have on disk. Never change it to make a test pass.
  const text = readFileSync(new URL('../../../fixtures/v1/workflow.yaml', import.meta.url), 'utf8');
  const flow = await startFlow({}, { files: { 'old.yaml': text, 'a.md': 'The total', 'b.md': 'Other' } });
  const { values, nodes } = await flow.run({}, 'old.yaml');

  expect(values).toEqual({ printed: ['one!', 'two!'], result: 1 });
  expect(nodes.sum.rounds[0].outputs.text).toContain('3');
});
