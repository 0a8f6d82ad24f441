import { z } from 'zod';
import { goalReport } from '../features/goals';
import { command } from '../mirror/protocol';
import type { Session } from '../session/session';
import type { SessionSummary } from '../session/session-index';
import { emptySummary, foldSummary } from '../session/turn-summary';
import type { Services } from '../agent/services';
import { STATUS_AFTER, statusOf, type SessionStatus } from './session';

interface Entry extends Pick<SessionSummary, 'id' | 'title' | 'workspace'> {
  updatedAt: string;
  status: SessionStatus;
}

const ofSession = z.object({ session: z.string().optional().describe('Only those of this session') });

/** What a client that subscribes to no view may ask about sessions. */
// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function sessionQueries(services: Services) {
  const { sessions, turns, approvals, questions } = services;

  const entryOf = async ({ id, title, workspace, updatedAt, outcome }: SessionSummary): Promise<Entry> => {
    // The index has no outcome for a turn that is open, and none for a session with no turn.
    const open = outcome === null || turns.isRunning(id) ? await sessions.get(id).catch(() => null) : null;
    const status = open ? statusOf(services, open) : STATUS_AFTER[outcome ?? 'answered'];
    return { id, title, workspace, updatedAt: new Date(updatedAt).toISOString(), status };
  };
  const idsOf = async (id: string | undefined): Promise<string[]> =>
    id === undefined ? turns.sessionIds : [(await sessions.get(id)).id];

  return {
    'session.list': command(z.object({}), async () => Promise.all((await sessions.index.all()).map(entryOf))),

    'session.get': command(z.object({ id: z.string() }), async ({ id }) => {
      const session = await sessions.get(id);
      await session.log.catchUp();

      const { title, workspace, updatedAt, mode, model, turn, spend, todos, queue } = session.state;
      const entry = { id, title, workspace, updatedAt: new Date(updatedAt).toISOString() };
      const now = {
        status: statusOf(services, session),
        seq: session.log.progress.seq,
        ended: session.lastEnd,
      };
      const details = structuredClone({ mode, model, turn, spend, todos, queue });
      return {
        ...entry,
        ...now,
        ...details,
        answer: await answerOf(session),
        goal: await goalReport(session),
      };
    }),

    'approval.list': command(ofSession, async ({ session }) =>
      (await idsOf(session)).flatMap((id) => approvals.pending(id).map(({ request }) => request)),
    ),

    'question.list': command(ofSession, async ({ session }) =>
      (await idsOf(session)).flatMap((id) => questions.pending(id)),
    ),
  };
}

async function answerOf({ id, lastEnd, log, state }: Session): Promise<string | null> {
  if (lastEnd?.outcome !== 'answered') return null;
  if (lastEnd.output !== undefined) return lastEnd.output;

  // The last page may have begun in the middle of an answer that came in parts.
  let summary = emptySummary(id);
  await log.follow(
    (event) => (event.type === 'turn.started' ? (summary = emptySummary(id)) : foldSummary(summary, event)),
    state.pages.at(-2)?.offset,
    log.progress.offset,
  );
  return summary.lastWords;
}
