import type { Phrase, StringKey } from '../../resources/translations';
import type { Tier } from '../config/schema';
import type { Problem } from '../errors/user-error';
import { NO_SPEND, type Spend } from '../model/usage';
import type {
  ContextUse,
  EventOf,
  OtherAgent,
  QueuedMessage,
  Rating,
  SessionSettings,
  Todo,
  TurnEnd,
} from './events';
import type { ComparisonRecord } from './comparisons';
import type { Undoable } from './rewinds';

/** Everything about a session that does not grow with what was said. */
export interface SessionState extends SessionSettings {
  /** The language of the tour, in a session that plays it. */
  tour: 'en' | 'zh' | null;
  /** For a subagent, the id of the session that started it. */
  parent: string | null;
  /** In an attempt: the copy that it works in, and whether it has passed the check with the tests unchanged. */
  copy?: string;
  hasPassed?: boolean;
  comparisons: ComparisonRecord[];
  /** In a fork: the session whose history has the changes to files that were made up to an event. */
  filesWith?: { session: string; through: number };
  /** The latest imported turn: where it is in the log, and whether it is the session's latest too. */
  imported?: { from: OtherAgent; seq: number; isLatest: boolean };
  /** The latest turn that ran a workflow, and how it ended. */
  workflow:
    | (Pick<EventOf<'workflow.started'>, 'name' | 'wanted' | 'owner' | 'turn'> & {
        outcome: TurnEnd['outcome'] | null;
        /** Set while the workflow is in the trash. */
        trashId?: string;
      })
    | null;
  /** Once it has had a goal: the offset of the first event about one, and the `seq` of the latest. */
  goalEvents: { offset: number; seq: number } | null;
  /** Until this is set, the title is only the start of the first message. */
  titledBy: 'user' | 'model' | null;
  /** The running summary, and the away summary, as of the latest review. */
  review: Pick<EventOf<'session.reviewed'>, 'through' | 'summary' | 'away'> | null;
  updatedAt: number;
  /** The number of the latest turn, and of the latest step. Steps count across turns. */
  turn: number;
  step: number;
  /** `null` while a turn is open, and before the first. */
  ended: TurnEnd | null;
  /** During a command's turn, how the one before ended. Work that was paused is still paused afterwards. */
  endedBeforeCommand: TurnEnd | null;
  /** Calls that have no result yet. */
  openCalls: { call: string; step: number; isStarted: boolean }[];
  todos: Todo[];
  /** The `seq` of the latest change to a file. A check from before it is stale. */
  filesChangedAt: number;
  queue: QueuedMessage[];
  /** How full the model's context is, and whether the user has been warned of that. Once is enough. */
  context: ContextUse | null;
  isContextWarned: boolean;
  /** Set while a summary is being written. */
  isCompacting: boolean;
  /** Allow rules that the user granted for this session. */
  grants: string[];
  /** By real path, a hash of each file as the model last read or wrote it. */
  seenFiles: Record<string, string>;
  ratings: Record<number, Rating>;
  spend: Spend;
  spendByModel: (Spend & { provider: string; model: string })[];
  /** What the token saver has saved against the default model, less its own cost. `null` if it never could tell. */
  saved: number | null;
  /** The cost at the last pause for the spending limit. Going on from a pause allows as much again. */
  costAtPause: number;
  /** How the token saver sorted the latest message. */
  tier: Tier | null;
  /** The model of the latest step, and why that step failed if it did. */
  lastStep: { provider: string; model: string; problem?: Problem } | null;
  /** Set while a turn waits to try again. */
  wait: { message: Phrase; until: number } | null;
  /** Where each page of the chat starts in the log, so that a view reads only what it shows. */
  pages: { offset: number; seq: number; step: number }[];
  /** Those that start in a rewound turn, for a return to its answer. */
  rewoundPages: SessionState['pages'];
  /** The stretches of the log, by `seq`, whose turns have left the conversation. */
  rewound: [from: number, to: number][];
  /** The rewinds since the latest turn began. */
  undoable: Undoable[];
}

/** The longest title that can be set. */
export const MAX_TITLE = 200;

export const SPENDING_PAUSE: StringKey = 'turn.costLimit';

export function initialState(): SessionState {
  return {
    title: '',
    workspace: null,
    folders: [],
    mode: 'normal',
    model: null,
    effort: null,
    tour: null,
    parent: null,
    comparisons: [],
    workflow: null,
    goalEvents: null,
    titledBy: null,
    review: null,
    updatedAt: 0,
    turn: 0,
    step: 0,
    ended: null,
    endedBeforeCommand: null,
    openCalls: [],
    todos: [],
    filesChangedAt: 0,
    queue: [],
    context: null,
    isContextWarned: false,
    isCompacting: false,
    grants: [],
    seenFiles: {},
    ratings: {},
    spend: NO_SPEND,
    spendByModel: [],
    saved: null,
    costAtPause: 0,
    tier: null,
    lastStep: null,
    wait: null,
    pages: [{ offset: 0, seq: 0, step: 0 }],
    rewoundPages: [],
    rewound: [],
    undoable: [],
  };
}

export function hasOpenTurn(state: SessionState): boolean {
  return state.turn > 0 && state.ended === null;
}
