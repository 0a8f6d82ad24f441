import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Services } from '../../agent/services';
import type { Turn } from '../../agent/turn';
import { gitHelpersAt, gitOperationAt } from '../../config/git-helpers';
import { clip } from '../../workspace/bounded-text';
import { pathFolders, programFiles } from '../../workspace/find-program';
import { gitRecords } from '../../workspace/git';

const PLATFORMS: Record<string, string | undefined> = { darwin: 'macOS', win32: 'Windows', linux: 'Linux' };

const RUNTIMES = 'git node python3 python uv go cargo java dotnet ruby php make docker'.split(' ');

/** The first request waits for this, so a large repository goes without. */
const STATUS_TIMEOUT_MS = 1000;

const MAX_BRANCH = 200;

/** What a model would otherwise spend its first step finding out. */
export async function describeMachine(
  { env, shells }: Pick<Services, 'env' | 'shells'>,
  turn: Turn,
): Promise<string> {
  const asking = Promise.all([shells.version(), describeGit(turn)]);
  const folders = pathFolders(await shells.withLoginPath(env));
  const found = RUNTIMES.map((name) =>
    folders.some((folder) => programFiles(name).some((file) => existsSync(join(folder, file)))),
  );
  const names = (wanted: boolean): string =>
    RUNTIMES.filter((_, index) => found[index] === wanted).join(', ') || 'none';

  const [version, git] = await asking;
  const system = `System: ${PLATFORMS[process.platform] ?? process.platform}. Shell: ${shells.shell.name}${version && ` ${version}`}.`;
  return [`${system} On the PATH: ${names(true)}. Not on it: ${names(false)}.`, git]
    .filter(Boolean)
    .join('\n');
}

async function describeGit({ folder, gitHelpers }: Turn): Promise<string | undefined> {
  if (folder === null) return undefined;

  const operation = await gitOperationAt(folder);
  if (operation === undefined) return 'The folder is not in a git repository.';

  const isTrusted = (await gitHelpersAt(folder)).every((helper) => gitHelpers.includes(helper));
  const status = ['status', '--porcelain', '-bz', '--no-renames', '--ignore-submodules=dirty'];
  const [head, ...files] =
    (isTrusted && (await gitRecords(status, folder, { timeoutMs: STATUS_TIMEOUT_MS }))) || [];
  if (!head) return 'The folder is in a git repository.';

  const untracked = files.filter((line) => line.startsWith('??')).length;
  const state = files.length === 0 ? 'clean' : `${files.length - untracked} changed, ${untracked} untracked`;
  return `Git, as the session began: ${clip(head.slice('## '.length), MAX_BRANCH)}; ${state}${operation && `; ${operation} in progress`}.`;
}
