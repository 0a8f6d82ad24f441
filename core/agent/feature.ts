import type { Phrase } from '../../resources/translations';
import type { Config } from '../config/schema';
import type { Message, Model, Reply } from '../model/protocol';
import type { Gap } from '../permissions/cover';
import type { Effects, Touch } from '../permissions/effects';
import type { Conversation } from '../session/conversation';
import type { CallOutcome, Card, EventOf, TurnEnd } from '../session/events';
import type { Session } from '../session/session';
import type { OutputSchema } from '../tools/output-schema';
import type { ToolRegistry } from '../tools/registry';
import type { Tool, ToolContext, ToolResult } from '../tools/tool';
import type { ToolSet } from '../tools/tool-set';
import type { ExtensionAction, ExtensionState } from './extension-state';
import type { WorkspaceSettings } from './workspace-settings';
import type { SlashCommand } from './slash-command';
import type { Pipeline } from './gate/tool-pipeline';

/** Takes a turn in place of the model, with steps of its own making. Like the loop, it throws when it is stopped. */
export type Script = (turn: Turn, pipeline: Pipeline) => Promise<TurnEnd>;

/** What the caller of a turn may ask for, beyond its message. */
export interface TurnOptions {
  /** The answer must be JSON that fits this, and comes back as the `output` of the turn's end. */
  outputSchema?: OutputSchema;
  /** Set when nobody has just asked for the turn. Whatever it asks then expires, in every host. Subagents inherit it. */
  isUnattended?: boolean;
  script?: Script;
  /** Set for a subagent: the turn that started it, its type, and what it gets in place of that turn's config and tools. */
  delegation?: {
    parent: Turn;
    ids: ToolContext['ids'];
    kind: string;
    config: Config;
    allows(tool: Tool): boolean;
  };
}

/** One turn, as the loop and its features see it. Its settings are read as it starts, so no changed file disturbs it. */
export interface Turn extends TurnOptions, WorkspaceSettings {
  session: Session;
  number: number;
  /** What the user wrote, or their command once it is filled in. A turn that continues the last has nothing. */
  text: string | undefined;
  /** Follows the log as the turn goes on. */
  conversation: Conversation;
  /** The context window of the latest step's model, where it is known. */
  window?: number;
  /** The tools that this turn can list, find and call. */
  tools: ToolRegistry;
  /** Allow rules that hold for this turn only. Its subagents share the list. */
  grants: string[];
  /** Stop. It reaches the stream, approvals, tools and their children. */
  signal: AbortSignal;
}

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

/** A hook's word on one call. To allow is to cover it as an allow rule would, and no more. */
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

/** Why a compaction happens, and what the user asked it to keep. */
export interface CompactionCause {
  cause: EventOf<'context.compacted'>['cause'];
  focus?: string;
}

export interface FinishedCall {
  tool: Tool;
  /** As they ran. A call that was refused has none. */
  args?: unknown;
  /** How many bytes of its output the model may get. */
  outputLimit: number;
}

type Maybe<T> = T | undefined | Promise<T | undefined>;

/**
 * Everything beyond "ask, run, record" is a feature: a plain object with some tools and some of the
 * loop's points. At each point features run in the order that `engine/features.ts` lists them, and the first
 * to give an answer settles it.
 */
export interface Feature {
  tools?: Tool[];
  /** `false` keeps a tool, of whichever feature, from a turn. */
  offers?(turn: Turn, tool: Tool): boolean;
  /** Tools that are loaded when they are wanted. On a clash of names, `tools` win, and then the earlier set. */
  toolSets?(place: WorkspaceSettings): Promise<ToolSet[]> | ToolSet[];
  /** What a message such as `/compact the tests` can call. Nothing may be started, unless to find `wanted`. */
  commands?(place: WorkspaceSettings, wanted?: string): Promise<SlashCommand[]> | SlashCommand[];

  /** The state of its extensions. With `probes`, it starts what may be started, to see whether that works. */
  inspect?(place: WorkspaceSettings, probes: boolean): Promise<ExtensionState[]> | ExtensionState[];
  /** Carries out an action that one of its own states offers, and answers `true`. */
  act?(place: WorkspaceSettings, on: ExtensionState, action: ExtensionAction): Maybe<true>;
  /** Runs as the engine starts and when the computer wakes, but only in a host that runs automations. It must not throw. */
  wake?(): void;
  /** Whether it will start work by itself, for which the app must stay. When that changes, it emits on `planEvents`. */
  hasPlans?(): Promise<boolean> | boolean;
  /** Runs as the engine closes, after every turn has ended. No child may be left when it resolves. */
  close?(): Promise<void>;
  /** A session that has no turn running is about to be deleted. */
  beforeDelete?(sessionId: string): Promise<void>;

