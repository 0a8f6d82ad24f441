import { phrase } from '../../resources/translations';
import type { ModelIdentity, Reply } from '../model/protocol';
import type { NewEvent } from './events';

/** The bill for an attempt that broke off. It counts as a side request, since it is no part of the conversation. */
export function lostAttempt(
  turn: number,
  { provider, model }: ModelIdentity,
  bill: Pick<Reply, 'usage' | 'cost'>,
): NewEvent {
  const label = phrase(bill.usage.isEstimate ? 'aside.lostEstimate' : 'aside.lost');
  return { type: 'aside.replied', turn, label, provider, model, ...bill };
}
