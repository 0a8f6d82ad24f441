import { z } from 'zod';
import type { Services } from '../../agent/services';
import { settingsAt } from '../../agent/workspace-settings';
import { command, type View } from '../../mirror/protocol';
import { goalRequestSchema } from '../../session/goal-parts';
import { liveView } from '../../session/live-view';
import { checkedGoal, DEFAULTS } from './goal-request';
import { goalReport, type GoalReport } from './report';
import { clearGoal, setGoal } from './set-goal';
import { suggestedCheck } from './suggested-check';

const inSession = z.object({ id: z.string() });

/** What a form needs in order to ask for a check. */
export interface CheckOffer {
  suggestion: string | null;
  hasSandbox: boolean;
  defaults: typeof DEFAULTS;
}

/** The key is the folder's path, or empty for no folder. */
function checkOfferView({ sandbox, loadConfig }: Services, folder: string): Promise<View<CheckOffer>> {
  const read = async (): Promise<CheckOffer> => {
    // A config that is broken has a card of its own.
    const loaded = await loadConfig(folder || null).catch(() => undefined);
    return {
      suggestion: (folder && (await suggestedCheck(folder))) || null,
      hasSandbox: (await sandbox.status()).isAvailable,
      defaults: { ...DEFAULTS, maxCost: loaded?.config.maxCost ?? DEFAULTS.maxCost },
    };
  };
  return liveView(read, () => () => {});
}

/** A session's latest goal. The key is the session's id, or empty before its first message. */
async function goalView({ sessions }: Services, id: string): Promise<View<{ goal: GoalReport | null }>> {
  if (!id) return { state: { goal: null }, close() {} };

  const session = await sessions.get(id);
  let isWaiting = false;
  return liveView(
    async () => {
      const goal = await goalReport(session);
      isWaiting = goal?.status === 'active' && !goal.isBegun;
      return { goal };
    },
    (refresh) =>
      session.log.subscribe(({ type }) => {
        if (
          type === 'step.started'
            ? isWaiting
            : /^(goal\.|session\.(changed|rewound)|rewind\.undone)/.test(type)
        )
          refresh();
      }),
  );
}

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function goalsSurface(services: Services) {
  const { sessions } = services;

  return {
    views: {
      goal: (id: string) => goalView(services, id),
      checkOffer: (folder: string) => checkOfferView(services, folder),
    },
    commands: {
      'goal.set': command(inSession.extend(goalRequestSchema.shape), async ({ id, ...goal }) =>
        setGoal(services, await sessions.get(id), goal),
      ),
      /** For a session that has not started, so that a form can refuse a goal at once. */
      'goal.validate': command(goalRequestSchema, async (goal) =>
        checkedGoal(goal, (await settingsAt(services, null)).keys),
      ),
      'goal.clear': command(inSession, async ({ id }) => {
        await clearGoal(await sessions.get(id));
      }),
    },
  };
}
