import { callsOf, NO_USAGE, type Usage } from '../model/protocol';
import { clip } from '../workspace/bounded-text';
import type { Fold, Rating, SessionSettings, Todo, TurnEnd } from './events';

/** Everything about a session that does not grow with what was said. */
export interface SessionState extends SessionSettings {
  /** The language of the tour, in a session that plays it. */
  tour: 'en' | 'zh' | null;
  updatedAt: number;
  /** The number of the latest turn, and of the latest step. Steps count across turns. */
  turn: number;
  step: number;
  /** `null` while a turn is open, and before the first. */
  ended: TurnEnd | null;
  /** Calls that have no result yet. */
  openCalls: { call: string; step: number; isStarted: boolean }[];
  todos: Todo[];
  /** Allow rules that the user granted for this session. */
  grants: string[];
  ratings: Record<number, Rating>;
  usage: Usage;
  /** Where each page of the chat starts in the log, so that a view reads only what it shows. */
  pages: { offset: number; step: number }[];
}

/** A page ends with the turn that passes the first count of steps, or at the second within a turn. */
const PAGE_STEPS = 30;
const MAX_PAGE_STEPS = 60;

const TITLE_LENGTH = 60;

export function initialState(): SessionState {
  return {
    title: '',
    workspace: null,
    mode: 'normal',
    model: null,
    tour: null,
    updatedAt: 0,
    turn: 0,
    step: 0,
    ended: null,
    openCalls: [],
    todos: [],
    grants: [],
    ratings: {},
    usage: NO_USAGE,
    pages: [{ offset: 0, step: 0 }],
  };
}

export function hasOpenTurn(state: SessionState): boolean {
  return state.turn > 0 && state.ended === null;
}

export const foldState: Fold<SessionState> = (state, event) => {
  const startPageAfter = (steps: number): void => {
    const stepsOnPage = state.step - (state.pages.at(-1)?.step ?? 0);
    if (stepsOnPage >= steps) state.pages.push({ offset: event.offset, step: state.step });
  };

  // Any event of a turn proves that the turn began, even if its first line was damaged.
  if ('turn' in event) state.turn = Math.max(state.turn, event.turn);

  switch (event.type) {
    case 'session.changed': {
      const { title = state.title, workspace = state.workspace, mode = state.mode } = event;
      const { model = state.model, tour = state.tour } = event;
      if (workspace !== state.workspace) state.grants = [];
      Object.assign(state, { title, workspace, mode, model, tour });
      state.updatedAt ||= event.time;
      break;
    }
    case 'turn.started':
      startPageAfter(PAGE_STEPS);
      state.title ||= clip((event.text ?? '').trim().replace(/\s+/g, ' '), TITLE_LENGTH);
      state.ended = null;
      state.updatedAt = event.time;
      break;
    case 'turn.ended':
      state.ended = { outcome: event.outcome, problem: event.problem };
      state.openCalls = [];
      if (event.outcome !== 'interrupted') state.updatedAt = event.time;
      break;
    case 'step.started':
      startPageAfter(MAX_PAGE_STEPS);
      state.ended = null;
      break;
    case 'step.replied':
      state.openCalls = callsOf(event.blocks).map(({ id }) => ({
        call: id,
        step: event.step,
        isStarted: false,
      }));
      state.usage = addUsage(state.usage, event.usage);
      break;
    case 'call.answered':
      if (event.grant) state.grants.push(event.grant);
      break;
    case 'call.started':
      for (const open of state.openCalls) open.isStarted ||= open.call === event.call;
      break;
    case 'call.finished':
      state.openCalls = state.openCalls.filter((open) => open.call !== event.call);
      break;
    case 'todos.set':
      state.todos = event.todos;
      break;
    case 'reply.rated':
      state.ratings[event.step] = event.rating;
      break;
    default:
  }

  if ('step' in event) state.step = Math.max(state.step, event.step);
};

function addUsage(a: Usage, b: Usage): Usage {
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
  };
}