  /** Parts of the system prompt. They are recorded, and asked for again only if the window proves too small for them. */
  promptSections?(turn: Turn): Promise<string[]> | string[];
  /** Facts that can change, by topic. The prompt has them as they first were; changes are appended. */
  notes?(turn: Turn): Promise<Record<string, string>> | Record<string, string>;

  /** What takes a turn that continues the last, if not the model. A `UserError` refuses the turn. */
  continues?(turn: Turn): Maybe<Script>;
  /** Throws, before anything is logged, if the turn cannot go ahead. */
  beforeTurn?(turn: Turn): Promise<void> | void;
  /** A message of the user's is about to be logged, to start a turn or to steer one. A `UserError` refuses it. */
  beforeMessage?(turn: Turn, text: string): Promise<void>;
  /** May end the turn. `taken` counts the replies of this turn so far, and no failed attempts. */
  beforeStep?(turn: Turn, taken: number): Maybe<TurnEnd>;
  /** Chooses who answers the next step. */
  route?(turn: Turn): Maybe<Model>;
  /** The last chance to change the context, once the step's model and `turn.window` are known. */
  beforeRequest?(turn: Turn): Promise<void> | void;
  /** These messages are about to leave the context. Whatever it throws, the compaction goes ahead. */
  beforeCompaction?(turn: Turn, older: Message[], why: CompactionCause): Promise<void> | void;
  /** Messages have left the context, and `summary` stands for them. */
  afterCompaction?(turn: Turn, summary: string, why: CompactionCause): Promise<void>;
  /** The user has been told that the context is nearly full, which happens once in a session. */
  onContextWarning?(turn: Turn, percent: number): Promise<void>;
  /** `true` asks for another step in place of the failed one. */
  onModelError?(turn: Turn, error: unknown): Maybe<true>;
  /** Makes the conversation smaller after a provider has said that it is too long. `true` means that it did. */
  onOverflow?(turn: Turn, contextWindow: number | undefined): Maybe<true>;
  /** What a reply would have cost the default model, less what it did cost, where routing chose it to save money. */
  savingOf?(turn: Turn, reply: Reply): Maybe<number>;
  /** May end the turn before the reply's calls run, or ask for another step in their place. */
  afterReply?(turn: Turn, reply: Reply): Maybe<TurnEnd | 'again'>;

  /** Every feature sees a call before it is judged. A `ToolError` blocks the call, and any other makes it ask. */
  beforeCall?(turn: Turn, tool: Tool, args: unknown, ids: ToolContext['ids']): Maybe<CallReview>;
  /** The same, for a call that has been judged and would ask. It is then judged again. */
  beforeAsking?(turn: Turn, tool: Tool, args: unknown, ids: ToolContext['ids']): Maybe<CallReview>;
  /** What a call could change for good, which makes it ask. With `isAsking` it asks anyway, and an estimate will do. */
  gapsOf?(turn: Turn, call: ChangingCall, isAsking: boolean): Promise<Gap[]>;
  /** Runs just before a call with side effects, which does not run if this throws. What it gives runs just after. */
  aroundEffects?(turn: Turn, call: RunningCall): Maybe<() => Promise<void>>;
  /** Follows a call that really ran, inside `aroundEffects`, so that what it does to files is part of the call. */
  afterRun?(turn: Turn, call: RanCall, result: ToolResult & { outcome: CallOutcome }): Promise<void>;
  /** Each feature in turn may rework the result before it is logged, or mark a success as an error. */
  afterCall?(turn: Turn, call: FinishedCall, result: ToolResult): Promise<ToolResult> | ToolResult;
  /** Runs for every turn that began, however it ended, once its end is in the log. */
  afterTurn?(turn: Turn, end: TurnEnd): Promise<void> | void;
}

/** Visits one point of the loop. */
export async function firstAnswer<T>(
  features: Feature[],
  ask: (feature: Feature) => Maybe<T>,
): Promise<T | undefined> {
  for (const feature of features) {
    const answer = await ask(feature);
    if (answer !== undefined) return answer;
  }
  return undefined;
}

/** The turns that wait for this one, nearest first, each with its call that does. */
export function ancestorsOf({ delegation }: Turn): NonNullable<Turn['delegation']>[] {
  return delegation ? [delegation, ...ancestorsOf(delegation.parent)] : [];
}

/** Keeps a feature's own state for each turn. It goes when the turn does. */
export function perTurn<State>(create: (turn: Turn) => State): (turn: Turn) => State {
  const states = new WeakMap<Turn, State>();

  return (turn) => {
    const state = states.get(turn) ?? create(turn);
    states.set(turn, state);
    return state;
  };
}

/** Tells the user what routing or recovery did: in the trajectory and, for a warning, in the chat. */
export function notify(
  { session, number }: Turn,
  level: 'info' | 'warning',
  message: Phrase,
  waitMs?: number,
): void {
  session.log.append({ type: 'turn.notice', turn: number, level, message, waitMs });
}
