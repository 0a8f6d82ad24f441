import { spawn } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { previewRewind } from '../../../../core/features/history';
import { eventually, latch, openWindow, refusalOf, until, type Options } from '../../../support/engine';
import { bash, startHistory } from '../../../support/history';
import { isAlive } from '../../../support/processes';
import { findProgram, type Program } from '../../../support/programs';
import { writeFiles } from '../../../support/scratch';

const KEY = 'sk-terminal-0123456789abcdef';

async function start(shell: Program = 'bash', options: Options = {}) {
  const context = await startHistory(
    { 'key.txt': KEY, 'notes.txt': 'old\n' },
    {
      ...options,
      host: { env: { SHELL: findProgram(shell), DEEPSEEK_API_KEY: KEY } },
    },
  );
  const { engine, session, events } = context;
  const { id } = session;

  const send = (command: string) => engine.call('terminal.run', { id, command });
  const screen = async () => (await engine.call('terminal.read', { id })).text;
  return {
    ...context,
    id,
    send,
    screen,
    type: (input: string) => engine.call('terminal.type', { id, input }),
    sees: (text: string) => eventually(async () => expect(await screen()).toContain(text)),
    run: async (command: string) => {
      const count = events('terminal.ran').length;
      await send(command);
      const { output, exitCode } = await until(() => events('terminal.ran')[count]);
      return [output, exitCode];
    },
  };
}

