import { translate, type Phrase } from '../../../resources/translations';
import { problemOf } from '../../errors/user-error';
import type { ApprovalBroker } from '../../permissions/approval-broker';
import type { Effects, Touch } from '../../permissions/effects';
import type { PolicySources } from '../../permissions/folder-policy';
import type { Policy } from '../../permissions/policy';
import type { Verdict } from '../../permissions/verdict';
import type { CallOutcome, Card } from '../../session/events';
import type { Shells } from '../../tools/shell/shells';
import { ToolError, type Preview, type Tool, type ToolContext, type ToolResult } from '../../tools/tool';
import type { Ruling } from '../call-hooks';
import type { Feature } from '../feature';

export interface GateServices extends PolicySources {
  approvals: ApprovalBroker;
  shells: Shells;
  features: Feature[];
  /**
   * Set for one run of a command that the user wrote and approved beforehand, to say so. It is judged as in `auto`
   * mode, apart from the session's shell, and never leaves the sandbox. What would ask is allowed, and denials hold.
   */
  approval?: Phrase;
}

/** A call with valid arguments, as features have left it. */
export interface ToolCall {
  tool: Tool;
  args: unknown;
  card: Card;
  context: ToolContext;
  /** Why the user must be asked, whatever the policy says. */
  doubts: Phrase[];
  ruling?: Ruling;
  approval?: GateServices['approval'];
}

/** What a call would touch, and whether the policy allows it, asks or denies it. */
export interface Judgement {
  effects: Effects | undefined;
  touches: Touch[];
  policy: Policy;
  verdict: Verdict;
  isSandboxed?: boolean;
  /** Set for a command that would be sandboxed, but does something that the sandbox cannot confine. */
  leavesSandbox?: boolean;
  /** What the user was shown, if they were asked. */
  preview?: Preview;
}

export interface JudgedCall {
  call: ToolCall;
  judgement: Judgement;
}

export interface CallResult extends ToolResult {
  outcome: CallOutcome;
  reason?: Phrase;
  durationMs?: number;
  /** Of a call that ran. */
  touches?: Touch[];
}

/** These say themselves how to go on. */
const WITH_REMEDY: Phrase['key'][] = ['reason.gitApart', 'reason.gitPrintsDenied'];

/** The gate said no. The message is for the model, and the reason for the user. */
export class Denial extends Error {
  constructor(
    readonly reason: Phrase,
    advice = WITH_REMEDY.includes(reason.key) ? '' : 'Do not try to get around this.',
  ) {
    super(`Denied. ${translate('en', reason)} ${advice}`.trim());
  }
}

/** An error in one call becomes its result, so that the model sees it and the turn goes on. */
export function resultOf(error: unknown): CallResult {
  if (error instanceof Denial) return { outcome: 'denied', output: error.message, reason: error.reason };
  if (error instanceof ToolError) return { outcome: 'error', output: error.message };
  const problem = problemOf(error);
  return { outcome: 'error', output: translate('en', problem.message), problem };
}
