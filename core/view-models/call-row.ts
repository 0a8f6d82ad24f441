import { phrase, type Phrase } from '../../resources/translations';
import type { Call, Image } from '../model/protocol';
import type { CallOutcome, Card, EventOf, LoggedEvent, Progress } from '../session/events';
import { clip } from '../workspace/bounded-text';
import type { FileDiff } from '../workspace/file-diff';

export type CallStatus = CallOutcome | 'queued' | 'waiting' | 'running' | 'timed-out';

/** One call as the chat and the trajectory list it. Its input and output are in the step's own view. */
export interface CallRow {
  id: string;
  step: number;
  card: Card;
  status: CallStatus;
  /** Why it was denied. */
  reason?: Phrase;
  /** `diff` is there when it is short enough to show unasked. */
  change?: { added: number; removed: number; diff?: FileDiff };
  images?: Image[];
  /** The subagent that does the call's work. */
  agent?: { session: string; kind: string };
  /** The latest that it has said of itself, while it runs. */
  progress?: Progress;
  startedAt?: number;
  durationMs?: number;
}

export interface Milestone extends Pick<Progress, 'message' | 'phrase'> {
  id: number;
  time: number;
}

const INLINE_DIFF_LINES = 24;
const INLINE_DIFF_CHARACTERS = 4000;

/** Until its arguments have been checked, a call has only its name. */
export function newCallRow({ id, name }: Call, step: number): CallRow {
  const label = phrase('tool.named', { name: clip(name, 64) });
  return { id, step, card: { tool: name, label, subject: '', view: 'text' }, status: 'queued' };
}

export function updateCallRow(row: CallRow, event: LoggedEvent): void {
  switch (event.type) {
    case 'call.queued':
    case 'call.opened':
      row.card = event.card;
      return;
    case 'call.asked':
      row.status = 'waiting';
      return;
    case 'call.answered':
      row.status = 'queued';
      return;
    case 'call.started':
      row.status = 'running';
      row.startedAt = event.time;
      return;
    case 'call.progressed':
      row.progress = event.progress;
      return;
    case 'agent.started':
      row.agent = { session: event.session, kind: event.kind };
      return;
    case 'call.finished': {
      const { outcome, reason, durationMs, diff, images } = event;
      const status = reason?.key === phrase('reason.byTimeout').key ? 'timed-out' : outcome;
      Object.assign(row, { status, reason, durationMs });
      if (images?.length) row.images = images;
      if (diff)
        row.change = { added: diff.added, removed: diff.removed, diff: isShort(diff) ? diff : undefined };
      return;
    }
    default:
  }
}

export function milestoneOf({ seq, time, progress }: EventOf<'call.progressed'>): Milestone {
  return { id: seq, time, message: progress.message, phrase: progress.phrase };
}

/** Every call has a result by the end of its turn. One that shows none lost it to a damaged line. */
export function closeCallRow(row: CallRow): void {
  if (row.status === 'queued' || row.status === 'waiting' || row.status === 'running') row.status = 'unknown';
}

function isShort({ hunks }: FileDiff): boolean {
  const lines = hunks.flatMap((hunk) => hunk.lines);
  return lines.length <= INLINE_DIFF_LINES && lines.join('').length <= INLINE_DIFF_CHARACTERS;
}
