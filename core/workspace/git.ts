import { runChild, type ChildOptions } from './child-process';

const TIMEOUT_MS = 5000;

/** Far more than anybody is shown. */
const MAX_OUTPUT = 1 << 20;

/** What can be turned off is. Filters cannot, so call git only in a folder whose helpers are trusted. */
export const WITHOUT_HELPERS = [
  '-c',
  'core.fsmonitor=false',
  '-c',
  'core.hooksPath=/dev/null',
  // Not a helper: without it Git for Windows fails on a path of over 260 characters, as a worktree's soon is.
  '-c',
  'core.longpaths=true',
  '--no-optional-locks',
];

const LISTS = {
  changed: ['diff', 'HEAD', '--name-only', '--no-ext-diff', '--no-textconv', '--ignore-submodules=dirty'],
  untracked: ['ls-files', '--others', '--directory', '--exclude-standard'],
  ignored: ['ls-files', '--others', '--directory'],
};

/** The files under `paths` that hold work which no commit has. It gives nothing if git cannot say. */
export async function uncommittedFiles(
  which: keyof typeof LISTS,
  paths: string[],
  options: Pick<ChildOptions, 'cwd' | 'env' | 'signal'>,
): Promise<string[] | undefined> {
  let output = '';
  const onOutput = (text: string, stream: string): void => {
    if (stream === 'stdout' && output.length < MAX_OUTPUT) output += text;
  };

  const args = [...WITHOUT_HELPERS, '--literal-pathspecs', ...LISTS[which], '-z', '--', ...paths];
  const exit = await runChild('git', args, { ...options, timeoutMs: TIMEOUT_MS, onOutput }).catch(
    () => undefined,
  );
  return exit?.code === 0 ? output.split('\0').slice(0, -1) : undefined;
}
