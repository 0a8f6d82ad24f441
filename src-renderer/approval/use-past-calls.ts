import { useEffect, useState } from 'react';
import type { ResultOf } from '../../core/mirror/protocol';
import type { CairnSurface, Problem } from '../../core/view-models/types';
import { engine } from '../app/connection';
import { problemOf } from '../app/use-action';

/** Each look reads the folder's logs, so it waits for a pause in the typing. */
const DEBOUNCE_MS = 300;

type Found = ResultOf<CairnSurface, 'rules.preview'>;

export type PastCalls =
  | { status: 'blank' | 'noFolder' }
  /** What was found before stays on screen, so that the field does not jump with every key. */
  | { status: 'loading'; stale?: Found }
  | { status: 'invalid' | 'failed'; problem: Problem }
  | ({ status: 'found' } & Found);

/** The past calls in a folder that exactly these rules would have let through. */
export function usePastCalls(folder: string | null, rules: string[]): PastCalls {
  const key = JSON.stringify({ folder, rules });
  const [loaded, setLoaded] = useState<{ key: string; past: PastCalls }>();

  useEffect(() => {
    const asked = JSON.parse(key) as { folder: string | null; rules: string[] };
    if (asked.rules.length === 0) return undefined;
    let isCurrent = true;

    const look = async (): Promise<PastCalls> => {
      try {
        const found = await engine.call('rules.preview', asked);
        return asked.folder === null ? { status: 'noFolder' } : { status: 'found', ...found };
      } catch (error) {
        const problem = problemOf(error);
        return { status: problem.message.key === 'error.badRule' ? 'invalid' : 'failed', problem };
      }
    };
    const timer = setTimeout(
      () => void look().then((past) => isCurrent && setLoaded({ key, past })),
      DEBOUNCE_MS,
    );

    return () => {
      isCurrent = false;
      clearTimeout(timer);
    };
  }, [key]);

  if (rules.length === 0) return { status: 'blank' };
  if (loaded?.key === key) return loaded.past;
  return { status: 'loading', stale: loaded?.past.status === 'found' ? loaded.past : undefined };
}
