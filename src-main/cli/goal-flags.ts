import { Option } from 'commander';
import type { GoalRequest } from '../../core/session/goal-parts';
import { usageError } from './exit-code';
import { duration, someText, wholeNumber } from './option-values';
import { say } from './terminal';

const MAX_ROUNDS = 1000;

export interface GoalFlags {
  until?: string;
  criteria?: string;
  maxRounds?: number;
  /** In milliseconds. */
  checkTimeout?: number;
}

export function untilOption(): Option {
  return new Option('--until <command>', say('goal.help.until'))
    .argParser(someText('--until'))
    .conflicts('criteria');
}

export function criteriaOption(): Option {
  return new Option('--criteria <text>', say('goal.help.criteria')).argParser(someText('--criteria'));
}

export function maxRoundsOption(): Option {
  return new Option('--max-rounds <n>', say('goal.help.maxRounds')).argParser(
    wholeNumber('--max-rounds', 1, MAX_ROUNDS),
  );
}

export function checkTimeoutOption(): Option {
  return new Option('--check-timeout <time>', say('goal.help.checkTimeout')).argParser(
    duration('--check-timeout'),
  );
}

/** A run's own limits of time and cost are also its goal's, so that a default never stops it sooner. */
export function goalOf(flags: GoalFlags & { timeout?: number; maxCost?: number }): GoalRequest | undefined {
  const { until: command, criteria, maxRounds, checkTimeout, timeout, maxCost } = flags;
  const minutes = (ms?: number): number | undefined => ms && ms / 60_000;

  if (command ?? criteria)
    return {
      command,
      criteria,
      maxRounds,
      maxCost,
      maxMinutes: minutes(timeout),
      checkMinutes: minutes(checkTimeout),
    };
  if (maxRounds ?? checkTimeout)
    throw usageError('goal.flagAlone', { name: maxRounds ? '--max-rounds' : '--check-timeout' });
  return undefined;
}
