import { host } from '../app/connection';
import { preferences } from '../app/use-view';

/** In the order that they are offered. One that has an action's id is spent when that action runs. */
const TIPS = ['palette', 'request', 'worktree', 'trajectory-search', 'shortcuts', 'larger-text'] as const;

/** The preferences come back a moment after they are set, and a tip may be spent or chosen before that. */
const justSpent = new Set<string>();

export function nextTip(): (typeof TIPS)[number] | undefined {
  return TIPS.find((id) => !justSpent.has(id) && !preferences()?.spentTips.includes(id));
}

/** Call this when a feature is used, so that its tip is never shown. */
export function spendTip(id: string): void {
  const spent = preferences()?.spentTips;
  if (!spent || spent.includes(id) || !TIPS.some((tip) => tip === id)) return;

  justSpent.add(id);
  // A tip that shows once more is not worth an error.
  host.call('preferences.set', { spentTips: [...new Set([...spent, ...justSpent])] }).catch(() => {});
}
