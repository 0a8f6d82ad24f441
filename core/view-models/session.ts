import { phrase, type Phrase } from '../../resources/translations';
import { totalOf, WARN_AT } from '../agent/token-budget';
import type { Question } from '../agent/question-broker';
import type { Problem } from '../errors/user-error';
import { watchFolder } from '../files/watch-folder';
import type { View } from '../mirror/protocol';
import type { ApprovalRequest } from '../permissions/approval-broker';
import { openComparison } from '../session/comparisons';
import type { ContextUse, TurnEnd } from '../session/events';
import type { Session } from '../session/session';
import { hasOpenTurn, type SessionState } from '../session/session-state';
import { liveView, onChange } from '../session/live-view';
import type { Services } from '../agent/services';
import { waitingIn, type Waiting } from './waiting';

export type SessionStatus = 'idle' | 'running' | 'waiting' | 'paused' | 'failed';

export interface ContextMeterState extends ContextUse {
  tokens: number;
  isHigh: boolean;
}

/** What frames a chat: its header, its composer and the bar between them. */
export interface SessionFrame extends Pick<
  SessionState,
  | 'title'
  | 'workspace'
  | 'mode'
  | 'model'
  | 'effort'
  | 'turn'
  | 'ratings'
  | 'grants'
  | 'spend'
  | 'spendByModel'
  | 'saved'
  | 'queue'
  | 'filesChangedAt'
> {
  status: SessionStatus;
  context: ContextMeterState | null;
  isCompacting: boolean;
  /** How the latest turn ended. */
  ended: TurnEnd | null;
  /** Set while the turn waits to try again, with what went wrong. */
  wait: (NonNullable<SessionState['wait']> & { problem?: Problem }) | null;
  /** Another process runs the turn, and only that one can stop it. */
  isElsewhere: boolean;
  isTour: boolean;
  /** The latest turn that ran a workflow, or 0. To send its message again would only ask the model. */
  workflowTurn: number;
  /** The turn that started the comparison which runs or waits for a choice, or 0. */
  comparisonTurn: number;
  isReadOnly: boolean;
  isDeleted: boolean;
  pageCount: number;
  warnings: Phrase[];
}

export const STATUS_AFTER: Record<TurnEnd['outcome'], SessionStatus> = {
  answered: 'idle',
  stopped: 'idle',
  limit: 'paused',
  interrupted: 'paused',
  failed: 'failed',
};

export function statusOf({ turns, approvals, questions }: Services, session: Session): SessionStatus {
  if (approvals.pending(session.id).length + questions.pending(session.id).length > 0) return 'waiting';
  if (turns.isRunning(session.id)) return 'running';

  const ended = session.lastEnd;
  if (ended) return STATUS_AFTER[ended.outcome];
  return hasOpenTurn(session.state) && !session.log.progress.isReadOnly ? 'running' : 'idle';
}

/** The key of each view here is the session's id. */
export async function sessionView(services: Services, id: string): Promise<View<SessionFrame>> {
  const session = await services.sessions.get(id);
  await session.log.catchUp();
  await session.recover();

  const read = async (): Promise<SessionFrame> => {
    const isDeleted = (await services.sessions.get(id).catch(() => null)) !== session;
    const { title, workspace, mode, model, effort, turn, ratings, tour, pages } = session.state;
    const { spend, spendByModel, saved, wait, lastStep, queue, context, isCompacting } = session.state;
    const { isReadOnly, damagedLines } = session.log.progress;

    const warnings = isReadOnly ? [phrase('error.sessionNewer')] : [];
    if (damagedLines > 0) warnings.push(phrase('session.damaged', { count: damagedLines }));

    return {
      title,
      workspace,
      mode,
      model,
      effort,
      turn,
      spend,
      spendByModel,
      saved,
      queue,
      isCompacting,
      filesChangedAt: session.state.filesChangedAt,
      context: context && {
        ...context,
        tokens: totalOf(context),
        isHigh: totalOf(context) > (context.window ?? Infinity) * WARN_AT,
      },
      wait: wait && { ...wait, problem: lastStep?.problem },
      isReadOnly,
      isDeleted,
      warnings,
      ratings: { ...ratings },
      grants: [...new Set(session.state.grants)],
      status: statusOf(services, session),
      ended: session.lastEnd,
      isElsewhere: session.isOpenElsewhere && !session.lastEnd,
      isTour: tour !== null,
      workflowTurn: session.state.workflow?.turn ?? 0,
      comparisonTurn: openComparison(session.state)?.turn ?? 0,
      pageCount: pages.length,
    };
  };

  return liveView(read, (refresh) => {
    const stopListening = onSessionChange(services, id, refresh);
    const stopFollowing = watchFolder(session.folder, () => session.log.catchUp());
    return () => {
      stopListening();
      stopFollowing();
    };
  });
}

export interface PendingApproval {
  request: ApprovalRequest;
  /** Whether the host has left it to the review card. Until then its own dialog is asking. */
  isDeferred: boolean;
}

export function approvalsView(services: Services, id: string): Promise<View<{ pending: PendingApproval[] }>> {
  const read = (): { pending: PendingApproval[] } => ({
    pending: services.approvals.pending(id).map(({ request, isDeferred }) => ({ request, isDeferred })),
  });
  return liveView(read, (refresh) => onSessionChange(services, id, refresh));
}

export function questionsView(services: Services, id: string): Promise<View<{ pending: Question[] }>> {
  return liveView(
    () => ({ pending: services.questions.pending(id) }),
    (refresh) => onSessionChange(services, id, refresh),
  );
}

export function waitingView(services: Services): Promise<View<Waiting>> {
  return liveView(
    () => waitingIn(services),
    (refresh) => onChange([services.approvals, services.questions], refresh),
  );
}

function onSessionChange(
  { sessions, turns, approvals, questions }: Services,
  id: string,
  refresh: () => void,
): () => void {
  return onChange([sessions, turns, approvals, questions], (changed) => {
    if (changed === id) refresh();
  });
}
