import { z } from 'zod';
import { planRestorations, restoreFiles } from '../agent/restore-files';
import { authorOf, revert } from '../agent/review-changes';
import { UserError } from '../errors/user-error';
import { command } from '../mirror/protocol';
import { netChanges } from '../session/change-record';
import { LiveRecord } from './live-record';
import type { Services } from './services';

const count = z.int().min(0);
const inFile = z.object({ id: z.string(), turn: count, path: z.string() });
const hunkSchema = z.object({ oldStart: count, oldLines: count, newStart: count, newLines: count });

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function changeCommands(services: Services) {
  const { sessions, turns, home } = services;

  return {
    /** Gives what `changes.undoRevert` takes. */
    'changes.revert': command(
      inFile.extend({ basis: z.string(), hunk: hunkSchema.optional() }),
      async ({ id, turn, path, ...shown }) =>
        LiveRecord.borrow(await sessions.get(id), async (live) => {
          const { session } = live;
          const change = await live.file(turn, path);
          const from = session.log.progress.seq + 1;

          await revert(services, session, change, shown);
          return { path, from, to: session.log.progress.seq + 1 };
        }),
    ),

    'changes.undoRevert': command(
      z.object({ id: z.string(), path: z.string(), from: count, to: count }),
      async ({ id, path, from, to }) =>
        LiveRecord.borrow(await sessions.get(id), (live) =>
          turns.whileIdle(live.session, async () => {
            const reverted = netChanges(await live.record(), from, to).filter((each) => each.path === path);
            const planned = await planRestorations(live.session, reverted);
            if (planned.some(({ state }) => state === 'lost'))
              throw new UserError('history.notKept', { path });
            if (planned.some(({ state }) => state !== 'clean'))
              throw new UserError('changes.editedAfterRevert', { path });

            const [failure] = (await restoreFiles(live.session, home, planned)).failed;
            if (failure) throw failure.error ?? new UserError('changes.editedAfterRevert', { path });
          }),
        ),
    ),

    /** The call that wrote or removed a line, or why there is none to show. */
    'changes.author': command(
      inFile.extend({ side: z.enum(['old', 'new']), line: z.int().min(1) }),
      async ({ id, turn, path, side, line }) =>
        LiveRecord.borrow(await sessions.get(id), async (live) => {
          const change = await live.file(turn, path);
          const by = await authorOf(live.session, change, side, line);
          if (!by) return 'someoneElse' as const;

          const seq = change.changes.find((each) => each.by === by)?.seq ?? 0;
          if (live.session.state.rewound.some(([from, to]) => seq >= from && seq < to))
            return 'rewound' as const;
          return { step: by.step, call: by.call, agent: by.agent };
        }),
    ),
  };
}
