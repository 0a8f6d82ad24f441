import { z } from 'zod';
import { command, type View } from '../../mirror/protocol';
import { liveView, onChange } from '../../session/live-view';
import type { SideExchange, SideThreads } from './threads';

const inSession = z.object({ id: z.string() });

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function sideSurface(threads: SideThreads) {
  const views = {
    sideQuestions: (id: string): Promise<View<{ exchanges: SideExchange[] }>> =>
      liveView(
        () => ({ exchanges: threads.of(id) }),
        (refresh) => onChange([threads], (changed) => changed === id && refresh()),
      ),
  };

  const commands = {
    'side.ask': command(
      inSession.extend({ text: z.string().trim().min(1), replaces: z.string().optional() }),
      ({ id, text, replaces }) => threads.ask(id, text, replaces),
    ),
    'side.answer': command(inSession.extend({ question: z.string() }), ({ id, question }) =>
      threads.answerTo(id, question),
    ),
    'side.stop': command(inSession, ({ id }) => threads.stop(id)),
    'side.dismiss': command(inSession, ({ id }) => threads.dismiss(id)),
  };
  return { views, commands };
}
