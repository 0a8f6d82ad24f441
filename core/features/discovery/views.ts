import { z } from 'zod';
import type { Overview } from './desk';
import { choicesSchema } from './records';
import { command, type View } from '../../mirror/protocol';
import { liveView, onChange } from '../../session/live-view';
import type { Discovery } from './discovery';

const inProject = z.object({ folder: z.string().min(1) });
const ofReport = z.object({ id: z.string() });

const { isOn, mode, focus, runsPerDay, costPerDay } = choicesSchema.shape;

/** Without their defaults, so that what is left out stays as it is. */
const changes = z
  .object({
    isOn: isOn.unwrap(),
    mode: mode.unwrap(),
    focus: focus.unwrap(),
    runsPerDay: runsPerDay.unwrap(),
    costPerDay: costPerDay.unwrap(),
  })
  .partial();

/** Each project that has discovery, what it is waiting for, and the reports. */
async function discoveryView(discovery: Discovery): Promise<View<Overview>> {
  const desk = await discovery.open();
  return liveView(
    () => desk.overview(),
    (refresh) => onChange([discovery], refresh),
  );
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function discoverySurface(discovery: Discovery) {
  const commands = {
    'discovery.list': command(z.object({}), async () => (await discovery.open()).overview()),

    'discovery.add': command(inProject.extend(changes.shape), async ({ folder, ...chosen }) =>
      (await discovery.open()).set(folder, chosen, { isNew: true }),
    ),

    'discovery.set': command(inProject.extend(changes.shape), async ({ folder, ...chosen }) =>
      (await discovery.open()).set(folder, chosen),
    ),

    'discovery.remove': command(inProject, async ({ folder }) => (await discovery.open()).remove(folder)),

    'discovery.run': command(inProject, async ({ folder }) => ({
      id: await (await discovery.open()).runNow(folder),
    })),

    'discovery.stop': command(inProject, async ({ folder }) => (await discovery.open()).stop(folder)),

    'discovery.diff': command(ofReport.extend({ path: z.string() }), async ({ id, path }) => ({
      diff: await (await discovery.open()).review.diff(id, path),
    })),

    'discovery.apply': command(ofReport, async ({ id }) => ({
      conflicts: await (await discovery.open()).review.apply(id),
    })),

    'discovery.undo': command(ofReport, async ({ id }) => ({
      conflicts: await (await discovery.open()).review.undo(id),
    })),

    'discovery.discard': command(ofReport, async ({ id }) => (await discovery.open()).review.discard(id)),
  };
  return { views: { discovery: () => discoveryView(discovery) }, commands };
}
