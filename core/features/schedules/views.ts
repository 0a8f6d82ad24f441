import { z } from 'zod';
import { draftSchema, timingSchema, type ScheduleEntry } from './schedule';
import { problemOf, type Problem } from '../../errors/user-error';
import { command, type View } from '../../mirror/protocol';
import { liveView, onChange } from '../../session/live-view';
import type { Schedules } from './schedules';

const named = z.object({ id: z.string() });

export interface ScheduleList {
  schedules: ScheduleEntry[];
  /** Why the file cannot be read. The view stays open, and follows its repair. */
  problem: Problem | null;
}

async function schedulesView(schedules: Schedules): Promise<View<ScheduleList>> {
  const book = await schedules.open();
  await book.watch();

  const read = (): Promise<ScheduleList> =>
    book.list().then(
      (listed) => ({ schedules: listed, problem: null }),
      (error: unknown) => ({ schedules: [], problem: problemOf(error) }),
    );
  return liveView(read, (refresh) => onChange([book], refresh));
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function schedulesSurface(schedules: Schedules) {
  const commands = {
    'schedule.list': command(z.object({}), async () => (await schedules.open()).list()),
    'schedule.get': command(named, async ({ id }) => (await schedules.open()).get(id)),
    'schedule.preview': command(timingSchema, async (timing) => (await schedules.open()).preview(timing)),
    'schedule.create': command(draftSchema, async (draft) => (await schedules.open()).add(draft)),

    'schedule.update': command(
      named.extend({ ...draftSchema.shape, isPaused: z.boolean().optional() }),
      async ({ id, ...changes }) => (await schedules.open()).edit(id, changes),
    ),

    'schedule.delete': command(named, async ({ id }) => {
      await (await schedules.open()).remove(id);
    }),
    'schedule.restore': command(named, async ({ id }) => (await schedules.open()).restore(id)),

    /** Gives the id of the run's session. */
    'schedule.run': command(named, async ({ id }) => (await schedules.open()).runNow(id)),
  };
  return { views: { schedules: () => schedulesView(schedules) }, commands };
}
