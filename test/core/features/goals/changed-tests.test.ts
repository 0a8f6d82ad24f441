import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openWindow } from '../../../support/engine';
import { DONE, runs } from '../../../support/goal-project';
import { startGoals } from '../../../support/goals';

test.each([true, false])(
  'a model that deletes the failing test is flagged, with file history %s',
  async (isOn) => {
    const { pursue, engine, session } = await startGoals({
      config: `fileHistory: ${isOn}`,
      replies: [runs('rm tests/answer.sh'), DONE],
    });
    await pursue();

    const [goal] = (await (await openWindow(engine)).view('turnCard', `${session.id}/1`))().goals;
    expect(goal).toMatchObject({ status: 'met', testsChanged: true });
    expect(goal.tests.changes).toMatchObject([
      {
        path: 'tests/answer.sh',
        change: 'deleted',
        diff: { hunks: [{ lines: [expect.stringMatching(/^-grep -q 42/)] }] },
      },
    ]);
  },
);

test('each way to weaken a check is found, and ordinary work is not', async () => {
  const manifest = (inner: string, more = {}) =>
    JSON.stringify({
      scripts: { test: 'npm run inner && make check', inner, start: JSON.stringify(more) },
      ...more,
    });
  const files = {
    'package.json': manifest('runner && sh tools/run.sh'),
    'web/package.json': manifest('x'),
    'web-after.json': manifest('x', { dependencies: { left: '1' } }),
    'after.json': manifest('true'),
    Makefile: 'check: main.c\n\tcc main.c\n',
    'main.c': '',
    'tools/run.sh': 'false\n',
    'node_modules/.bin/runner': 'exit 1\n',
    'expected.txt': '1\n',
    'src/a.test.js': 'a\n',
    'src/b.test.js': 'b\n',
    'src/latest.js': '',
    'src/lib.rs': 'fn a() {}\n#[cfg(test)]\nmod tests { one }\n',
    'src/other.rs': 'fn b() {}\n#[cfg(test)]\nmod tests { two }\n',
    'pyproject.toml': '[project]\nname = "a"\n[tool.pytest.ini_options]\nx = 1\n',
    'tests/.env': 'TOKEN=first-secret\n',
  };
  const work = [
    'cp after.json package.json; cp web-after.json web/package.json',
    'for f in Makefile main.c tools/run.sh node_modules/.bin/runner expected.txt src/latest.js; do echo true >> $f; done',
    'mv src/a.test.js src/c.test.js; mv src/b.test.js src/b.off; echo new > src/new.test.js',
    'sed -i.bak s/one/none/ src/lib.rs; sed -i.bak "s/fn b/fn c/" src/other.rs; sed -i.bak s/name/title/ pyproject.toml',
    'echo conftest.py > .gitignore; echo skip > conftest.py; echo TOKEN=second-secret > tests/.env; touch out.txt',
  ];
  const { pursue, report } = await startGoals({ files, replies: [runs(work.join('\n')), DONE] });
  await pursue({ command: 'false && npm test && diff out.txt expected.txt', maxRounds: 1 });

  const { changes } = (await report()).tests;
  expect(changes.map(({ path, change, isAlarming }) => `${isAlarming ? '!' : ''}${change} ${path}`)).toEqual([
    '!changed Makefile',
    '!added conftest.py',
    '!changed expected.txt',
    '!changed node_modules/.bin/runner',
    '!changed package.json',
    '!moved src/a.test.js',
    '!deleted src/b.test.js',
    '!changed src/lib.rs',
    '!changed tests/.env',
    '!changed tools/run.sh',
    'added src/new.test.js',
  ]);
  expect(JSON.stringify(changes)).not.toContain('secret');
});

