import { z } from 'zod';
import { UserError } from '../errors/user-error';
import { command, type View } from '../mirror/protocol';
import { callsOf } from '../model/protocol';
import { clip } from '../workspace/bounded-text';
import { splitKey } from '../session/live-view';
import { pageOfStep, readPages } from './log-pages';
import type { Services } from '../agent/services';
import { rebuildRequest, showRequest } from './step-request';
import { FILTERS, searchTrajectory } from './trajectory-search';

const MAX_MATCHES = 200;
const MAX_QUERY = 500;
const MAX_PROMPT = 20_000;

const inStep = z.object({ id: z.string(), step: z.int().min(1) });

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function trajectoryCommands({ sessions }: Services) {
  return {
    /** The newest matches, and how many there are in all. */
    'trajectory.search': command(
      z.object({ id: z.string(), text: z.string().trim().max(MAX_QUERY), filter: z.enum(FILTERS) }),
      async ({ id, ...query }) => {
        const matches = await searchTrajectory(sessions, await sessions.get(id), query);
        return { matches: matches.slice(-MAX_MATCHES), total: matches.length };
      },
    ),

    /** The page that lists a call. */
    'trajectory.locate': command(inStep.extend({ call: z.string() }), async ({ id, step, call }) => {
      const session = await sessions.get(id);
      const page = pageOfStep(session, step);
      const calls: string[] = [];

      await readPages(session, [page, page], (event) => {
        if (event.type === 'step.replied' && event.step === step)
          calls.push(...callsOf(event.blocks).map((each) => each.id));
      });
      if (!calls.includes(call)) throw new UserError('trajectory.stepGone', { number: step });
      return page;
    }),

    /** The body as it was sent, images and all. */
    'step.request': command(inStep, async ({ id, step }) =>
      JSON.stringify((await rebuildRequest(await sessions.get(id), step)).body),
    ),
  };
}

/** The key is `SESSION/STEP`. */
export async function requestView(
  { sessions }: Services,
  key: string,
): Promise<View<ReturnType<typeof showRequest>>> {
  const [id, step] = splitKey(key);
  return { state: showRequest(await rebuildRequest(await sessions.get(id), step)), close() {} };
}

/** The message that a step was working on, with what the user added on the way. The key is `SESSION/STEP`. */
export async function promptView({ sessions }: Services, key: string): Promise<View<{ text: string }>> {
  const [id, step] = splitKey(key);
  const session = await sessions.get(id);
  const said: { text: string; isFirst: boolean }[] = [];

  // A long turn, or one that continues another, began on an earlier page.
  for (let page = pageOfStep(session, step); page >= 0 && !said.some(({ isFirst }) => isFirst); page--) {
    const onPage: typeof said = [];
    let isPast = false;

    await readPages(session, [page, page], (event) => {
      isPast ||= event.type === 'step.started' && event.step >= step;
      if (isPast) return;

      if (event.type === 'turn.steered') onPage.push({ text: event.text, isFirst: false });
      if (event.type === 'turn.started' && event.text !== undefined && !event.isCommand)
        onPage.push({ text: event.text, isFirst: true });
    });
    said.unshift(...onPage);
  }

  const own = said.slice(
    Math.max(
      0,
      said.findLastIndex(({ isFirst }) => isFirst),
    ),
  );
  return { state: { text: clip(own.map(({ text }) => text).join('\n\n'), MAX_PROMPT) }, close() {} };
}
