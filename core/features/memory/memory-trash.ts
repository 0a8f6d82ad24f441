import { randomBytes } from 'node:crypto';
import { copyFile, mkdir, readdir, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { unlessMissing } from '../../errors/user-error';
import { PRIVATE_FOLDER } from '../../files/private-modes';

/** When it went to the trash, something to tell it from others of that moment, and its own name. */
const TRASHED = /^(\d{13})-[\da-f]{4}-(.+\.md)$/i;

export interface Forgotten {
  place: string;
  /** Its file in the trash. */
  id: string;
  name: string;
  forgottenAt: number;
}

/** The memories that were forgotten or replaced. */
export class MemoryTrash {
  constructor(private readonly home: string) {}

  /** Newest first. */
  async list(place: string): Promise<Forgotten[]> {
    const ids = (await unlessMissing(readdir(this.pathOf(place)))) ?? [];

    return ids
      .sort()
      .toReversed()
      .flatMap((id) => {
        const [, time, file] = TRASHED.exec(id) ?? [];
        return file ? [{ place, id, name: file.slice(0, -'.md'.length), forgottenAt: Number(time) }] : [];
      });
  }

  /** Takes a copy of the file, if there is one. */
  async keep(place: string, path: string): Promise<void> {
    if (!(await unlessMissing(stat(path)))) return;

    const id = `${Date.now()}-${randomBytes(2).toString('hex')}-${basename(path)}`;
    await mkdir(this.pathOf(place), { recursive: true, mode: PRIVATE_FOLDER });
    await copyFile(path, this.pathOf(place, id));
  }

  pathOf(place: string, id = ''): string {
    return join(this.home, 'trash', 'memory', place, id);
  }
}
