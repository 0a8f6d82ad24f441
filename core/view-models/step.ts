import type { Phrase } from '../../resources/translations';
import type { Problem } from '../errors/user-error';
import type { View } from '../mirror/protocol';
import { callsOf, textOf } from '../model/protocol';
import type { LoggedEvent, Permit } from '../session/events';
import type { FileDiff } from '../workspace/file-diff';
import { milestoneOf, type Milestone } from './call-row';
import { pageView, splitKey } from '../session/live-view';
import { pageOfStep } from './log-pages';
import type { Services } from '../agent/services';

export interface CallDetail {
  input: string;
  output?: string;
  diff?: FileDiff;
  /** Why the user was asked, what they said, and the rules that they saved with it. */
  asked?: { reason: Phrase; isAllowed?: boolean; grants?: string[]; folderGrants?: string[] };
  permit?: Permit;
  milestones?: Milestone[];
}

/** The bulky parts of a step, which a window asks for only when they are opened. */
export interface StepDetail {
  /** What this step's request had that the one before did not. */
  input: string[];
  text: string;
  reasoning: string;
  problem?: Problem;
  calls: Record<string, CallDetail>;
}

/** The key is `SESSION/STEP`. */
export async function stepView({ sessions }: Services, key: string): Promise<View<StepDetail>> {
  const [id, step] = splitKey(key);
  const session = await sessions.get(id);

  const initial: StepDetail = { input: [], text: '', reasoning: '', calls: {} };
  let current = 0;

  return pageView(
    session,
    [pageOfStep(session, step - 1), pageOfStep(session, step)],
    initial,
    (detail, event) => {
      if (event.type === 'step.started') current = event.step;

      if (current === step - 1) detail.input.push(...inputOf(event));
      else if (current === step) foldOwnEvent(detail, event);
    },
  );
}

function inputOf(event: LoggedEvent): string[] {
  if (event.type === 'call.finished') return [event.output];
  if (event.type === 'context.compacted') return event.dropped ? [event.dropped.recap] : [];

  const isSaid =
    event.type === 'turn.started' ||
    event.type === 'turn.steered' ||
    event.type === 'context.note' ||
    event.type === 'context.nudge';
  return isSaid && event.text ? [event.text] : [];
}

function foldOwnEvent(detail: StepDetail, event: LoggedEvent): void {
  const call = 'call' in event ? detail.calls[event.call] : undefined;

  if (event.type === 'step.streamed') detail[event.kind] += event.text;
  if (event.type === 'step.failed') detail.problem = event.problem;
  if (event.type === 'call.opened' && call && event.arguments) call.input = indented(event.arguments);
  if (event.type === 'call.asked' && call) call.asked = { reason: event.reason };
  if (event.type === 'call.answered' && call?.asked)
    Object.assign(call.asked, {
      isAllowed: event.allowed,
      grants: event.grants,
      folderGrants: event.folderGrants,
    });
  if (event.type === 'call.started' && call) call.permit = event.permit;
  if (event.type === 'call.progressed' && event.progress.isMilestone && call) {
    call.milestones ??= [];
    call.milestones.push(milestoneOf(event));
  }
  if (event.type === 'call.finished' && call) Object.assign(call, { output: event.output, diff: event.diff });

  if (event.type === 'step.replied') {
    detail.text = textOf(event.blocks);
    detail.reasoning = textOf(event.blocks, 'reasoning');
    for (const { id, arguments: json } of callsOf(event.blocks)) detail.calls[id] = { input: indented(json) };
  }
}

function indented(json: string): string {
  try {
    return JSON.stringify(JSON.parse(json), null, 2);
  } catch {
    return json;
  }
}
