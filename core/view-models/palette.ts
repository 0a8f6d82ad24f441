import { z } from 'zod';
import { command } from '../mirror/protocol';
import type { NativeWindow } from './native-window';
import type { Services } from '../agent/services';

const MAX_SESSIONS = 20;

const menuItemSchema = z.object({
  id: z.string(),
  menu: z.enum(['app', 'file', 'edit', 'view', 'help']),
  label: z.string(),
  /** As Electron writes an accelerator. */
  keys: z.string().optional(),
});

/** One of the page's actions, as a native menu lists it. */
export type MenuItem = z.infer<typeof menuItemSchema>;

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function paletteCommands({ sessions }: Services, native: NativeWindow | undefined) {
  return {
    /** The newest sessions whose titles have every word. */
    'palette.sessions': command(z.object({ text: z.string() }), async ({ text }) => {
      const words = text.toLowerCase().split(/\s+/);

      return (await sessions.list())
        .filter(({ state }) => words.every((word) => state.title.toLowerCase().includes(word)))
        .slice(0, MAX_SESSIONS)
        .map(({ id, state: { title, workspace } }) => ({ id, title, workspace }));
    }),

    'window.open': command(z.object({ id: z.string().min(1).max(200) }), ({ id }) => native?.openWindow(id)),

    'window.menu': command(z.object({ items: z.array(menuItemSchema) }), ({ items }) =>
      native?.setMenu(items),
    ),
  };
}
