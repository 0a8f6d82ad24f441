import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect } from 'vitest';
import { WebSocket } from 'ws';
import { ROOT } from '../../scripts/commands.js';
import { createWorktree } from '../../core/features/worktrees/worktrees';
import { MirrorClient } from '../../core/mirror/client';
import { startProcess } from './cli';
import { openWindow, startEngine, until } from './engine';
import { makeRepository } from './git';
import { writeFiles } from './scratch';

/** The files under a folder, less git's own, with their texts. */
export function textsIn(folder: string) {
  const files = (existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [])
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .filter((path) => !/^\.git($|\/)/.test(path));
  return Object.fromEntries(files.map((path) => [path, readFileSync(join(folder, path), 'utf8')]));
}

/** A repository with a worktree and a session in it, on a machine with no system trash. */
export async function startWorktree(files: Record<string, string>) {
  const world = await startEngine({ files, host: { env: { XDG_CURRENT_DESKTOP: '', XDG_DATA_HOME: '' } } });
  const { engine, project, root, home, env } = world;
  makeRepository(project);
  const path = await createWorktree(engine, project, 'Work');
  const session = await engine.sessions.create({ workspace: path, mode: 'normal' });
  const { send } = await openWindow(engine);

  /**
   * Gives a command to a real `cairn serve`, whose git is real too, but behind a script. At the first git command that
   * matches `FOLDER ARGUMENTS` it runs `action`, in which `die` sends SIGKILL to Cairn and to that git.
   */
  const crash = async (name: string, args: object, pattern: string, action = 'die') => {
    const bin = join(root, 'bin');
    const real = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();
    writeFiles(bin, {
      die: '#!/bin/sh\nkill -9 "$VICTIM" 0\n',
      git: `#!/bin/sh\nexport VICTIM=$PPID GIT='${real}'\ncase "$PWD $*" in ${pattern}) ${action};; esac\nexec "$GIT" "$@"\n`,
    });
    for (const script of ['die', 'git']) chmodSync(join(bin, script), 0o755);

    const { child, seen, ended } = startProcess(
      process.execPath,
      [join(ROOT, 'out/cli/cairn.js'), 'serve', '--port', '0'],
      {
        cwd: root,
        env: { ...env, PATH: `${bin}:${process.env.PATH}` },
      },
    );
    const url = new URL(await until(() => /http:\S+token=\S+(?=\s)/.exec(seen.stdout + seen.stderr)?.[0]));
    const socket = new WebSocket(`ws://${url.host}/mirror${url.search}`).on('error', () => {});
    const client = new MirrorClient<any, any, any>((message) => socket.send(JSON.stringify(message)));
    socket.on('message', (frame: Buffer) => client.receive(JSON.parse(frame.toString())));
    await once(socket, 'open');
    client.opened();
    await until(() => client.connection === 'open');

    const answer = client.call(name, args).catch((error) => error.failure);
    expect(await Promise.race([ended.then(() => child.signalCode), answer])).toBe('SIGKILL');
  };

  return { ...world, path, session, send, crash, trash: () => textsIn(join(home, 'trash')) };
}
