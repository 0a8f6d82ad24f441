import type { Phrase } from '../../../resources/translations';
import { givenVariables } from '../../config/other-agents/choices';
import { modeInForce } from '../../config/other-agents/mode-limits';
import type { Mode } from '../../config/schema';
import { lossesOf } from '../../permissions/cover';
import { changesNothing, type Effects, type Touch } from '../../permissions/effects';
import { folderPolicy } from '../../permissions/folder-policy';
import { judge, narrowerMode, type Policy } from '../../permissions/policy';
import { touchesOf } from '../../permissions/touches';
import { verdictOf, type Verdict } from '../../permissions/verdict';
import { firstAnswer } from '../feature';
import type { Turn } from '../turn';
import { allowedHostsOf, ownsPort } from './session-hosts';
import type { GateServices, Judgement, ToolCall } from './tool-call';

/** Works out what a call would touch and what the policy says to that. It asks nobody and records nothing. */
export async function judgeCall(
  turn: Turn,
  call: ToolCall,
  policy: Policy,
  services: GateServices,
): Promise<Judgement> {
  const { tool, args, context } = call;
  const effects = tool.effects?.(args, turn.workspace, turn.session, turn.config);
  const touches = await touchesWithDoubts(call, effects, policy);
  const { decision, findings } = verdictOn(call, touches, policy);

  const couldBeSandboxed =
    effects?.command !== undefined && (policy.isSandboxed || (await inheritsSandbox(turn, policy, services)));
  const leavesSandbox = couldBeSandboxed && findings.some(({ isUnconfinable }) => isUnconfinable);
  const isSandboxed = (couldBeSandboxed && !leavesSandbox) || undefined;

  if (decision !== 'deny' && policy.mode !== 'bypass' && !touches.every(changesNothing)) {
    const { ids, progress } = context;
    const changing = {
      ids,
      effects,
      touches,
      folders: policy.folders,
      isSandboxed: Boolean(isSandboxed),
      progress,
    };
    const gaps = await firstAnswer(services.features, (each) =>
      each.gapsOf?.(turn, changing, decision === 'ask'),
    );
    touches.push(...lossesOf(gaps ?? [], policy.workspace));
  }

  return { effects, touches, policy, verdict: verdictOn(call, touches, policy), isSandboxed, leavesSandbox };
}

/** The policy as it stands now, or as it would in `mode`. The mode and the grants can change in the middle of a turn. */
export async function currentPolicy(turn: Turn, services: GateServices, mode?: Mode): Promise<Policy> {
  const { session, workspace } = turn;
  const { root } = session;
  const usual = modeInForce(turn, mode ?? narrowerMode(root.state.mode, session.state.mode));
  const policy = await folderPolicy(
    services,
    turn,
    workspace,
    services.approval && (usual === 'normal' || usual === 'edits') ? 'auto' : usual,
    root.state.folders,
  );

  const extra = await Promise.all(services.features.map(async (each) => each.readableFolders?.(turn) ?? []));
  const readable = [
    ...new Set([
      ...policy.readable,
      session.outputFolder,
      root.outputFolder,
      root.attachmentFolder,
      ...extra.flat(),
    ]),
  ];
  const allow = [...policy.allow, ...root.state.grants, ...turn.grants];
  const network = [...policy.network, ...allowedHostsOf(root)];
  const own = services.approval ? {} : services.shells.variablesOf(session, policy.isSandboxed);
  const variables = { ...givenVariables(turn.extensions), ...own };
  return {
    ...policy,
    allow,
    ask: [...policy.ask, ...turn.limits.ask],
    deny: [...policy.deny, ...turn.limits.deny],
    stateFiles: turn.stateFiles,
    network,
    readable,
    searchPath: variables.PATH ?? services.env.PATH,
    exported: Object.entries(variables).flatMap(([name, value]) => (value ? [`${name}=${value}`] : [])),
    ownsPort: (port) => ownsPort(turn, port, services),
  };
}

/** An auto session's subagents and isolated worktrees are sandboxed in any mode, and an attempt's copy in all but bypass. */
async function inheritsSandbox(
  { session }: Turn,
  { isApart, copy, mode }: Policy,
  { sandbox }: GateServices,
): Promise<boolean> {
  const { root } = session;
  const mustStayIn = isApart === true || (copy !== undefined && mode !== 'bypass');
  const isWanted = mustStayIn || (root !== session && root.state.mode === 'auto');
  return isWanted && (await sandbox.status()).isAvailable;
}

export async function touchesWithDoubts(
  { doubts }: ToolCall,
  effects: Effects | undefined,
  policy: Policy,
): Promise<Touch[]> {
  const questions = doubts.map((reason): Touch => ({ kind: 'question', target: '', reason }));
  return [...questions, ...(await touchesOf(effects, policy))];
}

/** A hook can deny anything, and can spare the user only the questions that an allow rule could. */
export function verdictOn({ tool, ruling, approval }: ToolCall, touches: Touch[], policy: Policy): Verdict {
  const judged = judge(policy, tool.name, touches);
  const verdict = approval ? withApproval(judged, approval, policy) : judged;
  if (!ruling || verdict.decision === 'deny') return verdict;

  const stands = ruling.decision === 'deny' || (verdict.decision === 'ask' && isAllowable(verdict));
  return stands ? { ...verdict, ...ruling } : verdict;
}

/**
 * A hook's question is about this very run, so no earlier approval answers it. Nor does it answer for a loss
 * in the sandbox, where the user was told that all can be undone.
 */
function withApproval({ findings }: Verdict, reason: Phrase, { isSandboxed }: Policy): Verdict {
  return verdictOf(
    findings.map((finding) => {
      const { touch, decision } = finding;
      return decision === 'deny' || touch.kind === 'question' || (touch.kind === 'loss' && isSandboxed)
        ? finding
        : { touch, decision: 'allow', reason };
    }),
  );
}

function isAllowable({ findings }: Verdict): boolean {
  return findings.every(({ decision, isRoutine }) => decision === 'allow' || isRoutine);
}
