import type { Phrase } from '../../resources/translations';
import type { Gap } from '../permissions/cover';
import type { Effects, Touch } from '../permissions/effects';
import type { CallOutcome, Card } from '../session/events';
import type { Tool, ToolContext, ToolResult } from '../tools/tool';
import type { Turn } from './turn';
import type { WorkspaceSettings } from './workspace-settings';

export type Maybe<T> = T | undefined | Promise<T | undefined>;

/** A call that can change something, as the gate has judged it. */
export interface ChangingCall {
  ids: ToolContext['ids'];
  effects: Effects | undefined;
  touches: Touch[];
  /** The extra folders that it may work in, beside the workspace. */
  folders: string[];
  isSandboxed: boolean;
  progress: ToolContext['progress'];
}

/** The same call once it has passed the gate. */
export interface RunningCall extends ChangingCall {
  card: Card;
  /** Whether the user has approved this very call, or the mode asks about nothing. */
  isApproved: boolean;
  /** A feature adds the paths that the sandbox must keep this call from changing. */
  readOnly: string[];
}

/** A hook's decision on one call. Its `allow` counts as an allow rule, so it cannot skip every question. */
export interface Ruling {
  decision: 'allow' | 'deny';
  reason: Phrase;
}

export interface CallReview {
  /** Other arguments, which are checked and judged again. */
  args?: object;
  ruling?: Ruling;
  /** Why the user must be asked, in whichever mode. */
  doubts?: Phrase[];
}

export interface RanCall {
  tool: Tool;
  args: unknown;
  ids: ToolContext['ids'];
}

export interface FinishedCall {
  tool: Tool;
  /** As they ran. A call that was refused has none. */
  args?: unknown;
  /** How many bytes of its output the model may get. */
  outputLimit: number;
}

/** Hooks around one tool call, in the order in which `gate/run-calls.ts` reaches them. */
export interface CallHooks {
  /** Real paths of folders, outside the workspace, that the turn may read without asking. */
  readableFolders?(turn: Turn): Promise<string[]>;
  /** Every feature sees a call before it is judged. A `ToolError` blocks the call, and any other error makes it ask. */
  beforeCall?(turn: Turn, tool: Tool, args: unknown, ids: ToolContext['ids']): Maybe<CallReview>;
  /** What the call could change that cannot be undone, which makes it ask. With `isAsking`, an estimate is enough. */
  gapsOf?(turn: Turn, call: ChangingCall, isAsking: boolean): Promise<Gap[]>;
  /** What the sandbox must keep a hook or a server from changing, because it could not be brought back. */
  irreplaceableIn?(settings: WorkspaceSettings, folders: string[]): Maybe<string[]>;
  /** Like `beforeCall`, for a call that would ask the user. The call is then judged again. */
  beforeAsking?(turn: Turn, tool: Tool, args: unknown, ids: ToolContext['ids']): Maybe<CallReview>;
  /** Runs just before a call with side effects, and stops it by throwing. The function it returns runs just after. */
  aroundEffects?(turn: Turn, call: RunningCall): Maybe<() => Promise<void>>;
  /** Follows a call that really ran. It runs inside `aroundEffects`, so its changes to files count as the call's. */
  afterRun?(turn: Turn, call: RanCall, result: ToolResult & { outcome: CallOutcome }): Promise<void>;
  /** Each feature in turn may rework the result before it is logged, or mark a success as an error. */
  afterCall?(turn: Turn, call: FinishedCall, result: ToolResult): Promise<ToolResult> | ToolResult;
}
