import type { Version } from '../../../session/file-change';
import type { ContentWriter } from '../store/content-writer';
import type { Planned } from './plan';

/** A change that was made elsewhere, and is to be made at `path` if `current` is still there. */
export interface Incoming {
  path: string;
  current: Version;
  /** Its content is bytes, or the path of a file. A folder has none. */
  wanted: (Pick<NonNullable<Version>, 'kind' | 'mode'> & { content?: Buffer | string }) | null;
}

/** Stores the new contents. One that holds a key is never stored, so its path is `refused`. */
export async function planIncoming(
  writer: ContentWriter,
  changes: Incoming[],
  keys: string[],
): Promise<{ planned: Planned[]; refused: string[] }> {
  const planned: Planned[] = [];
  const refused: string[] = [];

  const store = async (content: Buffer | string | undefined): Promise<string | undefined> => {
    if (content === undefined) return '';
    if (typeof content !== 'string')
      return keys.some((key) => content.includes(key)) ? undefined : writer.addBytes(content);

    const added = await writer.addFile(content, { keys, limit: Infinity });
    return typeof added === 'string' ? undefined : added.hash;
  };

  for (const { path, current, wanted } of changes) {
    const hash = await store(wanted?.content);
    if (hash === undefined) {
      refused.push(path);
      continue;
    }
    const target = wanted && { kind: wanted.kind, mode: wanted.mode, hash };
    planned.push({ path, current, target, state: 'clean', isChosen: true, source: path });
  }
  return { planned, refused };
}
