import { spawn } from 'node:child_process';
import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { foreignFilesOf, readForeignFiles } from '../../../core/config/declarations';
import { agentHomesOf } from '../../../core/config/home';
import { runChild } from '../../../core/workspace/child-process';
import { Reaper } from '../../../core/workspace/reaper';
import { until } from '../../support/cli';
import { makeScratch, writeFiles } from '../../support/scratch';

/**
 * Linux's bash in the place of Git's, whose `/proc` differs only by `winpid`. The `taskkill` ends just the ids that it is
 * given, as the real one does when it knows no parent for a process.
 */
function makeGitBash() {
  const { root, remove } = makeScratch();
  const programs = {
    'bin/bash.exe': '#!/bin/bash\nexec /bin/bash -c "${2/winpid/stat}"',
    'System32/taskkill.exe':
      '#!/bin/bash\n[ "$MSYS2_ARG_CONV_EXCL" = "*" ] || exit 1\nwhile [ "$1" = /pid ]; do kill -9 "$2"; shift 2; done',
  };
  writeFiles(root, programs);
  for (const name of Object.keys(programs)) chmodSync(join(root, name), 0o755);
  vi.stubEnv('SystemRoot', root);

  onTestFinished(() => {
    vi.unstubAllEnvs();
    remove();
  });
  return { root, bash: join(root, 'bin/bash.exe') };
}

function isRunning(pid: number | string) {
  return existsSync(`/proc/${pid}`) && !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
}

const isLinux = process.platform === 'linux';

test.runIf(isLinux)(
  "Stop ends a pipeline and an orphan under Git Bash, and nothing of another command's",
  async () => {
    const { root, bash } = makeGitBash();
    const start = async () => {
      const stopper = new AbortController();
      const waiting = `sh -c 'echo $$ >&2; exec sleep 60'`;
      let printed = '';
      const exit = runChild(
        bash,
        ['-c', `(${waiting} &); ${waiting} | ${waiting}`],
        {
          cwd: root,
          env: { PATH: process.env.PATH },
          signal: stopper.signal,
          onOutput: (text) => (printed += text),
        },
        'win32',
      );
      await until(() => expect(printed).toMatch(/^(\d+\n){3}$/));
      return { pids: printed.trim().split('\n'), stop: () => (stopper.abort(), exit) };
    };
    const [first, second] = await Promise.all([start(), start()]);

    await first.stop();
    await until(() => expect(first.pids.filter(isRunning)).toEqual([]));
    expect(second.pids.filter(isRunning)).toEqual(second.pids);
    await second.stop();
  },
);

test.runIf(isLinux)(
  "under Git Bash, a session's daemons end with it, and the rest with the engine",
  async () => {
    const reaper = new Reaper(makeGitBash().bash);
    const [one, other, usersOwn] = [reaper.mark('one', '1'), reaper.mark('other', '1'), {}].map((env) =>
      spawn('/bin/sleep', ['60'], { env, stdio: 'ignore' }),
    );
    onTestFinished(() => void usersOwn.kill());

    await reaper.reap('one');
    await until(() => expect([one, other].map(({ signalCode }) => signalCode)).toEqual(['SIGKILL', null]));
    await reaper.close();
    await until(() => expect(other.signalCode).toBe('SIGKILL'));
    expect(isRunning(usersOwn.pid)).toBe(true);
  },
);

test.each(['C:/work/shop', 'c:/work/shop', 'C:\\work\\shop'])(
  "Claude's servers for %s are found",
  async (key) => {
    const { userHome, remove } = makeScratch();
    onTestFinished(remove);
    const servers = (name: string) => ({ mcpServers: { [name]: { command: name } } });
    const projects = { [key]: servers('mine'), 'D:/work/shop': servers('other') };
    writeFiles(userHome, { '.claude.json': JSON.stringify({ projects }) });

    const { declarations } = await readForeignFiles(
      foreignFilesOf(agentHomesOf({}, userHome), 'C:\\work\\shop'),
    );
    expect(declarations.flatMap(({ mcpServers }) => Object.keys(mcpServers ?? {}))).toEqual(['mine']);
  },
);
