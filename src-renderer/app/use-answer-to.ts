import { useEffect, useEffectEvent, useState } from 'react';
import type { Problem } from '../../core/view-models/types';
import { problemOf } from './use-action';

interface Answer<State> {
  state?: State;
  failure?: Problem;
  /** Set while what is shown answers an earlier key. */
  isStale: boolean;
}

/** Asks again whenever `key` changes and has then rested for `delayMs`. A late answer to an old key is dropped. */
export function useAnswerTo<State>(key: string, ask: () => Promise<State>, delayMs = 0): Answer<State> {
  const [answer, setAnswer] = useState<{ key: string; state?: State; failure?: Problem }>();
  const askNow = useEffectEvent(ask);

  useEffect(() => {
    let isCurrent = true;
    const timer = setTimeout(() => {
      askNow().then(
        (state) => isCurrent && setAnswer({ key, state }),
        (error: unknown) => isCurrent && setAnswer({ key, failure: problemOf(error) }),
      );
    }, delayMs);

    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [key, delayMs]);

  return { state: answer?.state, failure: answer?.failure, isStale: answer?.key !== key };
}