describe.skipIf(process.platform === 'win32')('the terminal', () => {
  // CI has only bash.
  test.each((['bash', 'zsh', 'fish'] as const).filter((name) => findProgram(name)))(
    'in %s, a !command gives its own output and exit code, and never joins a line that was begun',
    async (shell) => {
      const { run, send, type, sees, has, project, userHome, events, engine } = await start(shell);
      const alias = 'alias mine="echo from my file"\n';
      writeFiles(userHome, { '.bashrc': alias, '.zshrc': alias, '.config/fish/config.fish': alias });

      expect(await run('mine; pwd; printf "\\033[31m红\\033[0m"; sh -c "exit 3"')).toEqual([
        `from my file\n${project}\n红`,
        3,
      ]);
      expect(await run("mkdir sub\ncd sub\necho 'a!b\tc'")).toEqual(['a!b\tc', 0]);

      await type('touch begun ');
      await sees('begun');
      expect(await run('pwd')).toEqual([join(project, 'sub'), 0]);
      expect(has('sub/begun')).toBe(false);

      await send('echo waiting; sleep 60');
      await until(() => engine.terminals.loaded.find(engine.sessions.openIds[0]).shell.program === 'sleep');
      await type('\x03');
      expect(await until(() => events('terminal.ran')[3])).toMatchObject({ exitCode: 130 });

      expect((await run('exit 7'))[1]).toBe(7);
      expect(await run('pwd')).toEqual([project, 0]);
    },
  );

  test('nothing is typed into a program, nor into the shell while it reads, whatever the program prints', async () => {
    const { engine, id, send, run, type, sees, read } = await start();
    await run('true');

    await type(`printf '\\033]7717;guess;prompt;0\\007'; echo sta''rted; cat > typed.txt\r`);
    await sees('started');
    await until(() => engine.terminals.loaded.find(id).shell.program);
    expect(await refusalOf(send('echo no'))).toEqual({ key: 'terminal.busyWith', values: { name: 'cat' } });
    expect(engine.terminals.busyCount).toBe(1);

    await type('\x04');
    await until(() => engine.terminals.busyCount === 0);
    expect(read('typed.txt')).toBe('');
    await type('read answer\r');
    expect(await refusalOf(send('echo no'))).toEqual({ key: 'terminal.busy' });
    expect((await refusalOf(send('x'.repeat(10_001)))).key).toBe('terminal.tooLong');
  });

  test('the agent gets a !command with its next request, bounded and without keys, and requests only grow', async () => {
    const { run, send, ask, server, events, session } = await start();

    expect(await run('env | grep -c sk-terminal; cat key.txt; echo "</note>"')).toEqual([
      '0\n[key hidden]</note>',
      0,
    ]);
    expect([session.state.turn, server.requests.length]).toEqual([0, 0]);

    const hold = latch();
    server.play({ calls: [bash('true')], hold: hold.opened }, { text: 'Done.' }, { text: 'Again.' });
    const turn = ask('Go');
    await until(() => server.requests.length === 1);
    const [flood] = await run('seq 50000; false');
    hold.open();
    await turn;

    const [first, second] = server.requests.map(({ body }) => body.messages);
    expect(first.at(-2).content).toContain('[key hidden]‹/note>');
    expect(second.slice(0, first.length)).toEqual(first);
    expect(second.slice(first.length).map(({ role }) => role)).toEqual(['assistant', 'tool', 'user']);
    expect(second.at(-1).content).toMatch(/exit code was 1[^]*\n1\n2\n[^]*left out[^]*\n50000\n/);
    expect(flood.length).toBeLessThan(12_000);

    await send('echo serving; sleep 60');
    await ask('!touch never');
    expect(server.requests[2].body.messages.at(-1).content).toContain('still running');
    expect(events('terminal.ran')).toHaveLength(2);
  });

  test("the agent's commands neither inherit the terminal nor open its device", async () => {
    const { run, call, session } = await start();
    const [device] = await run('tty');

    expect((await call('bash', { command: 'ls -l /dev/fd/' })).output).not.toMatch(/ptmx|pts/);
    await session.record({ type: 'session.changed', mode: 'normal' });
    expect(await call('bash', { command: `head -c1 ${device}` })).toMatchObject({ outcome: 'denied' });
  });

  test("a rewind leaves what the user changed there during the agent's command, even a file that it names", async () => {
    const { run, calls, engine, session, back, read, has } = await start();
    await run('true');

    const turn = calls(bash('echo agent > notes.txt; until [ -e mine.txt ]; do sleep 0.02; done'));
    await until(() => read('notes.txt') === 'agent\n');
    await run('echo user > notes.txt; echo user > mine.txt');
    await turn;

    expect((await previewRewind(engine, session, 1)).files[0]).toMatchObject({ state: 'uncertain' });
    await back(1);
    expect([read('notes.txt'), has('mine.txt')]).toEqual(['user\n', true]);
  });

  test('a flood and a paste that nobody reads hold up nothing, and a window that is behind gets the screen', async () => {
    const { engine, id, run, type, sees } = await start();
    await run(`printf '\\033[2000000000L'`);
    const { send } = await openWindow(engine);
    const { next } = await send('terminal.read', { id });

    await type('yes flooding\r');
    await until(async () => (await send('terminal.read', { id })).next > next + 500_000);
    await type('unread\n'.repeat(50_000));
    expect(await send('terminal.read', { id, from: next })).toMatchObject({ isWhole: true });

    const { shell } = engine.terminals.loaded.find(id);
    await engine.call('terminal.open', { id, isNew: true });
    expect(shell.hasEnded).toBe(true);
    await type('yes\r');
    await sees('y\r\ny');
    await type('\x03');
    await until(() => engine.terminals.busyCount === 0);
  });

  test('a first !command makes the session, and deleting it ends the shell and its jobs', async () => {
    const { engine, project, server } = await start();
    const command = 'nohup sleep 60 >/dev/null 2>&1 & echo $$ $! > pids';
    const id = await engine.call('session.start', { workspace: project, text: `!${command}`, command });

    const chat = await (await openWindow(engine)).view('chat', `${id}/0`);
    await eventually(() => expect(chat().items).toMatchObject([{ kind: 'command', command, exitCode: 0 }]));
    const pids = readFileSync(join(project, 'pids'), 'utf8').trim().split(' ');
    expect(pids.map(isAlive)).toEqual([true, true]);

    await engine.call('session.delete', { id });
    expect(pids.map(isAlive)).toEqual([false, false]);
    expect(server.requests).toEqual([]);
  });

  test('the shell ends when the engine is killed', async () => {
    const { project } = await start();
    const launch = {
      library: join(process.cwd(), 'node_modules/@lydell/node-pty'),
      program: '/bin/sh',
      args: ['-c', "trap '' HUP; echo $$ > pid.new; mv pid.new pid; exec sleep 60"],
      cwd: project,
    };
    const engine = spawn(process.execPath, [
      '-e',
      `child_process.spawn(process.execPath, ['-e', fs.readFileSync('core/features/terminal/relay.js', 'utf8')],
        { stdio: ['ignore', 'pipe', 'ignore', 'ipc'], detached: true }).send(${JSON.stringify({ launch })})`,
    ]);

    await until(() => existsSync(join(project, 'pid')));
    engine.kill('SIGKILL');
    await eventually(() => expect(isAlive(readFileSync(join(project, 'pid'), 'utf8'))).toBe(false));
  });
});
