import { delimiter } from 'node:path';
import { isInside } from '../files/real-path';
import { childEnvironment } from './child-environment';
import { runChild, type ChildExit, type ChildOptions } from './child-process';
import { isProjectsOwn, pathFolders } from './find-program';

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

/** What a helper that was held back prints in place of running. */
export const HELD_BACK = 'cairn-held-back';

const HELPERS = String.raw`^(filter\..*\.(clean|smudge|process)|merge\..*\.driver)$`;

/** These take no code from the folder. */
export const KNOWN_HELPER = /^(git[- ](lfs|crypt)|"git-crypt"|cat|true|false)( [\w%-]+)*$/;

type GitOptions = Pick<ChildOptions, 'cwd' | 'env' | 'signal'>;

/**
 * A filter or a merge driver may be a script in the folder. With these flags, an unknown one fails if git needs it.
 * A command that only compares may skip it, and then at worst finds a file changed that is not.
 */
export async function holdBackHelpers(options: GitOptions, skips = false): Promise<string[]> {
  const { code, output } = await readGit(['config', '-z', '--get-regexp', HELPERS], options);
  if (code === null) throw new Error('Git did not list its settings in time');

  return output.split('\0').flatMap((entry) => {
    const [name = '', ...lines] = entry.split('\n');
    const command = lines.join('\n');
    if (command === '' || KNOWN_HELPER.test(command)) return [];
    // No flag can name it, since a flag's name ends at its first `=`.
    if (name.includes('=')) throw new Error(`Git's setting ${name} cannot be turned off`);
    if (skips) return ['-c', `${name}=`, '-c', name.replace(/\w+$/, 'required=false')];

    // Git would otherwise go on with the unfiltered file.
    const required = name.startsWith('filter.') ? ['-c', name.replace(/\w+$/, 'required=true')] : [];
    return ['-c', `${name}=echo ${HELD_BACK} >&2; false`, ...required];
  });
}

/** A long history takes a while to list. */
const LISTING_TIMEOUT_MS = 20_000;

const LISTS = {
  changed: ['diff', 'HEAD', '--name-only', '--no-ext-diff', '--no-textconv', '--ignore-submodules=dirty'],
  untracked: ['ls-files', '--others', '--directory', '--exclude-standard'],
  ignored: ['ls-files', '--others', '--directory'],
};

/** The files under `paths` that hold work which no commit has. It gives nothing if git cannot say. */
export async function uncommittedFiles(
  which: keyof typeof LISTS,
  paths: string[],
  options: GitOptions,
): Promise<string[] | undefined> {
  const args = [...WITHOUT_HELPERS, '--literal-pathspecs', ...LISTS[which], '-z', '--', ...paths];
  const listed = await holdBackHelpers(options)
    .then((flags) => readGit([...flags, ...args], options))
    .catch(() => undefined);
  return listed?.code === 0 ? listed.output.split('\0').slice(0, -1) : undefined;
}

async function readGit(
  args: string[],
  options: GitOptions,
): Promise<{ code: number | null; output: string }> {
  let output = '';
  const onOutput = (text: string, stream: string): void => {
    if (stream === 'stdout' && output.length < MAX_OUTPUT) output += text;
  };

  const { code } = await runChild('git', args, { ...options, timeoutMs: TIMEOUT_MS, onOutput });
  return { code, output };
}

/** What a git command that only reads prints, split at zero bytes. It gives nothing if git fails. */
export async function gitRecords(
  args: string[],
  cwd: string,
  given: Partial<Pick<ChildOptions, 'input' | 'timeoutMs' | 'env' | 'encoding'>> & {
    keepsRepeats?: boolean;
    /** For a file's content, which is then one record. */
    isWhole?: boolean;
    skipsFilters?: boolean;
    /** What ends a record, if not a zero byte. */
    separator?: string;
    /** Takes each ended record in place of the result, for a listing too long to hold. Git may still fail afterwards. */
    onRecord?: (record: string) => void;
  } = {},
): Promise<string[] | undefined> {
  const records: string[] = [];
  const seen = new Set<string>();
  let unfinished = '';
  const onOutput = (text: string, stream: string): void => {
    if (stream !== 'stdout') return;
    // Only the new text is split, since one record may be megabytes long.
    const [first = '', ...rest] = given.isWhole ? [text] : text.split(given.separator ?? '\0');
    const parts = [unfinished + first, ...rest];
    unfinished = parts.pop() ?? '';
    if (given.onRecord) return parts.forEach(given.onRecord);
    for (const part of parts) {
      if (!seen.has(part)) records.push(part);
      if (!given.keepsRepeats) seen.add(part);
    }
  };

  // A project's own folder on the PATH may hold a `git` that the agent wrote. A partial clone would fetch as it lists.
  const folders = pathFolders({ ...process.env, ...given.env }).filter(
    (each) => !isInside(cwd, each) && !isProjectsOwn(each),
  );
  const env = {
    ...childEnvironment(process.env),
    ...given.env,
    PATH: folders.join(delimiter),
    GIT_NO_LAZY_FETCH: '1',
    GIT_ALLOW_PROTOCOL: 'none',
  };
  const options = {
    cwd,
    signal: new AbortController().signal,
    timeoutMs: LISTING_TIMEOUT_MS,
    ...given,
    env,
    onOutput,
  };
  const run = async (): Promise<ChildExit> => {
    // Comparing a changed file passes it through its filter.
    const heldBack = /^(diff|ls-files|status)/.test(args[0] ?? '')
      ? await holdBackHelpers({ cwd, env, signal: options.signal }, given.skipsFilters)
      : [];
    return runChild('git', [...WITHOUT_HELPERS, ...heldBack, ...args], options);
  };
  const exit = await run().catch(() => undefined);

  // To `grep` and `diff`, 1 is an answer.
  return exit?.code === 0 || exit?.code === 1 ? [...records, unfinished].filter(Boolean) : undefined;
}

/** A copy of a record, or of a part of one, to keep. V8 holds on to all the output that a piece was cut from. */
export function detached(piece: string): string {
  return Buffer.from(piece).toString();
}
