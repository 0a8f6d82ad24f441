import { resolve, sep } from 'node:path';
import { z } from 'zod';
import type { Services } from '../../agent/services';
import { UserError } from '../../errors/user-error';
import { fromGitBash } from '../../files/git-bash-path';
import { isInside, realLocation, shortPath } from '../../files/real-path';
import type { Session } from '../../session/session';
import { folderOf, LiveRecord, type FileHistory } from '../history';

export type FileServices = Pick<Services, 'home' | 'sessions'> & { history: FileHistory };

/** `id` is a session's, and `path` is absolute or relative to its folder. */
export const addressSchema = z.object({ id: z.string(), path: z.string().min(1) });

export interface Located {
  session: Session;
  /** Both are real paths. */
  folder: string;
  path: string;
}

/** Where a path really leads, if that is in the session's folder or its history. Nothing need be there. */
export async function locate(
  { sessions }: FileServices,
  { id, path: given }: z.infer<typeof addressSchema>,
): Promise<Located> {
  const session = (await sessions.get(id)).owner;
  const folder = await folderOf(session);
  const path = await realLocation(resolve(folder, fromGitBash(given)));

  const isRecorded = async (live: LiveRecord): Promise<boolean> =>
    (await live.record()).changes.some((change) => ('to' in change ? change.to : change.path) === path);
  if (!isInside(folder, path) && !(await LiveRecord.borrow(session, isRecorded)))
    throw new UserError('open.outside', { path: given });
  return { session, folder, path };
}

/** As the tree spells it: relative to the folder, with `/` between the parts on every system. */
export function treeName(folder: string, path: string): string {
  return shortPath(folder, path).replaceAll(sep, '/');
}
