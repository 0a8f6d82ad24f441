import type { Phrase } from '../../resources/translations';

/** Something in another agent's set-up that Cairn does not do as it is written. It holds no value, and so no secret. */
export interface Unhonoured {
  /** As the file spells it: a key, an event, a field or a rule. */
  name: string;
  /** The file that has it. */
  path: string;
  /** What happens instead. */
  reason: Phrase;
  /** It was there to hold the agent back, so it is shown first. */
  isGuard?: boolean;
}
