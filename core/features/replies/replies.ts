import type { Feature } from '../../agent/feature';
import type { Services } from '../../agent/services';
import { isSubagent } from '../../agent/turn';
import type { replySurface } from './commands';

const IN_WINDOW =
  'Replies are shown in a window that draws TeX maths ($…$, $$…$$), mermaid and svg fences, and images of the folder (![](chart.png)). ' +
  'Link files as [name](path) or path:line, and a local server by its address: they open beside the chat.';

const AS_TEXT = 'Replies are shown as text: maths, diagrams and images are not drawn.';

/** Tells the model what the user's front end can show, and gives a window the pictures and files that a reply names. */
export function replies(
  services: Services,
): Feature & { surface(): Promise<ReturnType<typeof replySurface>> } {
  return {
    // A subagent writes for its parent.
    notes(turn): Record<string, string> {
      const sender = services.senders.get(turn.session.root.id);
      return isSubagent(turn)
        ? {}
        : { display: sender === 'desktop' || sender === 'browser' ? IN_WINDOW : AS_TEXT };
    },
    surface: async () => (await import('./commands')).replySurface(services),
  };
}
