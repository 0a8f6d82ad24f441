import { withFileNames } from '../../resources/translations/attached-text';
import type { StringKey } from '../../resources/translations';
import { believedScale, estimateBlocks } from '../model/estimate';
import { callsOf } from '../model/protocol';
import { addSpend, NO_SPEND, promptTokens } from '../model/usage';
import { clip, oneLine } from '../workspace/bounded-text';
import { foldComparisons } from './comparisons';
import type { ContextUse, EventOf, Fold } from './events';
import { foldRewind, foldUndo } from './rewinds';
import { SPENDING_PAUSE, type SessionState } from './session-state';

/** A page of the chat ends with a turn once it has the first number of steps, and in mid-turn at the second. */
const PAGE_STEPS = 30;
const MAX_PAGE_STEPS = 60;

const TITLE_LENGTH = 60;

const CONTEXT_WARNING: StringKey = 'notice.contextFull';
const COMPACTING: StringKey = 'compacted.running';

export const foldState: Fold<SessionState> = (state, event) => {
  const startPageAfter = (steps: number): void => {
    const stepsOnPage = state.step - (state.pages.at(-1)?.step ?? 0);
    if (stepsOnPage >= steps) state.pages.push({ offset: event.offset, seq: event.seq, step: state.step });
  };

  // Any event of a turn proves that the turn began, even if its first line was damaged. Only those of side
  // requests can come after a rewind has taken their turn away.
  const mayBeLate = event.type === 'aside.replied' || event.type === 'turn.notice';
  if ('turn' in event && !mayBeLate) state.turn = Math.max(state.turn, event.turn);

  if (['context.compacted', 'step.started', 'turn.ended'].includes(event.type)) state.isCompacting = false;
  if ('queued' in event) state.queue = state.queue.filter(({ id }) => id !== event.queued);
  if (event.type.startsWith('goal.'))
    state.goalEvents = { offset: state.goalEvents?.offset ?? event.offset, seq: event.seq };
  foldComparisons(state, event);

  switch (event.type) {
    case 'queue.put': {
      const position = state.queue.findIndex(({ id }) => id === event.message.id);
      state.queue =
        position === -1 ? [...state.queue, event.message] : state.queue.with(position, event.message);
      break;
    }
    case 'queue.removed':
      state.queue = state.queue.filter(({ id }) => id !== event.id);
      break;
    case 'session.rewound':
      foldRewind(state, event);
      break;
    case 'rewind.undone':
      foldUndo(state);
      break;
    case 'files.changed':
      if (event.changes.length > 0 || event.leftOut) state.filesChangedAt = event.seq;
      // If files were rewound with the conversation, they again match what the model had seen.
      // An encoding after the `@` still holds.
      for (const { path, after } of event.by || event.isNews ? [] : event.changes)
        if (after?.hash && state.seenFiles[path])
          state.seenFiles[path] = state.seenFiles[path].replace(/^[^@]*/, after.hash);
      break;
    case 'files.moved':
    case 'user.edited':
      state.filesChangedAt = event.seq;
      break;
    case 'context.compacted':
      state.context = event.after;
      break;
    case 'session.changed': {
      const { title = state.title, workspace = state.workspace, mode = state.mode } = event;
      const { model = state.model, effort = state.effort, tour = state.tour } = event;
      if (workspace !== state.workspace) state.grants = [];
      Object.assign(state, { title, workspace, mode, model, effort, tour });
      state.folders = event.folders ?? state.folders;
      state.parent ??= event.parent ?? null;
      if (event.copy) state.copy = event.copy;
      if (event.filesWith) state.filesWith = event.filesWith;
      if (event.title) state.titledBy = 'user';
      state.updatedAt ||= event.time;
      break;
    }
    case 'session.imported':
      // The other agent's model and window say nothing of ours.
      Object.assign(state, { lastStep: null, context: null });
      break;
    case 'session.reviewed': {
      const { through, title, summary = state.review?.summary, away } = event;
      if (title && !state.titledBy) Object.assign(state, { title, titledBy: 'model' });
      if (through.seq >= (state.review?.through.seq ?? 0)) state.review = { through, summary, away };
      break;
    }
    case 'turn.started':
      startPageAfter(PAGE_STEPS);
      state.undoable = [];
      if (event.importedFrom) state.imported = { from: event.importedFrom, seq: event.seq, isLatest: true };
      else if (state.imported) state.imported.isLatest = false;
      state.title ||= clip(
        (withFileNames(event.text ?? '') || event.images?.[0]?.name || '').trim().replace(/\s+/g, ' '),
        TITLE_LENGTH,
      );
      state.endedBeforeCommand = event.isCommand ? state.ended : null;
      state.ended = null;
      state.updatedAt = event.time;
      break;
    case 'terminal.ran':
      state.title ||= clip(`!${oneLine(event.command)}`, TITLE_LENGTH);
      state.updatedAt = event.time;
      break;
    case 'workflow.started': {
      const { name, wanted, owner, turn } = event;
      state.workflow = { name, wanted, owner, turn, outcome: null };
      break;
    }
    case 'workflow.moved': {
      const { name, wanted, trashId } = event;
      state.workflow &&= { ...state.workflow, name, wanted: wanted ?? state.workflow.wanted, trashId };
      break;
    }
    case 'turn.ended':
      if (state.workflow?.turn === event.turn) state.workflow.outcome ??= event.outcome;
      state.ended = (event.outcome === 'answered' && state.endedBeforeCommand) || {
        outcome: event.outcome,
        problem: event.problem,
      };
      state.openCalls = [];
      state.wait = null;
      state.queue = state.queue.map((message) => ({ ...message, steers: false }));
      if (event.problem?.message.key === SPENDING_PAUSE) state.costAtPause = state.spend.cost;
      if (event.outcome !== 'interrupted') state.updatedAt = event.time;
      break;
    case 'step.started':
      if (event.isAside) break;
      startPageAfter(MAX_PAGE_STEPS);
      Object.assign(state, {
        ended: null,
        wait: null,
        lastStep: { provider: event.provider, model: event.model },
        context: event.context ?? state.context,
      });
      break;
    case 'step.failed':
      state.lastStep &&= { ...state.lastStep, problem: event.problem };
      break;
    case 'turn.notice':
      state.isCompacting ||= event.message.key === COMPACTING;
      state.isContextWarned ||= event.message.key === CONTEXT_WARNING;
      if (event.waitMs !== undefined)
        state.wait = { message: event.message, until: event.time + event.waitMs };
      break;
    case 'turn.sorted':
      state.tier = event.tier;
      break;
    case 'aside.replied':
    case 'agent.spent':
      bill(state, event, event);
      break;
    case 'step.replied':
      state.openCalls = callsOf(event.blocks).map(({ id }) => ({
        call: id,
        step: event.step,
        isStarted: false,
      }));
      if (event.isScripted) break;
      state.context &&= recounted(state.context, event);
      if (!event.isCopied) bill(state, state.lastStep ?? { provider: '', model: '' }, event);
      break;
    case 'call.answered':
      state.grants.push(...(event.grants ?? []));
      break;
    case 'grants.set':
      state.grants = [...event.grants];
      break;
    case 'call.started':
      for (const open of state.openCalls) open.isStarted ||= open.call === event.call;
      break;
    case 'call.finished':
      state.openCalls = state.openCalls.filter((open) => open.call !== event.call);
      Object.assign(state.seenFiles, event.seen);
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

/** Our estimate of a request, corrected by the provider's count, with the reply added. */
function recounted({ window, ...parts }: ContextUse, { usage, blocks }: EventOf<'step.replied'>): ContextUse {
  const scale = believedScale(
    promptTokens(usage),
    parts.system + parts.tools + parts.messages + parts.results,
  );
  const scaled = (tokens: number): number => Math.round(tokens * scale);

  return {
    window,
    system: scaled(parts.system),
    tools: scaled(parts.tools),
    messages: scaled(parts.messages) + estimateBlocks(blocks.filter(({ type }) => type !== 'reasoning')),
    results: scaled(parts.results),
  };
}

function bill(
  state: SessionState,
  { provider, model }: { provider: string; model: string },
  event: EventOf<'step.replied' | 'aside.replied' | 'agent.spent'>,
): void {
  const known = state.spendByModel.find((entry) => entry.provider === provider && entry.model === model);
  const entry = { provider, model, ...addSpend(known ?? NO_SPEND, event) };

  state.spend = addSpend(state.spend, event);
  state.spendByModel = known
    ? state.spendByModel.map((other) => (other === known ? entry : other))
    : [...state.spendByModel, entry];
  if (event.saved !== undefined) state.saved = (state.saved ?? 0) + event.saved;
}
