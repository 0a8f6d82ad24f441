import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { GitHistory } from '../workspace/git-history';
import { foldersOfGit, trackedAmong } from './git-layout';
import { hiddenInHistory } from './git-secrets';
import { rulesFor, type Rule } from './rules';
import type { Confinement } from './sandbox';
import type { Findings } from './scan';

const LIST_OUTLINE =
  `rev-list --ignore-missing --objects --no-object-names --filter=blob:none --filter-provided-objects
  --stdin`.split(/\s+/);
const PACK = ['pack-objects', '--quiet', '--non-empty', '--window=0'];

/** A store of a repository's commits, tags and lists of names, with no file's content. */
interface Outline {
  folder: string;
  /** It holds all that leads up to these commits. */
  tips: string[];
  /** The history's tips at the last attempt to extend it. */
  seen: string[];
}

/**
 * Keeps programs from the object stores that hold a hidden file. Builds ask git for the version or the state of the
 * tree, so they get an outline in its place, where the system can show one.
 */
export class GitStores {
  private readonly outlines = new Map<string, Promise<Outline | undefined>>();

  constructor(private readonly makeFolder?: () => Promise<string>) {}

  async rulesFor({ hidden, repositories }: Findings, confinement: Confinement): Promise<Rule[]> {
    const rules: Rule[] = [];
    for (const dotGit of confinement.runsOnlyGit ? [] : repositories) {
      const holds =
        (await hiddenInHistory(dotGit, confinement, async () => hidden)) ??
        (await trackedAmong(hidden, dotGit));
      if (!holds) continue;

      const { commonDir } = await foldersOfGit(dotGit);
      const substitute = holds === dotGit ? undefined : (await this.outlineOf(commonDir))?.folder;
      for (const rule of await rulesFor('hide', [join(commonDir, 'objects')]))
        rules.push({ ...rule, substitute, holds });
    }
    return rules;
  }

  private outlineOf(commonDir: string): Promise<Outline | undefined> {
    const earlier = this.outlines.get(commonDir) ?? Promise.resolve(undefined);
    // Without an outline the store is only hidden.
    const outline = earlier.then((old) => this.extend(GitHistory.of(commonDir), old).catch(() => old));
    this.outlines.set(commonDir, outline);
    return outline;
  }

  private async extend(history: GitHistory, old: Outline | undefined): Promise<Outline | undefined> {
    const { tips } = history;
    if (!this.makeFolder || old?.seen === tips) return old;

    const folder = old?.folder ?? (await this.makeFolder());
    await mkdir(join(folder, 'pack'), { recursive: true });
    const range = [...tips, ...(old?.tips ?? []).map((tip) => `^${tip}`)];
    const objects = await history.lines(LIST_OUTLINE, range);
    // Git first writes a pack in the store that it reads, so the outline is made that store and borrows the real one.
    const stores = {
      GIT_OBJECT_DIRECTORY: folder,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(history.commonDir, 'objects')),
    };
    const packed = objects && (await history.lines([...PACK, join(folder, 'pack', 'pack')], objects, stores));

    // A failure is not tried again until the refs change.
    return { folder, tips: packed ? tips : (old?.tips ?? []), seen: tips };
  }
}
