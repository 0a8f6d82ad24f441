import type { ListSessionsRequest, ListSessionsResponse } from '@agentclientprotocol/sdk';
import type { Engine } from '../../../core/engine';
import { UserError } from '../../../core/errors/user-error';
import { realFolder } from '../../../core/workspace/folder';

const PAGE = 100;

/** Newest first. An editor cannot open a session with no folder, and has no use for one in which nothing was said. */
export async function listSessions(
  { sessions }: Engine,
  { cwd, cursor }: ListSessionsRequest,
): Promise<ListSessionsResponse> {
  if (cursor && !/^\d{1,9}$/.test(cursor)) throw new UserError('acp.badCursor');

  const folder = cwd ? await realFolder(cwd) : undefined;
  const all = (await sessions.index.all()).flatMap(({ id, title, workspace, updatedAt }) =>
    title && workspace && workspace === (folder ?? workspace)
      ? [{ sessionId: id, cwd: cwd || workspace, title, updatedAt: new Date(updatedAt).toISOString() }]
      : [],
  );

  const start = Number(cursor ?? 0);
  const end = start + PAGE;
  return { sessions: all.slice(start, end), nextCursor: end < all.length ? String(end) : undefined };
}
