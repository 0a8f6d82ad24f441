import type { Services } from '../../agent/services';
import type { LoggedEvent } from '../../session/events';
import type { Session } from '../../session/session';
import { placeOf, USER_PLACE } from './places';

export type TrustServices = Pick<Services, 'projects' | 'loadConfig'>;

/**
 * The places whose memories a session may change unasked. A folder's files can dictate what the model says, so a
 * session that has worked in an untrusted folder writes only what that folder alone reads. Nobody has vouched
 * for the pages and attachments in a session with no folder either.
 */
export async function freePlaces(
  { projects, loadConfig }: TrustServices,
  { root }: Session,
): Promise<string[]> {
  const { workspace } = root.state;
  const own = workspace && (await projects.originOf(workspace));
  const isTrusted = (folder: string): Promise<boolean> =>
    loadConfig(folder).then(
      ({ extensions }) => extensions.isTrusted,
      () => false,
    );

  for (const folder of await foldersWorkedIn(root))
    if ((await projects.originOf(folder)) !== own && !(await isTrusted(folder))) return [];

  return own !== null && (await isTrusted(own)) ? [placeOf(own), USER_PLACE] : [placeOf(own)];
}

/** A session can be moved, and takes what it has read along. */
async function foldersWorkedIn({ log }: Session): Promise<Set<string>> {
  const folders = new Set<string>();
  let current: string | null = null;

  const take = (event: LoggedEvent): void => {
    if (event.type === 'session.changed' && event.workspace !== undefined) current = event.workspace;
    if (event.type === 'step.started' && current !== null) folders.add(current);
    if (event.type === 'files.relocated' && folders.delete(event.from)) folders.add(event.to);
  };
  await log.follow(take, 0, log.progress.offset);
  return folders;
}
