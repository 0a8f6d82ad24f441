import type { Phrase } from '../../resources/translations';
import type { Config } from '../config/schema';
import type { Conversation } from '../session/conversation';
import type { TurnEnd } from '../session/events';
import type { GoalRequest } from '../session/goal-parts';
import type { Session } from '../session/session';
import type { OutputSchema } from '../tools/output-schema';
import type { ToolRegistry } from '../tools/registry';
import type { Tool, ToolContext } from '../tools/tool';
import type { WorkspaceSettings } from './workspace-settings';

/** Runs a turn without the model, by issuing its own tool calls. Like the loop, it throws when it is stopped. */
export type Script = (turn: Turn) => Promise<TurnEnd>;

/** What the caller of a turn may ask for, beyond its message. */
export interface TurnOptions {
  /** The answer must be JSON that fits this, and comes back as the `output` of the turn's end. */
  outputSchema?: OutputSchema;
  /** Set for a scheduled or background turn, whose approvals and questions expire. Subagents inherit it. */
  isUnattended?: boolean;
  script?: Script;
  /** Becomes the session's goal as the turn begins. Its check runs unasked, so it must come from the user. */
  goal?: GoalRequest;
  /** Set where a script passes on a message that the user wrote, so that commands and hooks apply to it. */
  isUsersMessage?: boolean;
  /** Set for a subagent or an attempt: the turn that started it, its type, and its own config and tools. */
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
  /** The same for rules that restrict, such as a skill's. */
  limits: { ask: string[]; deny: string[] };
  /** Set while a plugin's inline commands run: the files in which they keep their state. */
  stateFiles?: string[];
  /** Stop. It reaches the stream, approvals, tools and their children. */
  signal: AbortSignal;
}

/** What a model request needs when it is not a step, such as the one for a title. Every turn is one. */
export type SessionContext = Pick<Turn, 'session' | 'number' | 'config' | 'keys' | 'signal'>;

/** A subagent's parent turns, nearest first, each with the call that delegated. */
export function ancestorsOf({ delegation }: Turn): NonNullable<Turn['delegation']>[] {
  return delegation ? [delegation, ...ancestorsOf(delegation.parent)] : [];
}

/** Whether it works for another agent. An attempt has a parent too, but speaks to the user. */
export function isSubagent({ delegation, session }: Pick<Turn, 'delegation' | 'session'>): boolean {
  return delegation !== undefined && !session.state.copy;
}

/** The session whose files and servers a turn works with: the root, or the attempt that it is part of. */
export function ownerOf({ delegation, session }: Pick<Turn, 'delegation' | 'session'>): Session {
  return delegation && !session.state.copy ? ownerOf(delegation.parent) : session.owner;
}

/** Keeps a feature's own state for each turn. It is freed with the turn. */
export function perTurn<State, Key extends SessionContext = Turn>(
  create: (turn: Key) => State,
): (turn: Key) => State {
  const states = new WeakMap<Key, State>();

  return (turn) => {
    const state = states.get(turn) ?? create(turn);
    states.set(turn, state);
    return state;
  };
}

/** Tells the user what routing or recovery did: in the trajectory and, for a warning, in the chat. */
export function notify(
  { session, number }: SessionContext,
  level: 'info' | 'warning',
  message: Phrase,
  waitMs?: number,
): void {
  session.log.append({ type: 'turn.notice', turn: number, level, message, waitMs });
}
