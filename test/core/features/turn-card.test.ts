import { expect, test } from 'vitest';
import { previewRewind, undoRewind } from '../../../core/features/history';
import { checksAmong } from '../../../core/features/turn-card/checks';
import { hashOf } from '../../../core/tools/seen-files';
import { eventually, openWindow } from '../../support/engine';
import { bash, move, startHistory, write } from '../../support/history';
import { writeFiles } from '../../support/scratch';

async function withCards(...args: Parameters<typeof startHistory>) {
  const context = await startHistory(...args);
  const { view } = await openWindow(context.engine);
  const chat = await view('chat', `${context.session.id}/0`);

  return {
    ...context,
    card: (turn: number) => view('turnCard', `${context.session.id}/${turn}`),
    cardTurns: () =>
      chat()
        .items.filter(({ kind }) => kind === 'card')
        .map(({ turn }) => turn),
  };
}

const checksOf = ({ checks }) =>
  checks.map(({ evidence, check, isStale }) => [evidence.command, check, isStale]);

test('a card has what its turn did to each file, and tells the truth after a rewind and its undo', async () => {
  const files = { 'a.txt': 'one\n', 'old.txt': 'old\n', 'draft.md': 'draft\n' };
  const { calls, card, cardTurns, backAll, back, engine, session } = await withCards(files);

  await calls(
    write('new.txt', 'x\ny\n'),
    bash('echo two >>a.txt; rm old.txt'),
    move(['draft.md', 'final.md']),
  );
  await calls(bash('ls'));
  await calls(bash('echo three >>a.txt'));
  await eventually(() => expect(cardTurns()).toEqual([1, 3]));

  const [first, third] = [await card(1), await card(3)];
  expect(first()).toMatchObject({
    fileCount: 4,
    undoneCount: 0,
    lasting: [],
    files: [
      { name: 'a.txt', kind: 'modified', size: { added: 1, removed: 0 } },
      { name: 'final.md', kind: 'moved', from: 'draft.md' },
      { name: 'new.txt', kind: 'added', size: { added: 2, removed: 0 } },
      { name: 'old.txt', kind: 'removed' },
    ],
  });
  const expectUndone = (...counts: number[]) =>
    eventually(() => expect([first().undoneCount, third().undoneCount]).toEqual(counts));

  const restore = async (turn: number) =>
    back(turn, { what: 'files', overwrite: (await previewRewind(engine, session, turn)).files });

  await restore(1);
  await expectUndone(4, 1);
  await undoRewind(engine, session);
  await expectUndone(0, 0);
  await restore(3);
  await expectUndone(0, 1);

  await backAll(2);
  await calls(bash('ls'));
  await calls(write('other.txt', ''));
  await eventually(() => expect(third().files).toMatchObject([{ name: 'other.txt', isUndone: false }]));
});

test('checks have their real status, and go stale with a later change', async () => {
  const files = { 'test.sh': 'test -f fixed', 'check.sh': 'exit 3', 'lint_test.sh': 'exit 1' };
  const { calls, card } = await withCards(files);
  const todos = [{ content: 'Look', status: 'completed', verified_by: 'grep -c x fixed' }];

  await calls(
    bash('sh test.sh'),
    bash('sh lint_test.sh || true'),
    write('fixed', 'x'),
    bash('sh test.sh'),
    bash('sh check.sh | tail -1'),
    bash('ls'),
    bash('grep -c x fixed'),
    { name: 'todo_set', args: { todos } },
  );
  const shown = await card(1);
  expect(checksOf(shown())).toEqual([
    ['sh lint_test.sh || true', 'masked', true],
    ['sh test.sh', 'passed', false],
    ['sh check.sh | tail -1', 'failed', false],
    ['grep -c x fixed', 'passed', false],
  ]);

  await calls(write('later', ''));
  await eventually(() => expect(shown().checks.map(({ isStale }) => isStale)).not.toContain(false));
});

test('a check goes stale when the user saves a file', async () => {
  const { calls, card, engine, session } = await withCards({ 'test.sh': 'true' });
  await calls(write('a.txt', 'a'), bash('sh test.sh'));
  const shown = await card(1);
  expect(checksOf(shown())).toEqual([['sh test.sh', 'passed', false]]);

  await engine.call('file.save', {
    id: session.id,
    path: 'a.txt',
    basis: hashOf(Buffer.from('a')),
    text: 'b',
  });
  await eventually(() => expect(checksOf(shown())).toEqual([['sh test.sh', 'passed', true]]));
});

test('tests, linters and builds are checks, and other commands are not', async () => {
  const checks = [
    'npm test',
    'npm run test:unit -- -t x',
    'pnpm --filter web build',
    'npx tsc',
    'python3 -m pytest -q',
    'cargo test',
    'make -j4 check',
    'node test/cart.test.js',
    './run_tests.sh',
  ];
  const others = [
    'npm ci',
    'npm install vitest',
    'test -f a',
    'cat test/a.js',
    'git checkout main',
    'node latest.js',
    'tsc --version',
  ];

  for (const line of [...checks, ...others]) {
    const evidence = { command: line, seq: 1, step: 1, call: 'c', outcome: 'ok' as const };
    expect
      .soft(await checksAmong([{ line, evidence }], new Map()), line)
      .toHaveLength(Number(checks.includes(line)));
  }
});

test("a turn that fails has a card, with its subagent's work and what cannot be undone", async () => {
  const { server, ask, card, cardTurns } = await withCards({ 'test.sh': 'true' });
  server.play(
    { calls: [{ name: 'agent', args: { description: 'Ship', prompt: 'Ship it' } }] },
    { calls: [write('made.txt', 'x\n'), bash('sh test.sh'), bash('git push nowhere')] },
    { text: 'Shipped.' },
    { status: 401 },
  );
  expect(await ask('Go')).toMatchObject({ outcome: 'failed' });

  await eventually(() => expect(cardTurns()).toEqual([1]));
  const shown = (await card(1))();
  expect(shown).toMatchObject({
    files: [{ name: 'made.txt' }],
    lasting: [{ subject: 'git push nowhere', reason: { key: 'reason.publishes' }, outcome: 'error' }],
  });
  expect(checksOf(shown)).toEqual([['sh test.sh', 'passed', false]]);
});

test("a task's change after its turn has ended gives that turn a card", async () => {
  const { calls, card, cardTurns, project } = await withCards();
  await calls(bash('until [ -f ../go ]; do sleep 0.02; done; echo x >late.txt', { run_in_background: true }));
  expect(cardTurns()).toEqual([]);

  writeFiles(project, { '../go': '' });
  await eventually(() => expect(cardTurns()).toEqual([1]));
  expect((await card(1))().files).toMatchObject([{ name: 'late.txt' }]);
});
