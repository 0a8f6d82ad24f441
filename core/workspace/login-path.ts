import { existsSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { join } from 'node:path';
import type { Environment } from '../config/home';
import { runChild } from './child-process';

/** A profile that loads nvm or conda takes a second or two. One that waits for a key never ends. */
const PROBE_TIMEOUT_MS = 5000;

/** Only the end of what a profile prints can hold the answer. */
const MAX_PRINTED = 64_000;

const MARK = 'cairn-login-path:';

/** Another program prints the PATH, because fish and nushell would print their own as a list. */
const PROBE = `/bin/sh -c 'echo; echo "${MARK}$PATH"'`;

/** Keeps popular profiles from starting tmux or offering an update. */
const QUIET_PROFILE = { DISABLE_AUTO_UPDATE: 'true', ZSH_TMUX_AUTOSTART: 'false' };

const SYSTEM_FOLDERS = ['/opt/homebrew/bin', '/usr/local/bin', '/usr/bin', '/bin', '/usr/sbin', '/sbin'];
const HOME_FOLDERS = ['.local/bin', 'bin', '.cargo/bin', '.volta/bin', '.bun/bin', 'go/bin'];

/** Whether the desktop app was started with no terminal, and so without the PATH that a profile sets. */
export function needsLoginPath(
  env: Environment,
  platform = process.platform,
  isDesktop = 'electron' in process.versions,
): boolean {
  const hasTerminal = Boolean(env.TERM) && env.TERM !== 'dumb' && env.TERM !== 'linux';
  return isDesktop && platform !== 'win32' && !hasTerminal;
}

/** The PATH that the user's terminal would have or, if their shell will not say, one with the usual folders. */
export async function loginPath(
  env: Environment,
  signal: AbortSignal,
  timeoutMs = PROBE_TIMEOUT_MS,
): Promise<string> {
  const home = env.HOME ?? homedir();
  const inherited = env.PATH?.split(':') ?? [];
  const usual = [...HOME_FOLDERS.map((folder) => join(home, folder)), ...SYSTEM_FOLDERS];

  // A shell that cannot be started is one more that will not say.
  const probed = await probe(env, home, signal, timeoutMs).catch(() => undefined);
  const folders = probed
    ? [...probed.split(':'), ...inherited]
    : [...inherited, ...usual.filter((folder) => existsSync(folder))];

  return [...new Set(folders.filter(Boolean))].join(':');
}

async function probe(
  env: Environment,
  home: string,
  signal: AbortSignal,
  timeoutMs: number,
): Promise<string | undefined> {
  const shell = env.SHELL || userInfo().shell || '/bin/sh';
  let printed = '';

  await runChild(shell, ['-i', '-l', '-c', PROBE], {
    cwd: home,
    env: { ...env, ...QUIET_PROFILE },
    signal,
    timeoutMs,
    onOutput(text, stream) {
      if (stream === 'stdout') printed = (printed + text).slice(-MAX_PRINTED);
    },
  });

  return printed
    .split('\n')
    .findLast((line) => line.startsWith(MARK))
    ?.slice(MARK.length);
}
