import { randomBytes } from 'node:crypto';
import { userInfo } from 'node:os';
import { delimiter, isAbsolute, join, win32 } from 'node:path';
import type { Services } from '../../agent/services';
import type { Environment } from '../../config/home';
import type { KnownKeys } from '../../config/secret-variables';
import { PRIVATE_FILE } from '../../files/private-modes';
import { isInside } from '../../files/real-path';
import { replaceFile } from '../../files/replace-file';
import { userEnvironment } from '../../workspace/child-environment';
import { firstProgram, isProjectsOwn, pathFolders } from '../../workspace/find-program';
import { DIALECTS, SECRET_VARIABLE, type Dialect } from './dialects';

/** These describe the terminal that Cairn itself was started from. */
const OUTER_TERMINAL =
  /^(TMUX(_PANE)?|STY|WINDOW(ID)?|TERMCAP|COLUMNS|LINES|TERM_PROGRAM(_VERSION)?|COLORFGBG)$/;

export interface Launch {
  program: string;
  args: string[];
  cwd: string;
  env: Environment;
  /** What the shell's marks carry. */
  secret: string;
  /** Missing for a shell that cannot report its prompt. */
  dialect: Dialect | undefined;
}

export type LaunchServices = Pick<Services, 'home' | 'env' | 'shells'>;

/** The user's own shell, as their system's terminal would start it. */
export async function prepareLaunch(
  { home, env: given, shells }: LaunchServices,
  cwd: string,
  keys: KnownKeys,
): Promise<Launch> {
  const own = await shells.withLoginPath(userEnvironment(given, keys));
  const preferred = process.platform === 'win32' ? [] : [own.SHELL, accountShell()];
  const program =
    (await firstProgram(preferred.flatMap((path) => (path && isAbsolute(path) ? [path] : [])))) ??
    shells.shell.program;

  const folder = join(home, 'terminal');
  const dialect = DIALECTS[programName(program)];
  const start = dialect?.start(folder, own, process.platform !== 'linux');
  for (const [name, text] of Object.entries(start?.files ?? {}))
    await replaceFile(join(folder, name), text, PRIVATE_FILE);

  // Start-up files run programs as soon as the user looks at the pane, and none may be one that the agent wrote.
  const path = pathFolders(own).filter((each) => !(isInside(cwd, each) && isProjectsOwn(each)));
  const secret = randomBytes(12).toString('hex');
  const variables = Object.entries({
    LANG: process.platform === 'darwin' ? 'en_US.UTF-8' : 'C.UTF-8',
    ...Object.fromEntries(Object.entries(own).filter(([name]) => name.toUpperCase() !== 'PATH')),
    ...start?.env,
    ...(dialect && { [SECRET_VARIABLE]: secret }),
    PATH: path.join(delimiter),
    TERM: 'xterm-256color',
    COLORTERM: 'truecolor',
  }).filter(([name, value]) => value !== undefined && !OUTER_TERMINAL.test(name));

  return { program, args: start?.args ?? [], cwd, env: Object.fromEntries(variables), secret, dialect };
}

/** Such as `bash`, for `/bin/bash`, `-bash` or `bash.exe`. */
export function programName(path: string): string {
  return win32.basename(path).replace(/^-|\.exe$/gi, '');
}

/** A container may run as a user that has no account. */
function accountShell(): string | null {
  try {
    return userInfo().shell;
  } catch {
    return null;
  }
}
