import { isDeepStrictEqual } from 'node:util';
import { phrase, translate, type Phrase } from '../../resources/translations';
import type { Projects } from '../config/projects';
import { hideKeys } from '../model/providers';
import type { ApprovalBroker, ApprovalRequest, Resolution } from '../permissions/approval-broker';
import { touchesOf, type Touch } from '../permissions/effects';
import { judge, type Policy, type Verdict } from '../permissions/policy';
import type { Card } from '../session/events';
import { ToolError, type Preview, type Tool, type ToolContext } from '../tools/tool';
import { mapDiffLines } from '../workspace/file-diff';
import type { Turn } from './feature';

const CHANGED = 'The file changed while the user was deciding, so nothing was done. Read it again.';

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

/** Leave to run one call. */
export interface Clearance {
  hasSideEffects: boolean;
  /**
   * Call this just before the call runs. The user may have thought for minutes, about this call or a
   * neighbour, and it throws if what was judged is no longer what would happen.
   */
  confirm(): Promise<void>;
}

/** The one gate that every call passes. It throws unless the call may run. */
export async function passGate(
  turn: Turn,
  call: Candidate,
  policy: Policy,
  services: GateServices,
): Promise<Clearance> {
  const { tool, args } = call;
  const resolveTouches = (): Promise<Touch[]> =>
    touchesOf(tool.effects?.(args, turn.workspace, turn.session));

  const touches = await resolveTouches();
  const verdict = judge(policy, tool.name, touches);
  if (verdict.decision === 'deny') throw new Denial(verdict.reason);

  let shown: Preview | undefined;
  if (verdict.decision === 'ask') {
    shown = await previewOf(call, touches, policy);
    const request = requestFor(turn, call, touches, verdict, shown);
    const isCoveredBy = (rules: string[]): boolean =>
      judge({ ...policy, allow: [...policy.allow, ...rules] }, tool.name, touches).decision === 'allow';

    turn.session.log.append({ type: 'call.asked', ...call.context.ids, reason: verdict.reason });
    await takeAnswer(turn, call, await services.approvals.ask(request, isCoveredBy, turn.signal), services);
  }

  return {
    hasSideEffects: touches.some(({ kind }) => kind !== 'read' && kind !== 'nothing'),

    async confirm() {
      if (!isDeepStrictEqual(touches, await resolveTouches())) throw new ToolError(CHANGED);

      const current = verdict.decision === 'ask' ? await previewOf(call, touches, policy) : undefined;
      if (current?.basis !== shown?.basis) throw new ToolError(CHANGED);

      const latest = judge({ ...policy, mode: turn.session.state.mode }, tool.name, touches);
      if (latest.decision === 'deny') throw new Denial(latest.reason);
    },
  };
}

/**
 * A preview that fails spares the user a pointless question. But why it fails tells the model what is
 * in the file, so where the model may not read that file unasked, the user is asked all the same.
 */
async function previewOf(
  { tool, args, context }: Candidate,
  touches: Touch[],
  policy: Policy,
): Promise<Preview | undefined> {
  try {
    return await tool.preview?.(args, context);
  } catch (error) {
    const files = touches.filter(({ kind }) => kind === 'read' || kind === 'write');
    const asReads = files.map((touch): Touch => ({ ...touch, kind: 'read' }));
    if (judge(policy, tool.name, asReads).decision === 'allow') throw error;
    return undefined;
  }
}

function requestFor(
  { session, keys }: Turn,
  { card, args, context }: Candidate,
  touches: Touch[],
  { reason, rule }: Extract<Verdict, { decision: 'ask' }>,
  preview: Preview | undefined,
): ApprovalRequest {
  const targets = new Set(touches.map((touch) => touch.target));

  return {
    id: `${session.id}/${context.ids.call}`,
    sessionId: session.id,
    sessionTitle: session.state.title,
    card,
    detail: [...targets].join('\n') || JSON.stringify(args, null, 2),
    reason,
    diff: preview?.diff ? mapDiffLines(preview.diff, (line) => hideKeys(line, keys)) : null,
    summary: preview?.summary ?? [],
    parts: [],
    rules: rule ? [rule] : [],
    hasFolder: session.state.workspace !== null,
  };
}

async function takeAnswer(
  turn: Turn,
  call: Candidate,
  answer: Resolution,
  { projects }: GateServices,
): Promise<void> {
  const remember = answer.decision === 'allow' ? answer.remember : undefined;
  const isForProject = remember?.scope === 'project' && turn.session.state.workspace !== null;
  const grants = isForProject ? undefined : remember?.rules;
  turn.session.log.append({
    type: 'call.answered',
    ...call.context.ids,
    allowed: answer.decision === 'allow',
    grants,
  });

  switch (answer.decision) {
    case 'allow':
      if (isForProject) await projects.update(turn.workspace, (project) => project.grants.push(...remember.rules));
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
