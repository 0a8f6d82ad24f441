import { phrase, translate } from '../../../resources/translations';
import type { ApprovalRequest } from '../../permissions/approval-broker';
import { audit } from '../../permissions/audit-log';
import { judge, type Policy } from '../../permissions/policy';
import type { Verdict } from '../../permissions/verdict';
import type { Session } from '../../session/session';
import type { GateServices } from '../gate/tool-call';
import type { Program } from './program';

/** What rules call leave to run outside the sandbox, as in `outside_sandbox(mcp:tracker)`. */
const RULE_NAME = 'outside_sandbox';

export function ruleToFree(id: string): string {
  return `${RULE_NAME}(${id})`;
}

/** What the rules say to running a program outside the sandbox. No mode says anything about that. */
export function judgeProgram(policy: Policy, target: string): Verdict {
  return judge({ ...policy, mode: 'normal' }, RULE_NAME, [
    { kind: 'action', target, reason: phrase('program.reason') },
  ]);
}

export interface ProgramQuestion {
  program: Program;
  /** The program's id and, if it names files that can change, their stamp. */
  target: string;
  policy: Policy;
  session: Session;
  keys: string[];
  signal: AbortSignal;
  isUnattended?: boolean;
}

/** Asks whether a program may run where there is no sandbox, audits the answer, and saves the rule if told to. */
export async function askAboutProgram(
  { program, target, policy, session, keys, signal, isUnattended }: ProgramQuestion,
  { approvals, projects, home }: Pick<GateServices, 'approvals' | 'projects' | 'home'>,
): Promise<boolean> {
  const { reason, rules } = judgeProgram(policy, target);
  const request: ApprovalRequest = {
    id: `${session.id}/${target}`,
    sessionId: session.id,
    sessionTitle: session.state.title,
    card: { tool: program.id, label: phrase('program.start'), subject: program.id, view: 'text' },
    detail: program.line,
    reason,
    diff: null,
    summary: [phrase('program.risk'), phrase(target === program.id ? 'program.lasts' : 'program.lastsUntil')],
    parts: [],
    rules,
    hasFolder: session.state.workspace !== null,
  };
  const isCoveredBy = (more: string[]): boolean =>
    judgeProgram({ ...policy, allow: [...policy.allow, ...more] }, target).decision === 'allow';

  // No mode settles this question, so it stands until it is answered.
  const answer = await approvals.ask(
    request,
    { isCoveredBy, isStale: async () => false },
    signal,
    isUnattended,
  );
  const granted = answer.decision === 'allow' ? answer.remember : undefined;
  const where = { session: session.id, call: target, folder: policy.workspace, mode: policy.mode };
  const outcome =
    answer.decision === 'allow' || answer.decision === 'deny'
      ? ({ decision: answer.decision, by: 'user', granted } as const)
      : ({ decision: 'deny', by: answer.decision === 'timeout' ? 'timeout' : 'nobody' } as const);
  await audit(home, { ...where, tool: RULE_NAME, ...outcome, reason: translate('en', reason) }, keys);

  if (granted?.scope === 'project' && request.hasFolder) {
    await projects.update(policy.workspace, (project) => {
      project.grants = [...new Set([...project.grants, ...granted.rules])];
    });
  } else if (granted) {
    await session.record({ type: 'grants.set', grants: [...session.state.grants, ...granted.rules] });
  }
  return answer.decision === 'allow';
}
