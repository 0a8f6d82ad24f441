import type { Todo } from './event-parts';

/** What is known of a todo's check. `masked` ran in a line that ends well either way, and `missing` never ran. */
export type TodoCheck = 'passed' | 'failed' | 'masked' | 'missing';

export function checkOf({
  evidence,
  isCheckMissing,
}: Pick<Todo, 'evidence' | 'isCheckMissing'>): TodoCheck | undefined {
  if (!evidence) return isCheckMissing ? 'missing' : undefined;
  if (evidence.outcome !== 'ok' || evidence.pipeCode !== undefined) return 'failed';
  return evidence.isMasked ? 'masked' : 'passed';
}
