import { describe, expect, test } from 'vitest';
import { emptySummary, foldSummary } from '../../../../core/session/turn-summary';
import { foldChat } from '../../../../core/view-models/chat';
import { foldTrajectory } from '../../../../core/view-models/trajectory';
import { translate } from '../../../../resources/translations';
import { callDelegate, startWithShannon } from '../../../support/delegation';
import { latch, until } from '../../../support/engine';
import { PROTOCOLS } from '../../../support/model-server';
import { SHANNON_KEY } from '../../../support/shannon-server';

const REPORT = '# Findings\n\n1. 第一 $& `code`\n\n[1] https://example.com';
const ANSWERED = { outcome: 'answered' };

function folded<State>(state: State, fold: (state: State, event: any) => void, events: object[]) {
  for (const event of events) fold(state, event);
  return state;
}

describe('the result', () => {
  test.each(PROTOCOLS)(
    'is the answer with no further request, and the next one is valid on %s',
    async (protocol) => {
      const { shannon, server, ask, events, result } = await startWithShannon(
        {},
        { protocol, rest: { maxSteps: 1 } },
      );
      shannon.hooks.onTask = (task) => task.complete(REPORT);
      server.play({ reasoning: 'Too big for here.', ...callDelegate() });

      expect(await ask('Go')).toEqual(ANSWERED);
      expect(server.requests).toHaveLength(1);
      expect(result()).toMatchObject({ outcome: 'ok', output: REPORT });
      expect(folded(emptySummary(''), foldSummary, events())).toMatchObject({ lastWords: REPORT, steps: 1 });
      expect(folded({ items: [] }, foldChat, events()).items.at(-1)).toMatchObject({
        text: REPORT,
        isAnswer: true,
      });

      server.play({ text: 'Gladly.' });
      expect(await ask('Thanks')).toEqual(ANSWERED);
      expect(server.requests[1].results).toEqual([REPORT]);
      expect(server.requests[1].text.match(/# Findings/g)).toHaveLength(1);
    },
  );

  test('is shown whole even where the model gets only its ends', async () => {
    const { shannon, delegate, events, result } = await startWithShannon();
    const long = 'A line of the report.\n'.repeat(5000);
    shannon.hooks.onTask = (task) => task.complete(long);

    await delegate();
    expect(folded(emptySummary(''), foldSummary, events()).lastWords).toBe(long);
    expect(result().output.length).toBeLessThan(long.length);
  });

  test.each([
    [
      { status: 'FAILED', error: `Budget spent for ${SHANNON_KEY}` },
      'did not succeed on cloud: Budget spent for [key hidden]',
    ],
    [{ status: 'COMPLETED', result: ' ' }, 'gave no result'],
    [{ status: 'COMPLETED', result: 'x'.repeat(4_200_000) }, 'more than 4 MB'],
  ])(
    'that is none goes back to the model, which cannot delegate twice in a turn (%#)',
    async ({ status, ...fields }, said) => {
      const { shannon, server, ask } = await startWithShannon();
      shannon.hooks.onTask = (task) => task.end('WORKFLOW_FAILED', status, fields);
      server.play(callDelegate(), callDelegate(), { text: 'It went wrong.' });

      expect(await ask('Go')).toEqual(ANSWERED);
      expect(server.requests[2].results).toEqual([
        expect.stringContaining(said),
        expect.stringContaining('only one may be'),
      ]);
      expect(shannon.tasks).toHaveLength(1);
    },
  );
});

describe('the gate', () => {
  test('shows the whole task and where it goes, and nothing is sent until the user allows it', async () => {
    const { shannon, server, ask, answer } = await startWithShannon({ review: true }, { mode: 'auto' });
    const task = 'Compare them all.\n'.repeat(100).trim();
    const call = callDelegate({ task, strategy: 'research', depth: 'deep' });
    shannon.hooks.onTask = (made) => made.complete(REPORT);
    server.play(call, call);

    const turn = ask('Go');
    const request = await answer({ decision: 'deny' });
    expect(request).toMatchObject({ detail: task, rules: ['cloud_delegate(cloud)'] });
    expect(translate('en', request.summary[0])).toBe(
      `To cloud: Shannon at ${shannon.origin} (research, deep).`,
    );

    await until(() => server.requests.length === 2);
    expect(shannon.requests).toEqual([]);
    await answer({ decision: 'allow' });
    await turn;
    expect(shannon.tasks.map(({ body }) => body)).toEqual([
      { query: task, context: { force_research: true, require_review: true }, research_strategy: 'deep' },
    ]);
  });

  test('lets a rule cover it, but not in plan mode', async () => {
    const rest = { permissions: { allow: ['cloud_delegate(cloud)'] } };
    const { shannon, session, delegate, result, asked } = await startWithShannon({}, { mode: 'plan', rest });
    shannon.hooks.onTask = (task) => task.complete(REPORT);

    await delegate();
    expect(result().outcome).toBe('denied');

    await session.record({ type: 'session.changed', mode: 'normal' });
    await delegate({ strategy: 'swarm' });
    expect(asked).toEqual([]);
    expect(shannon.tasks.map(({ body }) => body.context)).toEqual([{ force_swarm: true }]);
  });
});

describe('the stream', () => {
  test('resumes after a break and after silence, and the trajectory has each event once', async () => {
    const { shannon, delegate, streaming, milestones, events } = await startWithShannon({
      silenceSeconds: 0.3,
    });
    const turn = delegate();
    const task = await streaming();

    task.emit('AGENT_STARTED', 'Reading', 'ada');
    task.emit('TOOL_INVOKED', `Searching with ${SHANNON_KEY}`, 'ada');
    await until(() => milestones().some((each) => each.includes('Searching')));
    task.drop();
    task.emit('AGENT_COMPLETED', 'Read', 'ada');

    const resumedFrom = () => shannon.seen('GET /stream/sse').map(({ headers }) => headers['last-event-id']);
    await until(() => resumedFrom().includes(task.frames[2].id));
    task.complete(REPORT);
    expect(await turn).toEqual(ANSWERED);
    expect(resumedFrom()).toContain(task.frames[1].id);

    const [call] = folded({ turns: [] }, foldTrajectory, events()).turns[0].steps[0].calls;
    expect(call.milestones.map(({ message }) => message).filter((each) => each.startsWith('ada'))).toEqual([
      'ada: Reading',
      'ada: Searching with [key hidden]',
      'ada: Read',
    ]);
  });

  test('is given up after five reconnections, and polling then finds the review and the result', async () => {
    const { shannon, delegate, answer, result } = await startWithShannon();
    shannon.hooks.onTask = (task) => task.proposePlan('Read three papers');
    shannon.hooks.intercept = (line, response) =>
      (line === 'GET /stream/sse' || (line === 'GET /tasks/{id}' && shannon.seen(line).length === 1)) &&
      response.writeHead(502).end();

    const turn = delegate();
    expect((await answer({ decision: 'allow' })).detail).toBe('Read three papers');
    await until(() => shannon.tasks[0].review.status === 'approved');
    shannon.tasks[0].complete(REPORT);
    await turn;

    expect(result().output).toBe(REPORT);
    expect(shannon.seen('GET /stream/sse')).toHaveLength(6);
  });

  test('that ends before the status does is waited out', async () => {
    const { shannon, delegate, result } = await startWithShannon();
    shannon.hooks.onTask = (task) => task.end('WORKFLOW_COMPLETED', 'RUNNING');

    const turn = delegate();
    await until(() => shannon.seen('GET /tasks/{id}').length > 1);
    shannon.tasks[0].complete(REPORT);
    await turn;
    expect(result().output).toBe(REPORT);
  });
});

describe('what Shannon asks', () => {
  test('is put to the user even in bypass mode, and a plan that is denied cancels the task', async () => {
    const { shannon, delegate, answer, result } = await startWithShannon();
    shannon.hooks.onTask = (task) => task.emit('APPROVAL_REQUESTED', 'Approval requested: runs code, id=a-1');

    const turn = delegate();
    await answer({ decision: 'allow' });
    const [task] = shannon.tasks;
    await until(() => task.decisions.length);
    expect(task.decisions).toMatchObject([{ approval_id: 'a-1', approved: true }]);

    task.proposePlan('Read everything');
    expect(await answer({ decision: 'deny', message: 'Too wide' })).toMatchObject({
      detail: 'Read everything',
      rules: [],
    });
    await turn;
    expect(result()).toMatchObject({
      outcome: 'error',
      output: expect.stringMatching(/Too wide.*was cancelled/),
    });
    expect([task.review.status, task.status.status]).toEqual(['reviewing', 'TASK_STATUS_CANCELLED']);
  });

  test.each([
    ['there is nobody to ask', (task) => task.proposePlan('Read everything'), 'not approved'],
    ['it has no id', (task) => task.emit('APPROVAL_REQUESTED', 'Needs approval: runs code'), 'gave no id'],
  ])('is not approved when %s', async (_, onTask, said) => {
    const { shannon, delegate, result } = await startWithShannon({}, { host: { approve: undefined } });
    shannon.hooks.onTask = onTask;

    await delegate();
    expect(result().output).toContain(said);
    expect(shannon.requests.flatMap(({ line }) => (line.startsWith('POST') ? [line] : []))).toEqual([
      'POST /tasks/stream',
      'POST /tasks/{id}/cancel',
    ]);
  });
});

describe('the task is cancelled', () => {
  test('by Stop, which also takes back what it asked', async () => {
    const { shannon, engine, session, delegate, asked, result } = await startWithShannon();
    shannon.hooks.onTask = (task) => task.proposePlan('Read everything');

    const turn = delegate();
    await until(() => asked.length);
    await engine.turns.stop(session);

    expect((await turn).outcome).toBe('stopped');
    expect(result()).toMatchObject({ outcome: 'stopped', output: expect.stringContaining('was cancelled') });
    expect(shannon.tasks[0].status.status).toBe('TASK_STATUS_CANCELLED');
    expect(engine.approvals.count).toBe(0);
  });

  test('by a Stop that comes before the server has named it', async () => {
    const { shannon, engine, session, delegate } = await startWithShannon();
    const held = latch();
    shannon.hooks.intercept = () => held.opened;

    void delegate();
    await until(() => shannon.requests.length);
    const stopped = engine.turns.stop(session);
    held.open();
    await stopped;
    expect(shannon.tasks[0].status.status).toBe('TASK_STATUS_CANCELLED');
  });

  test('at the time limit, and the user is warned if that fails', async () => {
    const { shannon, delegate, result, events } = await startWithShannon({ timeoutSeconds: 0.05 });
    shannon.hooks.intercept = (line, response) => line.endsWith('/cancel') && response.writeHead(500).end();

    await delegate();
    expect(result().output).toMatch(/did not finish within 0.05 s.*task-00000000-1.*may still run/);
    expect(events('turn.notice')).toMatchObject([
      { level: 'warning', message: { key: 'remote.notCancelled' } },
    ]);
  });
});
