import { existsSync } from 'node:fs';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Services } from '../../agent/services';
import { userHomeOf, type Environment } from '../../config/home';
import { foldersAbove, isInside, realLocation } from '../../files/real-path';
import { childEnvironment } from '../../workspace/child-environment';
import { gitRecords } from '../../workspace/git';

/** Set when Cairn was started from a hook, and they would turn git to another repository. */
export const ELSEWHERE = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };

/** Git takes a larger file for binary, and does not compare its lines. */
export const MAX_COMPARED_MEGABYTES = 2;

export interface Setting {
  name: string;
  value: string;
  /** The file that it stands in. */
  origin: string;
}

/** The repository that a folder lies in. Looking at it runs nothing that it configures. */
export class Repository {
  private constructor(
    readonly folder: string,
    readonly top: string,
    readonly gitFolder: string,
    private readonly env: Environment,
  ) {}

  /** Gives nothing where there is no repository, or no git. A home that is kept in git is no project. */
  static async at(
    { env: given, home, shells, programs }: Pick<Services, 'env' | 'home' | 'shells' | 'programs'>,
    path: string,
  ): Promise<Repository | undefined> {
    // A session with no folder asks about none.
    if (!isAbsolute(path)) return undefined;

    const folder = await realLocation(path);
    const top = [folder, ...foldersAbove(folder)].find((each) => existsSync(join(each, '.git')));
    if (!top || (top !== folder && isInside(top, await realLocation(userHomeOf(given))))) return undefined;
    if (isInside(home, folder) && !isInside(home, top)) return undefined;

    const env = {
      ...(await programs.withoutChanged(await shells.withLoginPath(childEnvironment(given)))),
      ...ELSEWHERE,
      GIT_LITERAL_PATHSPECS: '1',
      GIT_CONFIG_PARAMETERS: `'core.bigfilethreshold=${MAX_COMPARED_MEGABYTES}m'`,
    };
    const [answer = ''] =
      (await gitRecords(['rev-parse', '--show-toplevel', '--absolute-git-dir'], top, { env })) ?? [];
    const [shown, gitFolder] = answer.split('\n');
    // Its settings could name any other folder as its working tree.
    return shown && gitFolder && resolve(shown) === top
      ? new Repository(folder, top, gitFolder, env)
      : undefined;
  }

  /** The folder's own part of the repository, as a pathspec. */
  get part(): string {
    return relative(this.top, this.folder).replaceAll(sep, '/') || '.';
  }

  /** What a command prints, split at zero bytes, or nothing if it fails. */
  records(args: string[], encoding?: 'latin1'): Promise<string[] | undefined> {
    return gitRecords(args, this.top, {
      env: this.env,
      input: '',
      encoding,
      keepsRepeats: true,
      skipsFilters: true,
    });
  }

  /** The bytes of `COMMIT:ROUTE`, unless they are too many to compare. */
  async content(name: string): Promise<Buffer | undefined> {
    const size = Number(await this.ask('cat-file', '-s', name));
    if (!(size <= MAX_COMPARED_MEGABYTES * 2 ** 20)) return undefined;

    const options = { env: this.env, encoding: 'latin1', isWhole: true } as const;
    const parts = await gitRecords(['cat-file', 'blob', name], this.top, options);
    return parts && Buffer.from(parts.join(''), 'latin1');
  }

  async ask(...args: string[]): Promise<string | undefined> {
    return (await this.records(args))?.[0]?.trim() || undefined;
  }

  /** Nothing for a detached head. */
  async branch(): Promise<string | undefined> {
    return (await this.ask('symbolic-ref', '--quiet', 'HEAD'))?.replace('refs/heads/', '');
  }

  /** Nothing before the first commit. */
  head(): Promise<string | undefined> {
    return this.ask('rev-parse', '--quiet', '--verify', 'HEAD');
  }

  async count(...revisions: string[]): Promise<number> {
    return Number((await this.ask('rev-list', '--count', ...revisions, '--')) ?? 0);
  }

  /** Full names, the latest first. */
  async refs(...prefixes: string[]): Promise<string[]> {
    return (
      (await this.ask('for-each-ref', '--sort=-committerdate', '--format=%(refname)', ...prefixes))?.split(
        '\n',
      ) ?? []
    );
  }

  /** The user's and the repository's, without Cairn's own flags. The last of a name counts. */
  async settings(): Promise<Setting[]> {
    const records = (await this.records(['config', '-z', '--list', '--show-origin'])) ?? [];

    return records.flatMap((origin, index) => {
      const [name = '', value = ''] = records[index + 1]?.split(/\n(.*)/s) ?? [];
      const isFile = index % 2 === 0 && origin.startsWith('file:');
      return isFile ? [{ name, value, origin: resolve(this.top, origin.slice('file:'.length)) }] : [];
    });
  }
}

export function valueIn(settings: Setting[], wanted: string): string | undefined {
  return settings.findLast(({ name }) => name === wanted)?.value || undefined;
}
