import { useEffect, useState } from 'react';
import type { Answer, ApprovalRequest } from '../../core/view-models/types';
import { focusComposer } from '../app/actions';
import { engine } from '../app/connection';
import { useAction, type Action } from '../app/use-action';

/** A click that was on its way when the card appeared, such as the second of a double click, must not answer it. */
const ARMING_MS = 500;

interface Answering extends Pick<Action, 'problem' | 'clear'> {
  /** Whatever answers stays disabled until this is set. */
  isArmed: boolean;
  answer: (given: Answer) => void;
}

export function useIsArmed(): boolean {
  const [isArmed, setArmed] = useState(false);

  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);

  return isArmed;
}

export function useAnswer({ id }: ApprovalRequest): Answering {
  const isArmed = useIsArmed();
  const { run, problem, clear } = useAction();

  const answer = (given: Answer): void =>
    run(async () => {
      const rules = given.decision === 'allow' ? given.remember?.rules : undefined;
      if (rules) await engine.call('rules.check', { rules });

      await engine.call('approval.answer', { id, answer: given });
      focusComposer();
    });
  return { isArmed, problem, clear, answer };
}
