import { useCallback, useState } from 'react';
import { CommandError } from '../../core/mirror/client';
import type { Problem } from '../../core/view-models/types';
import { phrase } from '../../resources/translations';

export interface Action {
  isBusy: boolean;
  /** Why the last run failed. */
  problem: Problem | undefined;
  run: (work: () => Promise<unknown>) => void;
  clear: () => void;
}

/** Runs a command for a control that shows its own progress and its own failure. */
export function useAction(): Action {
  const [isBusy, setBusy] = useState(false);
  const [problem, setProblem] = useState<Problem>();

  const run = (work: () => Promise<unknown>): void => {
    setBusy(true);
    setProblem(undefined);
    work()
      .catch((error: unknown) => setProblem(problemOf(error)))
      .finally(() => setBusy(false));
  };
  const clear = useCallback(() => setProblem(undefined), []);
  return { isBusy, problem, run, clear };
}

export function problemOf(error: unknown): Problem {
  if (!(error instanceof CommandError)) {
    return { message: phrase('error.unexpected', { detail: String(error) }), remedy: 'retry' };
  }
  return (error.failure as Problem | undefined) ?? { message: phrase('error.disconnected'), remedy: 'retry' };
}
