import { phrase, translate } from '../../../resources/translations';
import type { Answer, ApprovalRequest, Resolution } from '../../permissions/approval-broker';
import { audit, type AuditEntry } from '../../permissions/audit-log';
import { judge, type Policy } from '../../permissions/policy';
import type { Verdict } from '../../permissions/verdict';
import type { LoggedEvent, Permit } from '../../session/events';
import type { RanCall } from '../call-hooks';
import type { Turn } from '../turn';
import { acceptOffer } from './folder-offer';
import { currentPolicy } from './judge';
import type { GateServices, Judgement, ToolCall } from './tool-call';

interface Question {
  request: ApprovalRequest;
  /** The calls that one answer settles. */
  about: (Pick<RanCall, 'tool' | 'ids'> & { judgement: Judgement })[];
  /** Whether the question no longer fits, now that the policy is this one. */
  isOutdated: (policy: Policy) => boolean;
}

/** The caller must log `grants` for this session. The others are saved already. */
interface Answered {
  answer: Resolution;
  grants?: string[];
  folderGrants?: string[];
}

/** Asks the user, audits the answer and saves its rules. It gives nothing if the calls must be judged again. */
export async function putQuestion(
  turn: Turn,
  question: Question,
  signal: AbortSignal,
  services: GateServices,
): Promise<Answered | undefined> {
  const { request, about } = question;
  const record = async (outcome: Pick<AuditEntry, 'decision' | 'by' | 'granted'>): Promise<void> => {
    for (const call of about) await recordDecision(turn, call, call.judgement, outcome, services);
  };

  const answer = await waitForAnswer(turn, question, signal, services).catch(async (error: unknown) => {
    await record({ decision: 'deny', by: 'stop' });
    throw error;
  });

  switch (answer.decision) {
    case 'outdated':
      return undefined;
    case 'work-in-folder':
      if (request.folderMode) await acceptOffer(turn, request.folderMode, services);
      return undefined;
    case 'allow':
      await record({ decision: 'allow', by: 'user', granted: answer.remember });
      return { answer, ...(await saveRules(turn, answer, request, services)) };
    case 'deny':
    case 'nobody':
    case 'timeout':
      await record({ decision: 'deny', by: answer.decision === 'deny' ? 'user' : answer.decision });
      return { answer };
  }
}

/** For what a call asks while it runs, such as a host. Only the verdict can change, so nothing else is judged again. */
export async function askUser(
  turn: Turn,
  call: Pick<RanCall, 'tool' | 'ids'>,
  judgement: Judgement,
  request: ApprovalRequest,
  signal: AbortSignal,
  services: GateServices,
): Promise<Answered> {
  const verdictBy = (policy: Policy): Verdict => judge(policy, call.tool.name, judgement.touches);
  const isOutdated = (policy: Policy): boolean => verdictBy(policy).decision !== 'ask';
  const question = { request, about: [{ ...call, judgement }], isOutdated };

  const answered = await putQuestion(turn, question, signal, services);
  if (answered) return answered;

  const policy = await currentPolicy(turn, services);
  const verdict = verdictBy(policy);
  const decision = verdict.decision === 'allow' ? 'allow' : 'deny';
  await recordDecision(turn, call, { ...judgement, policy, verdict }, { decision, by: 'policy' }, services);
  return { answer: { decision } };
}

async function waitForAnswer(
  turn: Turn,
  { request, about, isOutdated }: Question,
  signal: AbortSignal,
  services: GateServices,
): ReturnType<GateServices['approvals']['ask']> {
  const { approvals } = services;

  const isCoveredBy = (rules: string[]): boolean =>
    about.every(({ tool, judgement: { policy, touches } }) => {
      const widened = { ...policy, allow: [...policy.allow, ...rules] };
      return judge(widened, tool.name, touches).decision === 'allow';
    });

  const isStale = async (configured: string[]): Promise<boolean> => {
    // The turn read the config as it began, so it would not see these rules.
    if (configured.length > 0 && isCoveredBy(configured)) turn.grants.push(...configured);
    return isOutdated(await currentPolicy(turn, services));
  };

  const unsubscribe = turn.session.root.log.subscribe((event) => {
    if (changesPolicy(event)) approvals.reconsider();
  });
  return approvals.ask(request, { isCoveredBy, isStale }, signal, turn.isUnattended).finally(unsubscribe);
}

function changesPolicy(event: LoggedEvent): boolean {
  if (event.type === 'call.answered') return event.grants !== undefined;
  return event.type === 'session.changed' || event.type === 'grants.set';
}

async function saveRules(
  { session, workspace }: Turn,
  { remember }: Extract<Answer, { decision: 'allow' }>,
  { hasFolder }: ApprovalRequest,
  { projects, approvals }: GateServices,
): Promise<Omit<Answered, 'answer'>> {
  if (!remember) return {};
  const { scope, rules } = remember;

  if (scope === 'project' && hasFolder) {
    await projects.update(workspace, (project) => {
      project.grants = [...new Set([...project.grants, ...rules])];
    });
    approvals.reconsider();
    return { folderGrants: rules };
  }

  const { root } = session;
  if (root === session) return { grants: rules };

  await root.withLock(() => {
    root.log.append({ type: 'grants.set', grants: [...root.state.grants, ...rules] });
    return root.log.sync();
  });
  return {};
}

/** Who allowed the call, for the log. An allow rule is named ahead of the mode. */
export function permitOf({ ruling, approval }: ToolCall, { verdict, policy: { mode } }: Judgement): Permit {
  const { decision, reason, findings } = verdict;
  if (reason === ruling?.reason) return { by: 'hook', mode, reason };
  if (decision === 'ask' || approval) return { by: 'user', mode, reason };

  const reasons = findings.map((finding) => finding.reason);
  const rule = reasons.find(({ key }) => key === phrase('reason.allowRule').key);
  if (rule) return { by: 'rule', mode, reason: rule };
  return {
    by: 'mode',
    mode,
    reason: reasons.find(({ key }) => key !== phrase('reason.readOnly').key) ?? reason,
  };
}

export function recordDecision(
  { session, workspace, keys }: Turn,
  { tool, ids }: Pick<RanCall, 'tool' | 'ids'>,
  { effects, policy, verdict, isSandboxed }: Judgement,
  outcome: Pick<AuditEntry, 'decision' | 'by' | 'granted'>,
  { home }: GateServices,
): Promise<void> {
  const where = { session: session.id, call: ids.call, folder: workspace, mode: policy.mode };
  return audit(
    home,
    { ...where, tool: tool.name, effects, ...outcome, reason: translate('en', verdict.reason), isSandboxed },
    keys,
  );
}
