import { withFileNames } from '../../resources/translations/attached-text';
import { phrase, type Phrase } from '../../resources/translations';
import type { Effort } from '../config/schema';
import type { View } from '../mirror/protocol';
import { callsOf } from '../model/protocol';
import type { Usage } from '../model/usage';
import { isForWindows } from '../session/comparisons';
import type { Fold } from '../session/events';
import { clip } from '../workspace/bounded-text';
import {
  closeCallRow,
  milestoneOf,
  newCallRow,
  updateCallRow,
  type CallRow,
  type CallStatus,
  type Milestone,
} from './call-row';
import { pageView, splitKey } from '../session/live-view';
import type { Services } from '../agent/services';

export interface TimedCall extends CallRow {
  /** When the user was asked, and how long they took. */
  askedAt?: number;
  waitMs?: number;
  /** Its latest milestones. The step's own view has them all. */
  milestones?: Milestone[];
}

export interface StepRow {
  step: number;
  provider: string;
  model: string;
  effort?: Effort;
  status: Extract<CallStatus, 'running' | 'ok' | 'error' | 'stopped'>;
  startedAt: number;
  durationMs?: number;
  /** The part of the duration that went by before the first token. */
  firstTokenMs?: number;
  usage?: Usage;
  /** In US dollars, where the price is known. */
  cost?: number;
  calls: TimedCall[];
}

/** Something that happened between two steps: routing, recovery, a compaction or a word from the user. */
export interface NoteRow {
  id: number;
  /** How many of the turn's steps on this page came before it. */
  position: number;
  message: Phrase;
  isWarning?: boolean;
  waitMs?: number;
  /** For a request outside the conversation. */
  aside?: { model: string; cost?: number };
}

/** A turn, or the part of it that lies on this page. */
export interface TurnRow {
  turn: number;
  /** The start of the user's message, if the turn has one and began on this page. */
  text: string;
  steps: StepRow[];
  notes: NoteRow[];
}

export interface TrajectoryPage {
  turns: TurnRow[];
}

const TEXT_LENGTH = 120;
const MILESTONES_LISTED = 8;

/** One page of a trajectory. The key is `SESSION/PAGE`. */
export async function trajectoryView({ sessions }: Services, key: string): Promise<View<TrajectoryPage>> {
  const [id, page] = splitKey(key);
  return pageView<TrajectoryPage>(await sessions.get(id), [page, page], { turns: [] }, foldTrajectory);
}

export const foldTrajectory: Fold<TrajectoryPage> = ({ turns }, event) => {
  if (!('turn' in event) || event.type === 'terminal.ran' || event.type === 'user.acted') return;
  // A goal can be set before any turn.
  if (event.type === 'goal.set') return;

  // A side request can come back after later turns have begun, and on a page that lacks its turn.
  const rowOfTurn = (): TurnRow | undefined => turns.findLast((row) => row.turn === event.turn);
  if (!rowOfTurn()) {
    const position = turns.findLastIndex((row) => row.turn < event.turn) + 1;
    turns.splice(position, 0, { turn: event.turn, text: '', steps: [], notes: [] });
  }

  const turn = rowOfTurn();
  const step = turn?.steps.at(-1);
  if (!turn) return;

  const endStep = (status: StepRow['status']): void => {
    if (step?.status === 'running') Object.assign(step, { status, durationMs: event.time - step.startedAt });
  };

  const note = (row: Omit<NoteRow, 'id' | 'position'>): void =>
    void turn.notes.push({ id: event.seq, position: turn.steps.length, ...row });

  switch (event.type) {
    case 'turn.started':
      turn.text = clip(withFileNames(event.text ?? ''), TEXT_LENGTH);
      return;
    case 'step.started':
      turn.steps.push({
        step: event.step,
        provider: event.provider,
        model: event.model,
        effort: event.effort,
        status: 'running',
        startedAt: event.time,
        calls: [],
      });
      return;
    case 'step.streamed':
      // This stands until the step's end has the measured time, and for good if it is stopped.
      if (step) step.firstTokenMs ??= event.time - step.startedAt;
      return;
    case 'step.replied':
      endStep('ok');
      if (step)
        Object.assign(step, {
          firstTokenMs: event.firstTokenMs,
          usage: event.usage,
          cost: event.cost,
          calls: callsOf(event.blocks).map((call) => newCallRow(call, event.step)),
        });
      return;
    case 'turn.notice':
      if (!isForWindows(event)) return;
      return note({ message: event.message, isWarning: event.level === 'warning', waitMs: event.waitMs });
    case 'aside.replied':
      return note({ message: event.label, aside: { model: event.model, cost: event.cost } });
    case 'context.compacted':
      return note({ message: phrase(`compacted.${event.method}`) });
    case 'turn.steered':
      return note({ message: phrase('queue.steered', { text: clip(event.text, TEXT_LENGTH) }) });
    case 'step.failed':
      if (step) step.firstTokenMs = event.firstTokenMs;
      return endStep('error');
    case 'agent.started':
    case 'call.queued':
    case 'call.opened':
    case 'call.asked':
    case 'call.answered':
    case 'call.started':
    case 'call.progressed':
    case 'call.finished': {
      const row = step?.calls.find((call) => call.id === event.call);
      if (!row) return;

      if (row.status === 'waiting' && event.type === 'call.answered')
        row.waitMs = event.time - (row.askedAt ?? event.time);
      if (event.type === 'call.asked') row.askedAt ??= event.time;
      if (event.type === 'call.progressed' && event.progress.isMilestone)
        row.milestones = [...(row.milestones ?? []), milestoneOf(event)].slice(-MILESTONES_LISTED);
      updateCallRow(row, event);
      return;
    }
    case 'turn.ended':
      for (const row of turn.steps.flatMap(({ calls }) => calls)) closeCallRow(row);

      // A crash is noticed only at the next start, so its time says nothing about the step.
      if (event.outcome === 'interrupted' && step?.status === 'running') step.status = 'stopped';
      return endStep('stopped');
    default:
  }
};