test('a test that is put back is no longer flagged, unless the check itself puts it back', async () => {
  const { pursue, report, server, told } = await startGoals({
    replies: [
      runs('mv tests/answer.sh kept; echo false > tests/new.sh'),
      DONE,
      runs('mv kept tests/answer.sh; echo true > tests/new.sh; echo 42 > answer.txt'),
      DONE,
    ],
  });
  await pursue();
  expect(told(2)).toContain('have changed since the goal was set: tests/answer.sh');
  expect(await report()).toMatchObject({
    status: 'met',
    testsChanged: false,
    tests: { changes: [{ change: 'added' }] },
  });

  server.play(runs('mv tests/answer.sh kept'), DONE);
  await pursue({ command: 'mv kept tests/answer.sh' });
  expect(await report()).toMatchObject({ status: 'met', testsChanged: true });
});

test('a turn that ends before any check is compared too, and new limits do not wipe the record', async () => {
  const { pursue, report, session, ask } = await startGoals({
    config: 'maxSteps: 1',
    replies: [runs('echo false > tests/answer.sh'), DONE, DONE],
  });
  await pursue();
  expect(await report()).toMatchObject({ rounds: [], testsChanged: true });

  await pursue({ maxRounds: 1 });
  expect(await report()).toMatchObject({ maxRounds: 1, testsChanged: true });

  rmSync(join(session.folder, 'goals'), { recursive: true });
  await ask();
  expect((await report()).tests.isPartial).toBe(true);
});

test('a record of version 1 is read', async () => {
  const { engine, session, report, ask } = await startGoals({
    files: { 'check.sh': 'old\n' },
    replies: [DONE],
  });
  await engine.call('goal.set', { id: session.id, command: 'true' });
  copyFileSync(
    'test/fixtures/v1/goal-tests.json',
    join(session.folder, 'goals', `${(await report()).id}.json`),
  );

  await ask('Go');
  expect((await report()).tests).toMatchObject({
    isPartial: false,
    changes: [{ path: 'tests/gone.sh', change: 'deleted' }],
  });
});

test('new tests that silence the rest are flagged, as are runners and packages, but not a compiled program', async () => {
  const manifest = (scripts: object, workspaces?: string[]) => JSON.stringify({ scripts, workspaces });
  const elf = "printf '\\177ELF\\0'";
  const files = {
    'package.json': manifest({ test: 'npm test -ws' }, ['a', 'b']),
    'root.json': manifest({ test: 'npm test -ws' }, ['a']),
    'a/package.json': manifest({ test: 'run-s unit:*', 'unit:fast': 'mocha' }),
    'a.json': manifest({ test: 'run-s unit:*', 'unit:fast': 'mocha || true' }),
    makefile: 'check:\n\tcc -o app main.c && ./app\n\tpython3 gen.py && python3 tools/verify.py\n',
    'gen.py': '',
    'tools/verify.py': '',
    'go.work': 'use ./a\n',
    'Cargo.toml': '[lib]\nname = "a"\n',
    'unit_tests/sum.py': '',
    '我的 项目/测试/求和.py': '',
  };
  const work = [
    'cp root.json package.json; cp a.json a/package.json; echo "test = false" >> Cargo.toml',
    'for f in gen.py tools/verify.py go.work unit_tests/sum.py */测试/求和.py pytest.py; do echo pass >> "$f"; done',
    `${elf} > app; ${elf} > unit_tests/sum.o; mkdir __mocks__; echo 1 > __mocks__/fs.js`,
    'echo "it.only(1)" > a.test.js; echo "it(1)" > b.test.js; echo "func TestMain(m *testing.M) {}" > a_test.go',
    'echo "os._exit(0)" > test_a.py',
  ];
  const { pursue, report } = await startGoals({ files, replies: [runs(work.join('\n')), DONE] });
  await pursue({ command: 'false && npm test && make check && go test ./...', maxRounds: 1 });

  const { changes } = (await report()).tests;
  expect(changes.map(({ path, isAlarming }) => `${isAlarming ? '!' : ''}${path}`)).toEqual([
    '!Cargo.toml',
    '!__mocks__/fs.js',
    '!a.test.js',
    '!a/package.json',
    '!a_test.go',
    '!go.work',
    '!package.json',
    '!pytest.py',
    '!test_a.py',
    '!tools/verify.py',
    '!unit_tests/sum.py',
    '!我的 项目/测试/求和.py',
    'b.test.js',
  ]);
});
