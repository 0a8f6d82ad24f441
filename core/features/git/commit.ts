import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { copyFile, mkdir, rm, stat, utimes, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { unlessMissing, UserError } from '../../errors/user-error';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { readPlainFile } from '../../sandbox/git-layout';
import { inert } from '../../session/user-commands';
import { clip } from '../../workspace/bounded-text';
import type { Action } from './action';
import { changesSince, startOf, type Change } from './changes';
import { runHook } from './hooks';
import { valueIn } from './repository';

const MAX_TOLD = 1000;

export interface CommitRequest {
  /** As the list of changes names them. */
  names: string[];
  message: string;
  skipsHooks?: boolean;
}

/** The uncommitted changes with these names, all of them. */
export async function chosenChanges(
  { repository }: Pick<Action, 'repository'>,
  names: string[],
): Promise<{ start: string; chosen: Change[] }> {
  const start = (await startOf(repository, 'uncommitted')) ?? '';
  const wanted = new Set(names);
  const chosen = (await changesSince(repository, start)).filter(({ name }) => wanted.has(name));
  if (chosen.length < wanted.size) throw new UserError('git.listChanged');
  return { start, chosen };
}

/** Commits exactly these files as they are on disk, through an index of its own. Gives the commit's short hash. */
export async function commit(action: Action, request: CommitRequest): Promise<string> {
  const { repository, session } = action;
  await action.refuseIfUnfinished();
  await action.refuseChangedTools();
  refuseWithoutIdentity(action);
  if (existsSync(join(repository.gitFolder, 'index.lock'))) throw new UserError('git.locked');

  const { start, chosen } = await chosenChanges(action, request.names);
  const folder = join(session.folder, 'commands', randomBytes(4).toString('hex'));
  await mkdir(join(folder, 'message'), { recursive: true, mode: PRIVATE_FOLDER });
  try {
    const index = join(folder, 'index');
    await stage(action, index, start, chosen);
    const message = request.skipsHooks ? request.message : await passHooks(action, folder, request.message);

    // The index was built on that commit, and would take back any that has come since.
    if ((await startOf(repository, 'uncommitted')) !== start) throw new UserError('git.listChanged');
    await finish(action, index, start, chosen, message);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }

  const hash = (await repository.ask('rev-parse', '--short', 'HEAD')) ?? '';
  const names = clip(chosen.map(({ name }) => name).join(', '), MAX_TOLD);
  await action.tell(`The user has committed these files as ${hash}: ${inert(names)}`);
  // As in git, its failure changes nothing.
  if (!request.skipsHooks) await runHook(action, 'post-commit').catch(() => {});
  return hash;
}

/** Git would make one up from the computer's name. */
function refuseWithoutIdentity({ gitSettings, launch: { env } }: Action): void {
  const has = (part: string): boolean =>
    Boolean(
      valueIn(gitSettings, `user.${part}`) ??
      valueIn(gitSettings, `author.${part}`) ??
      env[`GIT_AUTHOR_${part.toUpperCase()}`],
    );
  if (!has('name') || !(has('email') || env.EMAIL)) throw new UserError('git.noIdentity');
}

async function stage(action: Action, index: string, start: string, chosen: Change[]): Promise<void> {
  // A copy knows which files are unchanged, so git need not read them all. It goes by the index's date for that.
  const real = join(action.repository.gitFolder, 'index');
  const stats = await unlessMissing(stat(real));
  if (stats) await copyFile(real, index).then(() => utimes(index, stats.atime, stats.mtime));
  await action.git(['read-tree', '--reset', start], { index });

  const update = async (flags: string[], changes: Change[]): Promise<unknown> =>
    changes.length > 0 &&
    action.git(['update-index', ...flags, '-z', '--stdin'], {
      index,
      input: listOf(changes.map(({ route }) => route)),
    });
  await update(
    ['--force-remove'],
    chosen.filter(({ kind }) => kind === 'removed'),
  );
  await update(
    ['--add', '--replace'],
    chosen.filter(({ kind }) => kind !== 'removed'),
  );
}

/** Gives the message as the hooks have left it. In the sandbox they only read the index. */
async function passHooks(action: Action, folder: string, message: string): Promise<string> {
  const file = join(folder, 'message', 'COMMIT_EDITMSG');
  const call = { index: join(folder, 'index'), readable: [folder], writable: [join(folder, 'message')] };
  await writeFile(file, `${message}\n`);

  await runHook(action, 'pre-commit', call);
  await runHook(action, 'prepare-commit-msg', { ...call, args: [file, 'message'] });
  await runHook(action, 'commit-msg', { ...call, args: [file] });
  // A hook could have put a link to a secret in its place.
  return (await readPlainFile(file))?.toString() ?? message;
}

/** Makes the commit, and brings the real index up to it for the files that it holds. */
async function finish(
  action: Action,
  index: string,
  start: string,
  chosen: Change[],
  message: string,
): Promise<void> {
  await action.git(['commit', '--quiet', '--cleanup=whitespace', '--file=-'], {
    index,
    input: message,
    faults: [[/failed to sign|failed to write commit object/, 'git.cannotSign']],
  });

  const committed =
    (await action.repository.records(['diff-tree', '-r', '--name-only', '-z', start, 'HEAD'])) ?? [];
  await action.git(['reset', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul', 'HEAD'], {
    input: listOf([...new Set([...committed, ...chosen.map(({ route }) => route)])]),
    faults: [[/^/, 'git.indexBehind']],
    isFinal: true,
  });
}

function listOf(routes: string[]): string {
  return routes.map((route) => `${route}\0`).join('');
}
