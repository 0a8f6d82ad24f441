import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { resolve } from 'node:path';
import { foldersOfGit } from '../../sandbox/git-layout';
import { gitRecords, KNOWN_HELPER } from '../../workspace/git';
import { rootOf } from '../extra-folders';
import { valuesOf, type Arguments } from './arguments';
import { topOf } from './git-files';
import type { Scope, Word } from './scope';

/** Git starts hooks, filters and other programs, any of which may be or run a script that the agent wrote. */

/** These start a program only through a hook, a setting or a flag. Any other subcommand may be one itself. */
const BUILT_IN = new Set(
  `add am apply archive bisect blame branch bundle cat-file check-ignore checkout cherry-pick clean clone commit config
  describe diff fetch for-each-ref format-patch fsck gc grep init log ls-files ls-remote ls-tree merge mv notes pull push
  rebase reflog remote reset restore rev-list rev-parse revert rm shortlog show stash status switch tag worktree`.split(
    /\s+/,
  ),
);

/** Git takes any start of a long flag that is unambiguous. */
const STARTING_WORDS: [subcommands: RegExp, word: RegExp][] = [
  [/^(fetch|pull|push|clone|init|ls-remote|archive|rebase)$/, /^--(ex|upl|rece|recu|te|co(?!nt))/],
  [/^(rebase|pull|merge|cherry-pick|revert)$/, /^(-[a-z]*x|--str(?!ategy-))/],
  [/^(rebase|pull|merge)$/, /^-[a-z]*s/],
  [/^clone$/, /^-[a-z]*[uc]/],
  [/^grep$/, /^(-[a-zA-Z]*O|--op)/],
  [/^bisect$/, /^(run|visualize|view)$/],
];

/** The subcommands that set off a hook. One that is not listed here is set off by any that changes something. */
const HOOKS: [hook: RegExp, subcommands: RegExp][] = [
  [/^post-index-change$/, /^/],
  [/commit|rewrite|applypatch/, /^(commit|merge|pull|rebase|cherry-pick|revert|am)$/],
  [/^post-checkout$/, /^(checkout|switch|restore|clone|worktree|rebase|pull|bisect)$/],
  [/^(post-merge|pre-rebase)$/, /^(merge|pull|rebase)$/],
  [/push|receive|update/, /^push$/],
];

/** Git runs these in the working tree, where even an installed program may load the folder's code. */
const HELPER =
  /^(filter\..*\.(clean|smudge|process)|merge\..*\.driver|diff\.(external|.*\.(command|textconv))|core\.fsmonitor|hook\..*\.command)$/;
const READS_NO_FILE = /^(rev-parse|rev-list|branch|tag|remote|config|fetch|push|ls-tree|for-each-ref)$/;

/** The user's editor or signing program counts only if it comes from the folder. */
const TOOL = /(editor|program|command|cmd|helper|askpass|pack|proxy)$/;

const PLAIN_SETTING =
  /^((user|author|committer|color|advice)\.[\w.]+=|[\w.]+=(true|false|cat|\d+|\/dev\/null)?$|init\.defaultbranch=)/i;
const STARTING_VARIABLE =
  /^(GIT_(?!AUTHOR_|COMMITTER_)\w+|(LD|DYLD)_\w+|EDITOR|VISUAL|SSH_ASKPASS|HOME|XDG_CONFIG_HOME|GNUPGHOME)=(?!(true|:|cat|\d)$)/;

/** The first of these variables, each `NAME=value`, that could make git start a program. */
export function programAmong(variables: string[]): string | undefined {
  return variables.find((each) => STARTING_VARIABLE.test(each))?.replace(/=.*/s, '');
}

/** The hook, setting, variable or word through which a git command would start another program. */
export async function programStartedBy(
  globals: Arguments | undefined,
  words: Word[],
  onlyReads: boolean,
  scope: Scope,
): Promise<string | undefined> {
  const { policy } = scope.analysis;
  if (!globals) return undefined;
  if (!globals.isUnderstood || scope.folders.length === 0) return scope.part;

  const given =
    globals.flags.find(({ name }) => /^--(git-dir|work-tree|config-env)$/.test(name))?.name ??
    valuesOf(globals, '-c').find(({ text, isKnown }) => !isKnown || !PLAIN_SETTING.test(text))?.text ??
    programAmong(policy.exported ?? []);
  if (given) return given;

  for (const folder of scope.folders) {
    const found = await programIn(folder, words, onlyReads, scope);
    if (found) return found;
  }
  return undefined;
}

async function programIn(
  folder: string,
  words: Word[],
  onlyReads: boolean,
  scope: Scope,
): Promise<string | undefined> {
  const { policy } = scope.analysis;
  const ask = (...args: string[]): Promise<string[] | undefined> =>
    gitRecords(args, folder, { env: { HOME: policy.userHome } });
  const entries = await ask('config', '-z', '--list');
  if (!entries) return scope.part;

  // Cairn's own flags turn some settings off, and come last.
  const pairs = entries.filter((entry) => entry.includes('\n') && entry !== 'core.hookspath\n/dev/null');
  const settings = pairs.map((entry) => entry.split(/\n(.*)/s, 2) as [string, string]);
  const valueOf = (key: string): string | undefined => settings.findLast(([name]) => name === key)?.[1];

  const [first = '', ...rest] = words.map(({ text }) => text);
  const meaning = (!onlyReads && !BUILT_IN.has(first) && valueOf(`alias.${first}`)?.split(/\s+/)) || [first];
  const [subcommand = '', ...args] = [...meaning, ...rest];
  if (!onlyReads && !BUILT_IN.has(subcommand)) return `git ${first}`;

  const patterns = STARTING_WORDS.filter(([subcommands]) => subcommands.test(subcommand));
  const word = args.find((arg) => patterns.some(([, pattern]) => pattern.test(arg)));
  if (word) return `git ${first} ${word}`;

  const top = (await topOf(folder, scope)) ?? folder;
  const isInFolder = (path: string): boolean => rootOf(policy, path) !== undefined && existsSync(path);
  const namesFile = (value: string): boolean =>
    (value.match(/[^\s"'!;&|]+/g) ?? []).some((each) => isInFolder(resolve(top, each)));
  const [setting] =
    settings.find(([name, value]) =>
      HELPER.test(name)
        ? value !== '' && !KNOWN_HELPER.test(value) && !READS_NO_FILE.test(subcommand)
        : !onlyReads && TOOL.test(name) && namesFile(value),
    ) ?? [];
  if (setting) return setting;

  const chosen = valueOf('core.hookspath')?.replace(/^~(?=\/)/, () => policy.userHome);
  const hooks = resolve(
    top,
    chosen ?? resolve((await foldersOfGit(resolve(top, '.git'))).commonDir, 'hooks'),
  );
  // The line itself could make a folder that is missing.
  const names = await readdir(hooks).catch(() => (chosen && rootOf(policy, hooks) ? ['core.hooksPath'] : []));
  return names
    .filter((name) => /^([a-z]+(-[a-z]+)+|core\.hooksPath)$/.test(name))
    .find((name) => HOOKS.find(([hook]) => hook.test(name))?.[1].test(subcommand) ?? !onlyReads);
}
