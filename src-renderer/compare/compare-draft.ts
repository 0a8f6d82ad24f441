import type { CompareRequest, ModelChoice } from '../../core/view-models/types';
import { focusComposer } from '../app/actions';
import { getDraft, putDraft } from '../drafts/draft-store';
import { sessionKey } from '../drafts/message-drafts';

/** The models of the latest comparison, which the next one starts with. */
const LAST_MODELS = ['compare', 'models'];

export interface CompareDraft {
  /** Empty until the user has chosen. */
  models: ModelChoice[];
  check: string;
}

/** How a session's next message is to be compared, if it is. `usual` is the model that would answer it alone. */
export function compareDraftOf(id: string | null, usual: ModelChoice | null): CompareDraft | undefined {
  const stored = getDraft(sessionKey(id, 'compare')) as Partial<CompareDraft> | undefined;
  if (!stored) return undefined;

  const models = modelsIn(stored.models);
  return {
    models: models.length === 0 && usual ? [usual, usual] : models,
    check: typeof stored.check === 'string' ? stored.check : '',
  };
}

export function setCompareDraft(id: string | null, draft: CompareDraft | undefined): void {
  putDraft(sessionKey(id, 'compare'), draft && { ...draft, models: modelsIn(draft.models) });
}

export function beginComparing(id: string | null): void {
  if (!compareDraftOf(id, null)) setCompareDraft(id, { models: modelsIn(getDraft(LAST_MODELS)), check: '' });
  focusComposer();
}

/** A comparison multiplies the cost, so it holds for one message. */
export function finishComparing(id: string | null, { models }: CompareRequest): void {
  putDraft(LAST_MODELS, modelsIn(models));
  setCompareDraft(id, undefined);
}

/** A check that is left from a folder must not run where there is none. */
export function requestOf({ models, check }: CompareDraft, folder: string | null): CompareRequest {
  return { models, check: (folder && check.trim()) || undefined };
}

/** Plain copies, since an observable cannot be sent to the engine. */
function modelsIn(stored: unknown): ModelChoice[] {
  const all: Partial<ModelChoice>[] = Array.isArray(stored) ? stored : [];
  return all.flatMap((each) =>
    typeof each?.model === 'string' ? [{ provider: each.provider, model: each.model }] : [],
  );
}
