import type { Problem } from '../../errors/user-error';
import type { Spend } from '../../model/usage';
import type { TurnEnd } from '../../session/events';
import type { ChangedFile } from '../history';

/**
 * What a window sees of comparisons.
 *
 * Views: `comparison` (key `SESSION/TURN`) is a `Comparison`, and `compareStats` (no key) is a `CompareStats`.
 * The chat has an item `{ kind: 'comparison', id, turn }` after the message that started one, and the session's
 * frame has `comparisonTurn`, which is that turn while the comparison is open and otherwise 0.
 *
 * Commands: `session.start` and `session.message` start one when given `compare` (a `CompareRequest`).
 * `session.stop` stops every attempt, and `session.continue` goes on with those that did not finish.
 * `compare.keep`, `compare.discard` and `compare.diff` take the arguments in `requests.ts`.
 * While a comparison is open, a new message is refused with `compare.isOpen`.
 */
export interface Comparison {
  /**
   * `copying` and `running` are parts of the session's turn. `open` waits for a choice. After `kept`, the kept
   * attempt's steps and the turn's card follow in the session's own chat. `discarded` is "keep none".
   */
  status: 'copying' | 'running' | 'open' | 'kept' | 'discarded';
  /** Without a folder and without changed files, it is a plain chat, and keeping is "go on with this one". */
  hasFolder: boolean;
  /** The check's command, if there is one. */
  check: string | null;
  /** In files, while the status is `copying`. */
  progress: { done: number; total: number } | null;
  /** Whether `session.continue` has an unfinished attempt to go on with. */
  canContinue: boolean;
  /** While it is open: when its copies are cleared away if nobody chooses, in milliseconds. */
  expiresAt: number | null;
  attempts: Attempt[];
}

export interface Attempt {
  /** Its own session. The views of a chat, a trajectory, files and previews take this id. */
  session: string;
  /** Its chat starts with the conversation so far. Its own work is from this turn on, which starts on this page. */
  turn: number;
  page: number;
  provider: string;
  model: string;
  /** `waiting` has not begun, `asking` waits for the user, and `checking` runs the check. The rest are endings. */
  status: 'waiting' | 'running' | 'asking' | 'checking' | TurnEnd['outcome'];
  /** Why it ended without an answer. */
  problem: Problem | null;
  isKept: boolean;
  /** An attempt that was stopped or has failed can be kept as it is, if it got as far as starting. */
  canKeep: boolean;
  steps: number;
  /** The time of its turns that have ended. While it runs, add the time since `runningSince`. */
  durationMs: number;
  runningSince: number | null;
  /** With its subagents. While `unpriced` is above 0, `cost` is only a floor. */
  spend: Spend;
  /** `null` without a check, and until the attempt has answered and the check has run. */
  check: AttemptCheck | null;
  /** `null` until it has ended. */
  changes: AttemptChanges | null;
}

export interface AttemptCheck {
  isPassed: boolean;
  /** Missing if it ran out of time or could not start. */
  exitCode?: number;
  /** The end of what it printed. */
  output: string;
}

export interface AttemptChanges {
  /** The first 200. Each `path` is in the user's folder, and `compare.diff` takes it until the copies are cleared. */
  files: ChangedFile[];
  total: number;
  /** In lines, over the listed files. */
  added: number;
  removed: number;
  /** The names of the tests, and of the check's own scripts, that it edited or deleted. */
  changedTests: string[];
  /** What Keep does not bring over: commits made in the copy, and the names of installed or built folders and of secrets. */
  notBrought: { commits: number; names: string[] };
}

/** What `compare.keep` gives. After a conflict nothing has changed, and the comparison is still open. */
export type KeepResult =
  | {
      outcome: 'kept';
      fileCount: number;
      /** The names of the files that the user had changed too, and that now have both changes. */
      merged: string[];
      notBrought: AttemptChanges['notBrought'];
    }
  | { outcome: 'conflict'; files: string[] };

export interface ModelStats {
  provider: string;
  model: string;
  attempts: number;
  /** How many attempts were checked, and how many of those passed. */
  checked: number;
  passes: number;
  picks: number;
  /** The attempts that answered, and passed the check if there was one. */
  finished: number;
  /** What all its attempts cost, divided by `finished`. `null` if none finished, or a price is unknown. */
  costPerFinished: number | null;
}

export interface CompareStats {
  comparisons: number;
  /** The most attempts first. */
  models: ModelStats[];
}
