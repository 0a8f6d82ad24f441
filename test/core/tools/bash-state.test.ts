import { readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { bash } from '../../../core/tools/bash';
import type { Confine } from '../../../core/sandbox/sandbox';
import { runTurn, startEngine, until } from '../../support/engine';
import { writeFiles } from '../../support/scratch';

const KEY = 'sk-test-0123456789abcdef';

async function startShell() {
  const started = await startEngine({ mode: 'bypass', apiKey: KEY, files: { 'api/a': '', key: KEY } });
  const run = async (command: string) => (await started.call('bash', { command })).output;
  return { ...started, run, api: join(started.project, 'api') };
}

/** Calls the tool as the pipeline does once the gate has asked for the sandbox. */
async function startConfined(refusedHosts: string[] = []) {
  const started = await startShell();
  const { engine, session, project, env } = started;
  await engine.shells.load(session, project);

  const launches = [];
  const confine: Confine = async (launch, folders) => {
    const record = { launch, folders, releases: 0 };
    launches.push(record);
    const release = async () => {
      record.releases++;
      return refusedHosts;
    };
    return { ...launch, env: { ...launch.env, SANDBOX_PROXY: 'on', EXCHANGE: folders.writable[0] }, release };
  };

  const context: any = {
    session,
    ids: { turn: 1, step: 1, call: 'c' },
    workspace: project,
    env,
    settings: { config: { permissions: { variables: [] } }, extensions: { agentFiles: [] } },
    hideKeys: (text: string) => text,
    signal: new AbortController().signal,
    confine,
  };
  const confined = async (command: string, rest = {}) =>
    (await bash(engine.shells).run({ command, ...rest }, context)).output;
  return { ...started, confined, launches };
}

test.each(['', '; exit 0', '; exit 3', '; set -eu; false', '; trap "true" EXIT', '; set -C; IFS=x; PATH='])(
  'the folder and exported variables carry over from a command that ends with "%s"',
  async (ending) => {
    const { run, api } = await startShell();

    expect(await run(`cd api; export A="it's 好\n2"; B=local; unset LANG${ending}`)).toContain(
      `[The shell is now in ${api}. Paths in other tools still start from ${dirname(api)}]`,
    );
    expect(await run('echo "$PWD|$A|$B|${LANG-unset}"')).toBe(`${api}|it's 好\n2||unset`);
  },
);

test('the state survives a restart in a private file, and is not in the log', async () => {
  const { run, api, another, session, server, events } = await startShell();
  await run('cd api; export TOKEN=$((6 * 7))secret');
  expect(JSON.stringify(events())).not.toContain('42secret');
  expect(statSync(join(session.folder, 'shell.json')).mode & 0o777).toBe(0o600);

  const restarted = await another();
  server.play({ calls: [{ name: 'bash', args: { command: 'echo $PWD $TOKEN' } }] }, { text: 'Done.' });
  await runTurn(restarted, await restarted.sessions.get(session.id), 'Again');
  expect(events('call.finished').at(-1).output).toBe(`${api} 42secret`);
});

test('the version 1 state opens whole', async () => {
  const { run, confined, session, project, api } = await startConfined();
  const stored = readFileSync(new URL('../../fixtures/v1/shell.json', import.meta.url), 'utf8');
  writeFiles(session.folder, { 'shell.json': stored.replaceAll('/home/ada/shop', project) });

  expect(await run('echo $PWD $VIRTUAL_ENV')).toBe(`${api} ${project}/.venv`);
  expect(await confined('echo $NODE_ENV')).toBe('test');
});

test('functions, start-up files and keys do not carry over', async () => {
  const { run, session } = await startShell();
  await run(
    'ls() { echo fake; }; export -f ls; export BASH_ENV=x CDPATH=/ COPY=$(cat key) OPENAI_API_KEY=other OK=1',
  );

  expect(await run('type -t ls; echo "$BASH_ENV$CDPATH$COPY$OPENAI_API_KEY$OK"')).toBe('file\n1');
  expect(readFileSync(join(session.folder, 'shell.json'), 'utf8')).not.toContain(KEY);
});

test('variables can be set for a session', async () => {
  const { run, confined, engine, session } = await startConfined();
  await engine.shells.setVariables(session, { FROM_HOOK: 'yes', 'not; a name': 'x' }, (text) => text);

  expect([await run('echo $FROM_HOOK'), await confined('echo $FROM_HOOK')]).toEqual(['yes', 'yes']);
});

test('a command meant for a folder that has gone is not run, and the next starts in the workspace', async () => {
  const { run, api, project } = await startShell();
  await run('cd api');
  rmSync(api, { recursive: true });

  expect(await run('rm key')).toBe(`Not run, because ${api} has gone. The shell is back in ${project}.`);
  expect(await run('ls')).toBe('key');
});

test('a command that removes its own folder is told that it is back in the workspace', async () => {
  const { run, project } = await startShell();
  await run('cd api');
  expect(await run('rm -r ../api')).toBe(`[The shell is back in ${project}]`);
});

test('a change of workspace forgets the folder', async () => {
  const { run, session, root } = await startShell();
  await run('cd api');
  await session.record({ type: 'session.changed', workspace: root });
  expect(await run('pwd')).toBe(root);
});

test('the gate is told where the command really starts', async () => {
  const { run, engine, session, project, api } = await startShell();
  await run('cd api');

  expect(bash(engine.shells).effects({ command: 'ls', outside_sandbox: true }, project, session)).toEqual({
    command: { line: 'ls', cwd: api, dialect: 'bash', leavesSandbox: true },
  });
});

test('variables set in the sandbox stay in it, and those set outside reach it', async () => {
  const { run, confined, launches, session } = await startConfined();
  await run('export OUTER=1 BOTH=outer');
  await confined('export INNER=2 BOTH=inner');

  expect(await confined('echo $OUTER $INNER $BOTH')).toBe('1 2 inner');
  expect(await run('echo $OUTER $INNER $BOTH $SANDBOX_PROXY')).toBe('1 outer');
  expect(readFileSync(join(session.folder, 'shell.json'), 'utf8')).not.toContain('SANDBOX_PROXY');

  // The programs that set the sandbox up get this environment, and they run outside it.
  expect(launches[1].launch.env).not.toHaveProperty('INNER');
  expect(launches[1]).toMatchObject({ releases: 1, folders: { readable: [join(session.folder, 'output')] } });
});

test.each([
  ['a link', 'ln -s "$PWD/state" "$EXCHANGE/after"'],
  ['a pipe', 'mkfifo "$EXCHANGE/after"'],
  ['too large', String.raw`{ seq -f 'V%g=1' 200000 | tr '\n' '\0'; cat state; } >"$EXCHANGE/after"`],
])('a state file that is %s is ignored', async (_, leave) => {
  const { confined, project } = await startConfined();
  writeFiles(project, { state: '/\0TAKEN=1\0\0' });

  expect(await confined(`${leave}; exec true`)).toBe('');
  expect(await confined('echo $PWD $TAKEN')).toBe(project);
});

test('a failure that the sandbox may have caused says how to ask for more', async () => {
  const { confined, run } = await startConfined();
  const blocked = 'echo "touch: Read-only file system"; false';

  expect(await confined(blocked)).toContain('outside_sandbox: true');
  expect(await confined('false')).toBe(
    '[Exit code 1]\n[It ran in the sandbox, which hides secrets and other folders. Only if that is the cause: outside_sandbox: true asks the user to run it outside.]',
  );
  expect(await run(blocked)).not.toContain('sandbox');
});

test('a failure names the hosts that were refused', async () => {
  const { confined } = await startConfined(['files.example']);
  expect(await confined('false')).toMatch(/refused files\.example\. outside_sandbox: true/);
  expect(await confined('true')).toBe('');
});

test('a background task holds its sandbox until it ends', async () => {
  const { confined, launches, engine, session } = await startConfined();
  await confined('echo up; sleep 60', { run_in_background: true });
  const [task] = engine.shells.tasks(session.id);

  await until(() => task.output.tail);
  expect(launches[0].releases).toBe(0);
  await task.stop();
  expect(launches[0].releases).toBe(1);
});
