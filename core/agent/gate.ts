import { isDeepStrictEqual } from 'node:util';
import { phrase, translate, type Phrase } from '../../resources/translations';
import type { Projects } from '../config/projects';
import { hideKeys } from '../model/providers';
import type { ApprovalBroker, ApprovalRequest, Resolution } from '../permissions/approval-broker';
import { touchesOf, type Touch } from '../permissions/effects';
import { judge, type Policy } from '../permissions/policy';
import type { Card } from '../session/events';
import { ToolError, type Tool, type ToolContext } from '../tools/tool';
import { mapDiffLines } from '../workspace/file-diff';
import type { Turn } from './feature';

export interface GateServices {
  /** The real path of the home. */
  home: string;
  approvals: ApprovalBroker;
  projects: Projects;
}

/** A call whose arguments are valid and final. */
export interface Candidate {
  tool: Tool;
  args: unknown;
  card: Card;
  context: ToolContext;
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
export async function currentPolicy(
  { session, config, workspace }: Turn,
  services: GateServices,
): Promise<Policy> {
  const { mode, grants, workspace: folder } = session.state;
  const { allow, ask, deny } = config.permissions;
  const projectGrants = folder === null ? [] : (await services.projects.get(workspace)).grants;

  return { mode, allow: [...allow, ...projectGrants, ...grants], ask, deny, workspace, home: services.home };
}

/**
 * The one gate that every call passes. It throws unless the call may run, and says whether the call
 * can have side effects.
 */
export async function passGate(
  turn: Turn,
  call: Candidate,
  policy: Policy,
  services: GateServices,
): Promise<boolean> {
  const { tool, args, context } = call;
  const resolveTouches = (): Promise<Touch[]> => touchesOf(tool.effects?.(args, turn.workspace));

  const touches = await resolveTouches();
  const verdict = judge(policy, tool.name, touches);
  if (verdict.decision === 'deny') throw new Denial(verdict.reason);

  if (verdict.decision === 'ask') {
    const preview = await tool.preview?.(args, context);
    const request: ApprovalRequest = {
      id: `${turn.session.id}/${context.ids.call}`,
      sessionId: turn.session.id,
      sessionTitle: turn.session.state.title,
      card: call.card,
      detail: touches.map((touch) => touch.target).join('\n') || JSON.stringify(args, null, 2),
      reason: verdict.reason,
      diff: preview ? mapDiffLines(preview.diff, (line) => hideKeys(line, turn.keys)) : null,
      rule: verdict.rule,
      hasFolder: turn.session.state.workspace !== null,
    };
    const isCoveredBy = (rule: string): boolean =>
      judge({ ...policy, allow: [...policy.allow, rule] }, tool.name, touches).decision === 'allow';

    turn.session.log.append({ type: 'call.asked', ...context.ids, reason: verdict.reason });
    await takeAnswer(turn, call, await services.approvals.ask(request, isCoveredBy, turn.signal), services);

    // The user may have thought for minutes, and approved only what they were shown.
    const isSame =
      isDeepStrictEqual(touches, await resolveTouches()) &&
      preview?.basis === (await tool.preview?.(args, context))?.basis;
    if (!isSame)
      throw new ToolError(
        'The file changed while the user was deciding, so nothing was done. Read it again.',
      );

    const latest = judge(await currentPolicy(turn, services), tool.name, touches);
    if (latest.decision === 'deny') throw new Denial(latest.reason);
  }

  return touches.some(({ kind }) => kind !== 'read' && kind !== 'nothing');
}

async function takeAnswer(
  turn: Turn,
  call: Candidate,
  answer: Resolution,
  { projects }: GateServices,
): Promise<void> {
  const remember = answer.decision === 'allow' ? answer.remember : undefined;
  const isForProject = remember?.scope === 'project' && turn.session.state.workspace !== null;
  const grant = isForProject ? undefined : remember?.rule;
  turn.session.log.append({
    type: 'call.answered',
    ...call.context.ids,
    allowed: answer.decision === 'allow',
    grant,
  });

  switch (answer.decision) {
    case 'allow':
      if (isForProject) await projects.update(turn.workspace, ({ grants }) => grants.push(remember.rule));
      return;
    case 'deny':
      throw new Denial(
        phrase('reason.byUser'),
        answer.message?.trim() ? `They say: ${answer.message}` : undefined,
      );
    case 'timeout':
      throw new Denial(phrase('reason.byTimeout'));
    case 'nobody':
      throw new Denial(phrase('reason.byNobody'));
  }
}
