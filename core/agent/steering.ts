import { UserError } from '../errors/user-error';
import { callsOf } from '../model/protocol';
import type { QueuedMessage } from '../session/events';
import type { Feature } from './feature';
import type { Turn } from './turn';

/** Hands the model, between two steps, the messages that the user has sent to steer it. */
export function steering({ features }: { features: Feature[] }): Feature {
  /** The messages that features have accepted. An edited message is a new object, and is checked again. */
  const passed = new WeakSet<QueuedMessage>();

  /** Gives the messages that may go. One that a feature refuses goes back to waiting, so that it is not lost. */
  const screen = async (turn: Turn): Promise<QueuedMessage[]> => {
    const { state, log } = turn.session;
    const next = state.queue.find((message) => message.steers && !passed.has(message));
    if (!next) return state.queue.filter(({ steers }) => steers);

    try {
      for (const feature of features) await feature.beforeMessage?.(turn, next.text);
      passed.add(next);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      if (state.queue.includes(next)) log.append({ type: 'queue.put', message: { ...next, steers: false } });
    }
    return screen(turn);
  };

  return {
    stage: 'steering',

    async beforeStep(turn) {
      for (const { id, text, images } of await screen(turn))
        turn.session.log.append({ type: 'turn.steered', turn: turn.number, queued: id, text, images });
      return undefined;
    },

    // A message that came during the last reply would otherwise wait for a step that never comes.
    afterReply: async (turn, { blocks }) =>
      callsOf(blocks).length === 0 && (await screen(turn)).length > 0 ? 'again' : undefined,
  };
}
