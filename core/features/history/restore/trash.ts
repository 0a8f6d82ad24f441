import { randomUUID } from 'node:crypto';
import { basename, dirname, join, relative } from 'node:path';
import { aboutFile } from '../../../errors/user-error';
import { fs } from '../../../files/plain-fs';
import { PRIVATE_FOLDER } from '../../../files/private-modes';
import { foldedPath, foldersAbove, isInside } from '../../../files/real-path';

export interface Trashed {
  folder: string;
  count: number;
}

/** One folder in Cairn's trash for what one restore takes away, laid out as the working folder was. */
export class RewindTrash {
  private readonly folder: string;
  private readonly files = new Set<string>();
  private readonly parents = new Set<string>();

  constructor(
    home: string,
    private readonly workingFolders: string[],
    label = 'rewind',
  ) {
    const day = new Date().toISOString().slice(0, 10);
    this.folder = join(home, 'trash', 'files', day, `${label}-${randomUUID().slice(0, 8)}`);
  }

  get summary(): Trashed | undefined {
    return this.files.size > 0 ? { folder: this.folder, count: this.files.size } : undefined;
  }

  /** Gives a place that no other file of this restore has. */
  placeFor(path: string): string {
    const root = this.workingFolders.find((folder) => folder !== path && isInside(folder, path));
    let place = join(this.folder, root ? relative(root, path) : basename(path));

    const key = foldedPath(place);
    if (this.parents.has(key) || [key, ...foldersAbove(key)].some((each) => this.files.has(each)))
      place = join(this.folder, randomUUID().slice(0, 8), basename(path));

    this.files.add(foldedPath(place));
    for (const parent of foldersAbove(foldedPath(place))) this.parents.add(parent);
    return place;
  }

  async copy(source: string | Buffer, path: string): Promise<void> {
    const place = this.placeFor(path);
    try {
      await fs.promises.mkdir(dirname(place), { recursive: true, mode: PRIVATE_FOLDER });
      await fs.promises.copyFile(source, place, fs.constants.COPYFILE_FICLONE);
    } catch (error) {
      throw aboutFile(error, place);
    }
  }
}
