import { expect, test } from 'vitest';
import { commandsIn, findCheck } from '../../../core/tools/check-lines';
import { openWindow, startEngine } from '../../support/engine';

test.each([
  ['npm test', 'cd /work/shop && npm test 2>&1 | tail -20', 'shown'],
  ['npm test', 'CI=1 timeout 60 /usr/bin/npm  test >log', 'shown'],
  ['npm test', 'export CI=1; npm test && echo done', 'shown'],
  ['npm test', '(cd shop && npm test) || exit 1', 'shown'],
  ['npm test | tail', 'npm test', 'shown'],
  ['vitest run "a b.ts"', "npx vitest run './a b.ts'", 'shown'],
  ['python -m pytest', '.venv/bin/python -m pytest', 'shown'],
  ['! grep -q TODO a.js', '! grep -q TODO a.js', 'shown'],
  ['npm test', 'npm test || true', 'masked'],
  ['npm test || true', 'npm test || true', 'masked'],
  ['npm test', 'npm test; echo done', 'masked'],
  ['npm test', 'npm test\necho "exit $?"', 'masked'],
  ['npm test', 'npm test && echo good || echo bad', 'masked'],
  ['npm test', 'true || npm test', 'masked'],
  ['npm test', 'npm test &', 'masked'],
  ['npm test', 'npm test | tail && echo done', 'masked'],
  ['npm test', '(npm test | tail)', 'masked'],
  ['npm test', 'npm test 2>&1 | head -5', 'masked'],
  ['npm test', 'if npm test; then echo good; fi', 'masked'],
  ['node', 'node <<EOF || true\nthrow 1\nEOF', 'masked'],
  ['npm test', 'echo npm test', 'absent'],
  ['npm test', 'npm test -- one.js', 'absent'],
  ['npm test', '! npm test', 'absent'],
  ['npm run lint && npm test', 'npm test', 'absent'],
  ['cd server && npm test', 'cd client && npm test', 'absent'],
  ['a/check.sh', 'b/check.sh', 'absent'],
])('the status of %j in %j is %s', async (named, ran, expected) => {
  const check = findCheck(await commandsIn(named), await commandsIn(ran));
  const found = check?.some(({ isMasked }) => isMasked) ? 'masked' : 'shown';
  expect(check ? found : 'absent').toBe(expected);
});

test('a todo counts as verified only by the latest run of its check, which really passed', async () => {
  const files = { 'good.sh': 'echo fine', 'bad.sh': 'exit 3' };
  const { call, calls, engine, session } = await startEngine({ mode: 'bypass', files });
  const lines = [
    `cd . && LONG=${'x'.repeat(400)} /bin/sh good.sh 2>&1 | tail -3`,
    'sh bad.sh piped | tail -3',
    'sh bad.sh excused || true',
    'test ! -e flag',
    'touch flag && test ! -e flag',
  ];
  const [first] = await calls(...lines.map((command) => ({ name: 'bash', args: { command } })));

  const pointers = [
    'sh good.sh',
    first.call,
    'sh bad.sh piped',
    'sh bad.sh excused',
    'test ! -e flag',
    'make',
    undefined,
  ];
  const todos = pointers.map((verified_by, index) => ({
    content: `${index}`,
    status: 'completed',
    verified_by,
  }));
  const { output } = await call('todo_set', { todos });
  expect(output).toContain(
    '[x] 0 (verified)\n[x] 1 (verified)\n[x] 2 (its check did not pass)\n[x] 3 (not verified',
  );
  expect(output).toContain(`${first.call}: cd . &&`);

  await call('todo_add', { content: 'More' });
  const view = await (await openWindow(engine)).view('todos', session.id);
  expect(
    view()
      .todos.map(({ check = 'none' }) => check)
      .join(' '),
  ).toBe('passed passed failed masked failed missing none none');
});
