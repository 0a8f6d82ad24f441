import { readFile, stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { z } from 'zod';
import { UserError } from '../errors/user-error';
import { folderOf, LiveRecord } from '../features/history';
import { isInside, realLocation } from '../files/real-path';
import { MEGABYTE } from '../files/text-file';
import { command } from '../mirror/protocol';
import type { NativeWindow } from './native-window';
import type { Services } from '../agent/services';

/** A download crosses the mirror as one message. */
const MAX_DOWNLOAD_MB = 16;

const fileSchema = z.object({ id: z.string(), path: z.string().min(1) });

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function fileCommands({ sessions }: Services, native: NativeWindow | undefined) {
  const desktop = (): NativeWindow => {
    if (!native) throw new UserError('open.desktopOnly');
    return native;
  };

  /** Where a path really leads, if that is a file in the session's folder or its history. */
  const locate = async ({ id, path: given }: z.infer<typeof fileSchema>): Promise<string> => {
    const session = await sessions.get((await sessions.get(id)).state.parent ?? id);
    const folder = await folderOf(session);
    const path = await realLocation(resolve(folder, given));

    const isRecorded = async (live: LiveRecord): Promise<boolean> =>
      (await live.record()).changes.some((change) => ('to' in change ? change.to : change.path) === path);
    if (!isInside(folder, path) && !(await LiveRecord.borrow(session, isRecorded)))
      throw new UserError('open.outside', { path: given });
    if (!(await stat(path)).isFile()) throw new UserError('open.notAFile', { path: given });
    return path;
  };

  return {
    'file.open': command(fileSchema, async (file) => desktop().openFile(await locate(file))),

    'file.edit': command(fileSchema.extend({ line: z.int().min(1).default(1) }), async (file) =>
      desktop().openInEditor(await locate(file), file.line),
    ),

    /** `data` is base64. */
    'file.download': command(fileSchema, async (file) => {
      const path = await locate(file);
      if ((await stat(path)).size > MAX_DOWNLOAD_MB * MEGABYTE)
        throw new UserError('open.tooLarge', { path, limit: MAX_DOWNLOAD_MB });
      return { name: basename(path), data: await readFile(path, 'base64') };
    }),
  };
}
