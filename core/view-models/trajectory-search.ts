import { callsOf, textOf } from '../model/protocol';
import type { LoggedEvent } from '../session/events';
import type { Session } from '../session/session';
import type { SessionStore } from '../session/session-store';
import { pageOfStep, readPages } from './log-pages';
import { foldTrajectory, type StepRow, type TimedCall, type TrajectoryPage } from './trajectory';

export const FILTERS = ['all', 'steps', 'calls', 'failed', 'asked', 'edits'] as const;
export type TrajectoryFilter = (typeof FILTERS)[number];

/** A step or a call that a search has found, in the session or in one of its subagents. */
export interface TrajectoryMatch {
  sessionId: string;
  page: number;
  step: StepRow;
  call?: TimedCall;
  /** The words around the first hit. */
  excerpt?: string;
}

const PASSES: Record<TrajectoryFilter, (step: StepRow, call?: TimedCall) => boolean> = {
  all: () => true,
  steps: (_, call) => !call,
  calls: (_, call) => Boolean(call),
  failed: (step, call) =>
    ['error', 'denied', 'timed-out', 'pipe-failed', 'unknown'].includes((call ?? step).status),
  asked: (_, call) => call?.askedAt !== undefined,
  edits: (_, call) => Boolean(call?.change),
};

const EXCERPT = { before: 16, after: 80 };

/** Oldest first, with a subagent's matches after the call that started it. Letter case is ignored. */
export async function searchTrajectory(
  sessions: SessionStore,
  session: Session,
  query: { text: string; filter: TrajectoryFilter },
): Promise<TrajectoryMatch[]> {
  const wanted = new RegExp(query.text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'), 'i');
  const whole: TrajectoryPage = { turns: [] };
  const excerpts = new Map<string, string>();
  let prompt = '';

  const look = (key: string, text: string): void => {
    const at = query.text && !excerpts.has(key) ? text.search(wanted) : -1;
    if (at === -1) return;

    const from = Math.max(0, at - EXCERPT.before);
    const around = text.slice(from, at + EXCERPT.after).toWellFormed();
    excerpts.set(key, (from > 0 ? '…' : '') + around.replace(/\s+/g, ' '));
  };

  await readPages(session, [0, Infinity], (event) => {
    foldTrajectory(whole, event);
    for (const [key, text] of textsOf(event)) look(key, text);

    // What the user said is found under the step that first read it.
    if (event.type === 'turn.started' || event.type === 'turn.steered') prompt += `${event.text ?? ''}\n`;
    if (event.type !== 'step.started') return;
    look(keyOf(event.step), prompt);
    prompt = '';
  });

  const matches: TrajectoryMatch[] = [];
  for (const step of whole.turns.flatMap((turn) => turn.steps)) {
    for (const call of [undefined, ...step.calls]) {
      const excerpt = excerpts.get(keyOf(step.step, call?.id));
      if (PASSES[query.filter](step, call) && (!query.text || excerpt !== undefined)) {
        const page = pageOfStep(session, step.step);
        matches.push({ sessionId: session.id, page, step: { ...step, calls: [] }, call, excerpt });
      }

      // A fork has its source's calls, and that source may have been deleted with its subagents.
      const child = call?.agent && (await sessions.get(call.agent.session).catch(() => undefined));
      if (child) matches.push(...(await searchTrajectory(sessions, child, query)));
    }
  }
  return matches;
}

function keyOf(step: number, call = ''): string {
  return `${step}/${call}`;
}

function textsOf(event: LoggedEvent): [key: string, text: string][] {
  switch (event.type) {
    case 'step.started':
      return [[keyOf(event.step), event.model]];
    case 'step.streamed':
      return [[keyOf(event.step), event.text]];
    case 'step.replied':
      return [
        [keyOf(event.step), `${textOf(event.blocks)}\n${textOf(event.blocks, 'reasoning')}`],
        ...callsOf(event.blocks).map((call): [string, string] => [
          keyOf(event.step, call.id),
          `${call.name} ${call.arguments}`,
        ]),
      ];
    case 'call.opened':
      return [[keyOf(event.step, event.call), event.card.subject]];
    case 'call.finished':
      return [[keyOf(event.step, event.call), event.output]];
    default:
      return [];
  }
}
