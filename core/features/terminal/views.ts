import { z } from 'zod';
import { UserError } from '../../errors/user-error';
import { command, type View } from '../../mirror/protocol';
import { liveView, onChange } from '../../session/live-view';
import type { UserTerminals } from './index';
import type { Shell } from './shell';
import type { TerminalServices } from './terminals';

/** Often enough to look live, however fast a command prints. */
const OUTPUT_INTERVAL_MS = 100;

const MAX_PASTE = 1_000_000;
const MAX_CELLS = 500;

export interface TerminalState {
  /** A new shell has a new `id`. `program` is what runs in it, where that is known. */
  shell: {
    id: string;
    name: string;
    folder: string;
    program?: string;
    isBusy: boolean;
    hasEnded: boolean;
  } | null;
  /** The `!command` that has not ended yet. */
  run: { command: string; output: string } | null;
}

const inSession = z.object({ id: z.string() });
const cells = z
  .int()
  .min(2)
  .transform((count) => Math.min(count, MAX_CELLS));
const size = z.object({ cols: cells, rows: cells });

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function terminalSurface({ sessions }: TerminalServices, terminals: UserTerminals) {
  const shellOf = (id: string): Shell => {
    const shell = terminals.loaded?.find(id)?.shell;
    if (!shell) throw new UserError('terminal.ended');
    return shell;
  };

  return {
    views: { terminal: (id: string) => terminalView(terminals, id) },
    commands: {
      'terminal.open': command(
        inSession.extend({ size: size.optional(), isNew: z.boolean().optional() }),
        async ({ id, size: wanted, isNew }) => {
          await (await terminals.load()).ensure(await sessions.get(id), isNew ? 'any' : undefined, wanted);
        },
      ),

      /** Only the composer sends this, for what was typed there. No message is ever read as a command. */
      'terminal.run': command(inSession.extend({ command: z.string().trim().min(1) }), async (args) =>
        terminals.run(await sessions.get(args.id), args.command),
      ),

      // It awaits nothing, so keys arrive in their order.
      'terminal.type': command(inSession.extend({ input: z.string() }), ({ id, input }) => {
        if (input.length > MAX_PASTE) throw new UserError('terminal.tooLong', { limit: MAX_PASTE });
        shellOf(id).type(input);
      }),

      'terminal.resize': command(inSession.extend({ size, isDark: z.boolean() }), (args) => {
        const shell = shellOf(args.id);
        shell.screen.isDark = args.isDark;
        shell.resize(args.size);
      }),

      /** A window asks again once it has drawn the answer, so a slow one holds up neither the program nor the engine. */
      'terminal.read': command(inSession.extend({ from: z.int().optional() }), ({ id, from }) =>
        shellOf(id).screen.read(from),
      ),
    },
  };
}

/** The key is the session's id. Looking starts no shell. */
function terminalView(terminals: UserTerminals, id: string): Promise<View<TerminalState>> {
  const read = (): TerminalState => {
    const { shell, run } = terminals.loaded?.find(id) ?? {};
    if (!shell) return { shell: null, run: null };

    const { name, launch, program, isBusy, hasEnded } = shell;
    return {
      shell: { id: shell.id, name, folder: launch.cwd, program, isBusy, hasEnded },
      run: run ? { command: run.command, output: run.output } : null,
    };
  };

  return liveView(read, (refresh) => {
    let timer: NodeJS.Timeout | undefined;
    const onPrinted = (printer: string): void => {
      if (printer !== id) return;
      timer ??= setTimeout(() => {
        timer = undefined;
        refresh();
      }, OUTPUT_INTERVAL_MS);
    };

    terminals.events.on('printed', onPrinted);
    const stop = onChange([terminals.events], (changed) => changed === id && refresh());
    return () => {
      clearTimeout(timer);
      terminals.events.off('printed', onPrinted);
      stop();
    };
  });
}
