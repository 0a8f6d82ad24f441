import { callsOf } from '../model/protocol';
import type { Feature, Turn } from './feature';

/** Hands the model, between two steps, the messages that the user has sent to steer it. */
export const steering: Feature = {
  beforeStep(turn) {
    deliver(turn);
    return undefined;
  },

  // A message that came during the last reply would otherwise wait for a step that never comes.
  afterReply: (turn, { blocks }) =>
    callsOf(blocks).length === 0 && turn.session.state.queue.some(({ steers }) => steers)
      ? 'again'
      : undefined,
};

function deliver({ session, number }: Turn): void {
  for (const { id, text, images } of session.state.queue.filter(({ steers }) => steers))
    session.log.append({ type: 'turn.steered', turn: number, queued: id, text, images });
}
