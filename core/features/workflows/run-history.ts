import { dirname, resolve } from 'node:path';
import { expandHome } from '../../files/expand-home';
import type { Session } from '../../session/session';
import type { SessionState } from '../../session/session-state';
import { folderFor, isPath, type Shelves, type WorkflowFile } from './library';
import type { WorkflowServices } from './workflows';

/** A workflow of the library. With `trashId`, the one of that name that went to the trash. */
export type Identity = Pick<WorkflowFile, 'name' | 'owner'> & { trashId?: string };

/** Whether a session ran this workflow, and not another of its name. */
export function isRunOf(
  { workflow: ran, workspace }: SessionState,
  shelves: Shelves,
  { name, owner, trashId }: Identity,
): boolean {
  if (ran?.name !== name || ran.trashId !== trashId) return false;
  if (!isPath(ran.wanted))
    return ran.owner === owner && (owner !== 'project' || workspace === shelves.folder);

  const folder = dirname(resolve(workspace ?? '', expandHome(ran.wanted)));
  return owner !== 'built-in' && folder === folderFor(owner, shelves);
}

/** Its runs in every folder. */
export async function runsOf(
  { sessions }: WorkflowServices,
  shelves: Shelves,
  identity: Identity,
): Promise<Session[]> {
  const runs: Session[] = [];

  for (const { id, workflow } of await sessions.index.all()) {
    const session = workflow === identity.name ? await sessions.get(id) : undefined;
    if (session && isRunOf(session.state, shelves, identity)) runs.push(session);
  }
  return runs;
}
