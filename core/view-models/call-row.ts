import { phrase, type Phrase } from '../../resources/translations';
import type { Call, Image } from '../model/protocol';
import type { CallOutcome, Card, EventOf, LoggedEvent, Progress } from '../session/events';
import { clip } from '../workspace/bounded-text';

export type CallStatus = CallOutcome | 'queued' | 'waiting' | 'running' | 'timed-out' | 'pipe-failed';

/** One call as the chat and the trajectory list it. Its input and output are in the step's own view. */
export interface CallRow {
  id: string;
  step: number;
  card: Card;
  status: CallStatus;
  /** Why it was denied. */
  reason?: Phrase;
  change?: { added: number; removed: number };
  images?: Image[];
  /** The subagent that does the call's work. */
  agent?: { session: string; kind: string };
  /** The latest that it has said of itself, while it runs. */
  progress?: Progress;
  /** Set for Cairn's own call after an answer, such as a goal's check. */
  isAside?: boolean;
  startedAt?: number;
  durationMs?: number;
}

export interface Milestone extends Pick<Progress, 'message' | 'phrase'> {
  id: number;
  time: number;
}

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
      const { reason, durationMs, diff, images } = event;
      Object.assign(row, { status: statusOf(event), reason, durationMs });
      if (images?.length) row.images = images;
      if (diff) row.change = { added: diff.added, removed: diff.removed };
      return;
    }
    default:
  }
}

/** A pipe ends as its last command does, so the outcome alone would hide an earlier one's failure. */
function statusOf({ outcome, reason, pipeCode }: EventOf<'call.finished'>): CallStatus {
  if (reason?.key === phrase('reason.byTimeout').key) return 'timed-out';
  return outcome === 'ok' && pipeCode !== undefined ? 'pipe-failed' : outcome;
}

export function milestoneOf({ seq, time, progress }: EventOf<'call.progressed'>): Milestone {
  return { id: seq, time, message: progress.message, phrase: progress.phrase };
}

/** Every call has a result by the end of its turn. One that shows none lost it to a damaged line. */
export function closeCallRow(row: CallRow): void {
  if (row.status === 'queued' || row.status === 'waiting' || row.status === 'running') row.status = 'unknown';
}
