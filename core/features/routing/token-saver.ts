import system from '../../../resources/prompts/sort-message.md?raw';
import { phrase } from '../../../resources/translations';
import { TIERS, type Tier } from '../../config/schema';
import { errorText } from '../../errors/user-error';
import type { RemoteModel } from '../../model/remote-model';
import { clip } from '../../workspace/bounded-text';
import { askAside } from './aside';
import { notify, type Turn } from '../../agent/turn';

const TIMEOUT_MS = 15_000;

/** The start of a message shows what kind of task it is. */
const MAX_CHARACTERS = 4000;

/** These say nothing about how hard the work is. */
const GO_ON =
  /^(please )?(go on|go ahead|continue|carry on|keep going|proceed|next|yes|ok(ay)?|请?继续吧?|接着(做|来)?|好的?|可以)( please)?[.!。！]*$/i;

/** Has a cheap model say how hard the user's message is. Whatever goes wrong, it is medium. */
export async function sortMessage(turn: Turn, models: () => Promise<RemoteModel[]>): Promise<Tier> {
  const { state, log } = turn.session;
  const text = turn.text?.trim();
  if (!text || (state.tier && GO_ON.test(text))) return state.tier ?? 'medium';

  let tier: Tier = 'medium';
  try {
    const aside = {
      label: phrase('route.sorting'),
      system,
      text: clip(text, MAX_CHARACTERS),
      timeoutMs: TIMEOUT_MS,
      isSaverCost: true,
    };
    tier = tierIn(await askAside(turn, await models(), aside));
  } catch (error) {
    turn.signal.throwIfAborted();
    notify(turn, 'info', phrase('route.sortFailed', { detail: clip(errorText(error), 200) }));
  }

  log.append({ type: 'turn.sorted', turn: turn.number, tier });
  return tier;
}

function tierIn(answer: string): Tier {
  const [tier, other] = TIERS.filter((candidate) => answer.toLowerCase().includes(candidate));
  if (!tier || other) throw new Error(`it answered ${JSON.stringify(clip(answer, 60))}`);
  return tier;
}
