import { useEffect, useState } from 'react';
import type { Problem, ProviderEntry } from '../../core/view-models/types';
import { engine } from './connection';
import { problemOf } from './use-action';

interface ModelList {
  state?: string[];
  failure?: Problem;
}

/** The models that a provider lists. It is asked only while there is one to ask. */
export function useModels(provider: ProviderEntry | undefined): ModelList {
  const { name, baseUrl, protocol } = provider ?? {};
  const [lists, setLists] = useState<Record<string, ModelList>>({});

  useEffect(() => {
    if (!name || !baseUrl) return;

    const keep = (list: ModelList): void => setLists((others) => ({ ...others, [name]: list }));
    engine.call('provider.test', { name, baseUrl, protocol }).then(
      (state) => keep({ state }),
      (error: unknown) => keep({ failure: problemOf(error) }),
    );
  }, [name, baseUrl, protocol]);

  return lists[name ?? ''] ?? {};
}
