import type { Phrase } from '../../../resources/translations';

export type NodeStatus = 'running' | 'asking' | 'done' | 'failed' | 'skipped' | 'stopped';

/** One time that a node ran. */
export interface NodeRound {
  /** The index of the round in each loop around it, outermost first. */
  rounds: number[];
  status: NodeStatus;
  /** By port, as text for a person: long values are cut short. */
  inputs: Record<string, string>;
  outputs: Record<string, string>;
  error?: Phrase;
  /** Set if it did not run, because an earlier turn's result still held. */
  isReused?: boolean;
  /** Its call in the run's session, if it made one. */
  call?: { step: number; call: string };
}

export interface NodeProgress {
  /** The most pressing of its rounds'. */
  status: NodeStatus;
  /** How many of its rounds have ended without being skipped, and for a loop how many it has. */
  done: number;
  /** How many of those were reused. */
  reused: number;
  total?: number;
  /** The latest few, and any that failed. */
  rounds: NodeRound[];
}

/** A run as its session's log tells it. A node that has not begun is not in it. */
export interface RunState {
  status: 'running' | 'asking' | 'done' | 'failed' | 'stopped';
  nodes: Record<string, NodeProgress>;
  /** As they were given. */
  inputs: Record<string, unknown>;
  /** By the names of the output nodes. */
  outputs: Record<string, string>;
  error?: Phrase;
}
