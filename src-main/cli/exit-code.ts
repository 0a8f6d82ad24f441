import { problemOf, UserError, type Problem } from '../../core/errors/user-error';
import type { StringKey, Values } from '../../resources/translations';

/** Scripts rely on these numbers. */
export const EXIT = { ok: 0, failed: 1, usage: 2, limit: 3, interrupted: 130 } as const;
export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** Ends a command that has nothing more to say, as after its help or a cancelled question. */
export class EarlyExit extends Error {
  constructor(readonly exitCode: ExitCode) {
    super(`Exit with ${exitCode}`);
  }
}

/** Mistakes in the command line that only the engine can notice. */
const USAGE_PROBLEMS: string[] = [
  'error.sessionMissing',
  'error.messageEmpty',
  'error.messageTooLong',
  'error.badInput',
  'error.fileTooLarge',
  'slash.unknown',
  'slash.needsSession',
  'slash.badArgument',
  'slash.noSession',
  'goal.oneCheck',
  'goal.tooLong',
  'goal.background',
  'goal.holdsKey',
  'goal.prose',
  'workflow.unknown',
  'workflow.missing',
  'image.notAnImage',
  'image.tooLarge',
  'image.tooMany',
] satisfies StringKey[];

/** The command cannot work as it was typed. */
export function usageError(key: StringKey, values?: Values): UserError {
  return new UserError(key, values, 'settings');
}

/** What an error means when it comes before any work has begun. */
export function refusalOf(error: unknown): { problem: Problem; exitCode: ExitCode } {
  const problem = problemOf(error);
  const isUsage = problem.remedy !== 'retry' || USAGE_PROBLEMS.includes(problem.message.key);
  return { problem, exitCode: isUsage ? EXIT.usage : EXIT.failed };
}
