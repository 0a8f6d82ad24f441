import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newCallRow, updateCallRow } from '../../../core/view-models/call-row';
import { startEngine, type Options } from '../../support/engine';
import { freePort } from '../../support/free-port';
import { git, makeRepository } from '../../support/git';
import { missingPrograms } from '../../support/programs';
import { writeFiles } from '../../support/scratch';

async function start(options: Options = {}) {
  const started = await startEngine({ mode: 'bypass', ...options });
  const run = (command: string, more = {}) => started.call('bash', { command, ...more });
  return { ...started, run, bash: async (command: string, more = {}) => (await run(command, more)).output };
}

test('cwd is the folder of one command, for the gate too', async () => {
  const { bash, project } = await start({
    files: { 'a.txt': '', 'scratch/a.txt': '', 'kept/a.txt': '' },
    config: 'permissions: { deny: [Edit(kept/**)] }',
  });

  expect(await bash('rm a.txt; cd ..', { cwd: 'scratch' })).toBe('');
  expect(await bash('rm a.txt', { workdir: 'kept' })).toContain('Denied');
  expect(await bash('rm a.txt', { cwd: 'nowhere' })).toContain('is not a folder');
  expect(['.', 'scratch', 'kept'].map((folder) => existsSync(join(project, folder, 'a.txt')))).toEqual([
    true,
    false,
    true,
  ]);
  expect(await bash('pwd', { cwd: 'kept' })).toBe(join(project, 'kept'));
  expect(await bash('pwd')).toBe(project);
});

test('an allow rule does not take a command to another folder unasked', async () => {
  const { run, root } = await start({ mode: 'normal', config: 'permissions: { allow: [Bash(node -e 1)] }' });
  expect([(await run('node -e 1')).outcome, (await run('node -e 1', { cwd: root })).outcome]).toEqual([
    'ok',
    'denied',
  ]);
});

test('what does not outlast a command is named, and a virtualenv can be left', async () => {
  const activate = 'export VIRTUAL_ENV=$PWD/v PATH=$PWD/v/bin:$PATH\ndeactivate() { :; }';
  const { bash } = await start({ files: { activate } });

  for (const line of [
    'nohup sleep 9 >/dev/null 2>&1 & echo launched',
    '(sleep 9 &); echo launched',
    "sh -c 'sleep 9 &'; echo launched",
  ])
    expect(await bash(line)).toMatch(/^launched\n\[What it left running/);
  expect(await bash('true & wait; echo done')).toBe('done');
  expect(await bash('nvm() { :; }; alias ll=ls')).toMatch(/do not last.*: nvm, ll\]$/);

  const path = await bash('echo $PATH');
  expect(await bash('. ./activate')).toBe('');
  expect(await bash('deactivate')).toBe('');
  expect(await bash('echo $PATH$VIRTUAL_ENV')).toBe(path);
});

test('a pipe does not hide a failure, and lines mean what they did', async () => {
  const { run, bash } = await start();
  expect(await run('(echo bad; exit 3) 2>&1 | tail -1')).toMatchObject({
    output: 'bad\n[An earlier command in the pipe exited with 3]',
    exitCode: 0,
    pipeCode: 3,
  });
  for (const line of ['(exit 3) | cat && echo passed', "cat >a <<'END'\nhi\nEND\n(exit 3) | cat"])
    expect((await run(line)).pipeCode).toBe(3);
  expect(await bash('echo a | cat; false; echo $?; echo b >/dev/null; echo $_')).toBe('a\n1\nb');
  expect(await bash('echo a | cat; false; echo $?')).toBe('a\n1');
  expect(await bash('yes | head -1')).toBe('y');
  expect(await bash('true | false # why')).toBe('[Exit code 1]');
  expect(await bash('cat <<END | cat\ntext')).not.toContain('__cairn');
  for (const line of ['echo a |', 'echo a | cat && # and'])
    expect(await bash(line)).toContain('syntax error');
});

test('no program waits for an editor', async () => {
  const { bash, project } = await start({
    files: { 'a.txt': 'a' },
    host: { env: { VISUAL: 'sleep 99 ;', GIT_EDITOR: 'sleep 99 ;' } },
  });
  makeRepository(project);
  git(project, 'config', 'core.editor', 'sleep 99 ;');

  expect(await bash('git commit -q --amend')).toContain('There is no editor');
  expect(await bash('git commit -q --allow-empty')).toMatch(/empty commit message[^]*Exit code 1/);
  expect(await bash('$VISUAL a.txt')).toBe('[Exit code 1]');
});

test.skipIf(missingPrograms('bwrap', 'socat')).each(['bypass', 'auto'] as const)(
  "in %s, a task's first result has its output and its port, or its failure",
  async (mode) => {
    const { bash, run } = await start({ mode });
    const port = await freePort();
    // It prints as it starts, so that a slow machine is not taken for a silent task.
    const server = `(while sleep 0.3; do echo .; done) & node -e "console.log('up'); http.createServer().listen(${port})"`;

    expect(await bash(server, { run_in_background: true })).toMatch(
      new RegExp(`It listens on port ${port}\\.[^]*up`),
    );
    expect(await run('echo no; exit 4', { run_in_background: true })).toMatchObject({
      outcome: 'error',
      output: expect.stringMatching(/already ended\.\nno\n\[Exit code 4\]/),
    });
  },
);

test("the first request gives git's state, the shell's version and the runtimes", async () => {
  const { project, ask, server } = await start({ files: { 'a.txt': 'a' }, replies: [{ text: 'Hello.' }] });
  makeRepository(project);
  writeFiles(project, { 'a.txt': 'b', 'new.txt': '', '.git/MERGE_HEAD': git(project, 'rev-parse', 'HEAD') });
  await ask('Hi');

  const sent = JSON.stringify(server.requests[0].body);
  expect(sent).toMatch(/Shell: bash \d+\.\d+\. On the PATH: git, node/);
  expect(sent).toContain('main; 1 changed, 1 untracked; merge in progress.');
});

test('the row of a call shows a failure inside its pipe', async () => {
  const { call } = await startEngine({ mode: 'bypass' });
  const row = newCallRow({ type: 'call', id: 'a', name: 'bash', arguments: '' }, 1);

  updateCallRow(row, await call('bash', { command: 'false | cat' }));
  expect(row.status).toBe('pipe-failed');
});
