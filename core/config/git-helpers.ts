import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';

/** Settings through which even `git status`, `git diff`, `git log` or a merge can start a program. */
const HELPER =
  /(?:^|\])[ \t\r]*(fsmonitor|external|textconv|command|clean|smudge|process|driver|program|sshcommand|gitproxy|uploadpack|vcs|promisor|partialclone|alternaterefscommand|path)[ \t\r]*=(?![ \t]*(?:false|true)[ \t\r]*$(?<=fsmonitor.*))((?:.*\\\r?\n)*.*)/gim;

const HOOKS_PATH = /hookspath\s*=\s*"?([^"\n]*[^"\s])/gi;

/** The one hook that a command which only reads can set off. */
const INDEX_HOOK = 'post-index-change';

/** In the index, the mode of a submodule, and how far behind it the entry's name starts. */
const SUBMODULE_MODE = Buffer.from([0, 0, 0xe0, 0]);
const NAME_OFFSETS = [38, 40, 50, 52];

/** The index of a repository with about half a million files. */
const MAX_FILE_BYTES = 64 << 20;
const MAX_REPOSITORIES = 200;

export interface GitHelper {
  /** `name digest`, which is what the user trusts. */
  id: string;
  /** The setting's value, or the hook's script. */
  text: string;
}

export async function gitHelpersAt(folder: string): Promise<string[]> {
  return (await findGitHelpers(folder)).map(({ id }) => id);
}

/**
 * The programs that the repository around a folder would have git run. An archive can
 * bring such a repository along, so they wait for the user's trust. This reads files, and runs no git.
 */
export async function findGitHelpers(folder: string): Promise<GitHelper[]> {
  const helpers: GitHelper[] = [];
  const top = await topOf(folder);

  const trees = [top];
  for (const [index, tree] of trees.entries()) {
    if (index >= MAX_REPOSITORIES) return [...helpers, helper('submodules', top)];
    const gitFolder = await gitFolderOf(tree);
    if (!gitFolder) continue;

    helpers.push(...(await helpersOf(tree, gitFolder)));
    const entries = await read(join(gitFolder, 'index'));
    const places = submodulesIn(entries);

    // Version 4 shortens names, so its submodules cannot be found this way.
    if (entries[7] === 4 && places.length > 0) helpers.push(helper('submodules', tree));
    trees.push(...places.map((name) => join(tree, name)).filter((path) => !trees.includes(path)));
  }
  return helpers;
}

/** The passwords and tokens in the settings of the repository around a folder, which `git remote -v` would print. */
export async function gitLoginsAt(folder: string): Promise<string[]> {
  const gitFolder = await gitFolderOf(await topOf(folder));
  if (!gitFolder) return [];

  const common = await commonFolderOf(gitFolder);
  return loginsIn((await read(join(common, 'config'))).toString());
}

/** Each is given with enough around it that masking it garbles nothing else. */
export function loginsIn(config: string): string[] {
  return (
    config.match(/(?<=https?:\/\/)([^\s/:@]*:[^\s/@]+|[^\s/:@]{20,})@|(?<=authorization: \w+ )\S{8,}/gi) ?? []
  );
}

/** The branch that is checked out around a folder, or the commit of a detached head. This runs no git. */
export async function gitBranchAt(folder: string): Promise<string | undefined> {
  const gitFolder = await gitFolderOf(await topOf(folder));
  const head = gitFolder && (await read(join(gitFolder, 'HEAD'))).toString().trim();
  // A repository that keeps its branches in a table has `.invalid` there.
  return /^(?:ref: refs\/heads\/(?!\.)|(?=[\da-f]{40}))(\S{1,200})$/.exec(head ?? '')?.[1];
}

/** What git is in the middle of, or an empty text. Outside a repository it gives nothing. */
export async function gitOperationAt(folder: string): Promise<string | undefined> {
  const gitFolder = await gitFolderOf(await topOf(folder));
  if (!gitFolder) return undefined;

  const marks = {
    'rebase-merge': 'rebase',
    'rebase-apply': 'rebase',
    MERGE_HEAD: 'merge',
    CHERRY_PICK_HEAD: 'cherry-pick',
    REVERT_HEAD: 'revert',
    BISECT_LOG: 'bisect',
  };
  return Object.entries(marks).find(([name]) => existsSync(join(gitFolder, name)))?.[1] ?? '';
}

/** Where a worktree's shared settings are. For any other repository it is the same folder. */
async function commonFolderOf(gitFolder: string): Promise<string> {
  return resolve(gitFolder, (await read(join(gitFolder, 'commondir'))).toString().trim());
}

async function topOf(folder: string): Promise<string> {
  let top = folder;
  while (!(await gitFolderOf(top)) && dirname(top) !== top) top = dirname(top);
  return top;
}

export function helperName(definition: string): string {
  return definition.replace(/ .*/, '');
}

function helper(name: string, content: string, text = content): GitHelper {
  return { id: `${name.toLowerCase()} ${createHash('sha256').update(content).digest('hex')}`, text };
}

async function helpersOf(tree: string, gitFolder: string): Promise<GitHelper[]> {
  const common = await commonFolderOf(gitFolder);
  const files = [join(common, 'config'), join(gitFolder, 'config.worktree')];
  const config = (await Promise.all(files.map(read))).join('\n');

  const found = [...config.matchAll(HELPER)].map(([, name = '', value = '']) =>
    helper(name.toLowerCase() === 'path' ? 'include' : name, `${common}\n${value}`, value.trim()),
  );
  const chosen = [...config.matchAll(HOOKS_PATH)].map(([, path = '']) => resolve(tree, path));
  for (const hooks of [join(common, 'hooks'), ...chosen]) {
    const script = await read(join(hooks, INDEX_HOOK));
    if (script.length > 0) found.push(helper(INDEX_HOOK, script.toString('latin1'), script.toString()));
  }
  return found;
}

async function gitFolderOf(tree: string): Promise<string | undefined> {
  const has = (name: string): Promise<boolean> => stat(join(tree, name)).then(Boolean, () => false);
  if (await has('.git/HEAD')) return join(tree, '.git');

  const pointer = /^gitdir: (.+)/.exec((await read(join(tree, '.git'))).toString())?.[1];
  if (pointer) return resolve(tree, pointer.trim());

  // A bare repository needs no `.git`, and so can come inside a clone.
  return (await has('HEAD')) && ((await has('refs')) || (await has('commondir'))) ? tree : undefined;
}

/** Every name that could be a submodule's. One that is not leads to no repository, and costs a look. */
function submodulesIn(index: Buffer): string[] {
  const names: string[] = [];

  for (let at = index.indexOf(SUBMODULE_MODE); at !== -1; at = index.indexOf(SUBMODULE_MODE, at + 1)) {
    const starts = NAME_OFFSETS.map((offset) => at + offset);
    const candidates = starts.map((start) => index.toString('utf8', start, index.indexOf(0, start)));
    names.push(...candidates.filter((name) => name !== ''));
  }
  return names;
}

/** What is missing, unreadable or not a plain file, git cannot use either. */
async function read(path: string): Promise<Buffer> {
  const info = await stat(path).catch(() => undefined);
  if (!info?.isFile() || info.size > MAX_FILE_BYTES) return Buffer.alloc(0);
  return readFile(path).catch(() => Buffer.alloc(0));
}
