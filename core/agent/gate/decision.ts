import { phrase, translate, type Phrase } from '../../../resources/translations';
import type { ApprovalBroker, ApprovalRequest, Resolution } from '../../permissions/approval-broker';
import { audit, type AuditEntry } from '../../permissions/audit-log';
import type { Effects, Touch } from '../../permissions/effects';
import { folderPolicy, type PolicySources } from '../../permissions/folder-policy';
import { judge, narrowerMode, type Policy } from '../../permissions/policy';
import type { Verdict } from '../../permissions/verdict';
import type { Turn } from '../feature';

export interface GateServices extends PolicySources {
  approvals: ApprovalBroker;
  /** The real paths of folders that a turn may read without asking, beside its workspace. */
  readableFolders(turn: Turn): Promise<string[]>;
}

/** Something that the policy has judged, on its way to the user and the audit log. */
export interface Case {
  tool: string;
  call: string;
  effects: Effects | undefined;
  touches: Touch[];
  policy: Policy;
  verdict: Verdict;
  isSandboxed?: boolean;
}

/** The gate said no. The message is for the model, and the reason for the user. */
export class Denial extends Error {
  constructor(
    readonly reason: Phrase,
    advice = 'Do not try to get around this.',
  ) {
    super(`Denied. ${translate('en', reason)} ${advice}`);
  }
}

/** The policy as it stands now: the mode and the grants can change in the middle of a turn. */
export async function currentPolicy(turn: Turn, services: GateServices): Promise<Policy> {
  const { session, workspace } = turn;
  const { root } = session;
  const policy = await folderPolicy(
    services,
    turn,
    workspace,
    narrowerMode(root.state.mode, session.state.mode),
    root.state.folders,
  );

  const readable = [
    ...new Set([
      ...policy.readable,
      session.outputFolder,
      root.outputFolder,
      root.attachmentFolder,
      ...(await services.readableFolders(turn)),
    ]),
  ];
  return { ...policy, allow: [...policy.allow, ...root.state.grants, ...turn.grants], readable };
}

/** A stricter mode has no sandbox of its own, and must not be a subagent's way out of its parent's, or a worktree's into its project. */
export async function inheritsSandbox(
  { session }: Turn,
  { isApart }: Policy,
  { sandbox }: GateServices,
): Promise<boolean> {
  const { root } = session;
  const isWanted = isApart === true || (root !== session && root.state.mode === 'auto');
  return isWanted && (await sandbox.status()).isAvailable;
}

export function recordDecision(
  { session, workspace, keys }: Turn,
  { tool, call, effects, policy, verdict, isSandboxed }: Case,
  outcome: Pick<AuditEntry, 'decision' | 'by' | 'granted'>,
  { home }: GateServices,
): Promise<void> {
  const where = { session: session.id, call, folder: workspace, mode: policy.mode };
  return audit(
    home,
    { ...where, tool, effects, ...outcome, reason: translate('en', verdict.reason), isSandboxed },
    keys,
  );
}

/**
 * Asks the user, audits the answer, and saves a grant for the project or a subagent's parent.
 * It gives the grants that are the session's to keep.
 */
export async function askUser(
  turn: Turn,
  judged: Case,
  request: ApprovalRequest,
  signal: AbortSignal,
  services: GateServices,
): Promise<{ answer: Resolution; grants?: string[]; folderGrants?: string[] }> {
  const { policy, tool, touches } = judged;
  const isCoveredBy = (rules: string[]): boolean =>
    judge({ ...policy, allow: [...policy.allow, ...rules] }, tool, touches).decision === 'allow';

  const asking = services.approvals.ask(request, isCoveredBy, signal, turn.isUnattended);
  const answer = await asking.catch(async (error: unknown) => {
    await recordDecision(turn, judged, { decision: 'deny', by: 'stop' }, services);
    throw error;
  });

  if (answer.decision !== 'allow') {
    const by = answer.decision === 'deny' ? 'user' : answer.decision;
    await recordDecision(turn, judged, { decision: 'deny', by }, services);
    return { answer };
  }

  const { remember } = answer;
  await recordDecision(turn, judged, { decision: 'allow', by: 'user', granted: remember }, services);
  if (!remember) return { answer };

  if (remember.scope === 'project' && request.hasFolder) {
    await services.projects.update(turn.workspace, (project) => {
      project.grants = [...new Set([...project.grants, ...remember.rules])];
    });
    return { answer, folderGrants: remember.rules };
  }

  const { root } = turn.session;
  if (root === turn.session) return { answer, grants: remember.rules };

  await root.withLock(() => {
    root.log.append({ type: 'grants.set', grants: [...root.state.grants, ...remember.rules] });
    return root.log.sync();
  });
  return { answer };
}

export function denialOf(answer: Exclude<Resolution, { decision: 'allow' }>, isPlan: boolean): Denial {
  const message = answer.decision === 'deny' ? answer.message?.trim() : undefined;
  const said = message ? `They say: ${message}` : undefined;

  if (answer.decision !== 'deny') {
    const reason = phrase(answer.decision === 'timeout' ? 'reason.byTimeout' : 'reason.byNobody');
    return new Denial(reason, isPlan ? 'Give the plan as your answer, and change nothing.' : undefined);
  }
  if (isPlan) return new Denial(phrase('reason.planSentBack'), said ?? 'Ask what they want changed.');
  return new Denial(phrase('reason.byUser'), said);
}
