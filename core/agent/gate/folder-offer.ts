import { dirname } from 'node:path';
import type { FolderMode } from '../../config/projects';
import { isInside } from '../../files/real-path';
import type { Turn } from '../turn';
import { currentPolicy, touchesWithDoubts, verdictOn } from './judge';
import type { GateServices, JudgedCall } from './tool-call';

/** The mode that "Let Cairn work in this folder" would choose. It is offered only where it would spare one of these calls its question. */
export async function folderOffer(
  turn: Turn,
  calls: JudgedCall[],
  services: GateServices,
): Promise<FolderMode | undefined> {
  const { session, folder, isUnattended } = turn;
  const { mode } = session.root.state;
  const hasChoice = (mode === 'normal' || mode === 'edits') && mode === session.state.mode;
  if (!hasChoice || isUnattended || session.root.state.workspace === null || folder === null)
    return undefined;

  const offered = (await services.sandbox.status()).isAvailable ? 'auto' : 'edits';
  // With the choice already made for the folder, this session is in a stricter mode on purpose.
  if (offered === mode || offered === (await services.projects.get(folder)).mode) return undefined;

  // The whole home, or a whole disk, is too much to hand over with one click.
  const policy = await currentPolicy(turn, services, offered);
  if (policy.isApart || policy.copy || isInside(folder, policy.userHome) || dirname(folder) === folder)
    return undefined;

  for (const { call, judgement } of calls) {
    const losses = judgement.touches.filter(({ kind }) => kind === 'loss');
    const touches = [...(await touchesWithDoubts(call, judgement.effects, policy)), ...losses];
    if (verdictOn(call, touches, policy).decision === 'allow') return offered;
  }
  return undefined;
}

/** Sets the session's mode, and remembers it for the folder's new sessions. */
export async function acceptOffer(
  { session, workspace }: Turn,
  mode: FolderMode,
  { projects }: GateServices,
): Promise<void> {
  await projects.update(workspace, (project) => (project.mode = mode));
  await session.root.record({ type: 'session.changed', mode });
}
