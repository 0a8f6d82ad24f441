import { z } from 'zod';
import { command } from '../../../mirror/protocol';
import type { ViewServices } from '../surface';
import { LiveRecord } from './live-record';
import { authorOf, revert, undoRevert } from './review-changes';

const count = z.int().min(0);
const inFile = z.object({ id: z.string(), turn: count, path: z.string() });
const hunkSchema = z.object({ oldStart: count, oldLines: count, newStart: count, newLines: count });

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function changeCommands(services: ViewServices) {
  const { sessions } = services;

  return {
    /** Gives what `changes.undoRevert` takes. */
    'changes.revert': command(
      inFile.extend({ basis: z.string(), hunk: hunkSchema.optional() }),
      async ({ id, turn, path, ...shown }) =>
        LiveRecord.borrow(await sessions.get(id), async (live) =>
          revert(services, live.session, await live.file(turn, path), shown),
        ),
    ),

    'changes.undoRevert': command(
      z.object({ id: z.string(), from: count, to: count }),
      async ({ id, from, to }) => undoRevert(services, await sessions.get(id), from, to),
    ),

    /** The call that wrote or removed a line, or why there is none to show. */
    'changes.author': command(
      inFile.extend({ side: z.enum(['old', 'new']), line: z.int().min(1) }),
      async ({ id, turn, path, side, line }) =>
        LiveRecord.borrow(await sessions.get(id), async (live) => {
          const change = await live.file(turn, path);
          const by = await authorOf(services, change, side, line);
          if (!by) return 'someoneElse' as const;

          const seq = change.changes.find((each) => each.by === by)?.seq ?? 0;
          if (live.session.state.rewound.some(([from, to]) => seq >= from && seq < to))
            return 'rewound' as const;
          return { step: by.step, call: by.call, agent: by.agent };
        }),
    ),
  };
}
