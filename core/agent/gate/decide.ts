import { phrase } from '../../../resources/translations';
import type { Resolution } from '../../permissions/approval-broker';
import type { Drafts } from '../../tools/tool';
import type { Turn } from '../turn';
import { requestAbout } from './approval-request';
import { putQuestion, recordDecision } from './approve';
import { isOutdated, previewOf } from './confirm';
import { folderOffer } from './folder-offer';
import type { PendingCall } from './pending-call';
import { Denial, type GateServices, type JudgedCall } from './tool-call';

/** More edits than this are more than anyone checks at once. The rest get another question. */
const MAX_EDITS = 50;

interface Asking extends JudgedCall {
  pending: PendingCall;
}

/**
 * Judges a call, and asks the user if the verdict says so. It throws unless the call may run.
 * If the mode or the rules change while the question is open, the call is judged again from the start.
 */
export async function decide(
  turn: Turn,
  pending: PendingCall,
  later: PendingCall[],
  services: GateServices,
): Promise<JudgedCall> {
  while (!pending.answer) {
    const judged = await pending.judge();
    if (judged.judgement.verdict.decision !== 'ask') return byPolicy(turn, judged, services);

    const drafts: Drafts = new Map();
    const first = await previewed(pending, judged, drafts);
    const isEdit = judged.call.tool.isEdit && pending.kind !== 'read';
    const others = isEdit ? await laterEdits(turn, later, drafts) : [];
    await ask(turn, [first, ...others], services);
  }

  if (pending.answer instanceof Denial) throw pending.answer;
  return pending.answer;
}

async function byPolicy(
  turn: Turn,
  { call, judgement }: JudgedCall,
  services: GateServices,
): Promise<JudgedCall> {
  const { decision, reason } = judgement.verdict;
  const { ids } = call.context;
  const allowed = decision === 'allow';

  const by = reason === call.ruling?.reason ? 'hook' : 'policy';
  const outcome = { decision: allowed ? 'allow' : 'deny', by } as const;
  await recordDecision(turn, { tool: call.tool, ids }, judgement, outcome, services);
  if (!allowed) throw new Denial(reason);
  return { call, judgement };
}

async function previewed(pending: PendingCall, judged: JudgedCall, drafts: Drafts): Promise<Asking> {
  const { call, judgement } = judged;
  const preview = await previewOf(call, judgement.touches, judgement.policy, drafts);
  return { pending, call, judgement: { ...judgement, preview } };
}

/**
 * The step's other edits that would ask, each previewed on top of those before it. It looks no further than
 * the next call that could change something else, since hooks and the user must see what that has done.
 */
async function laterEdits(turn: Turn, later: PendingCall[], drafts: Drafts): Promise<Asking[]> {
  const edits: Asking[] = [];

  for (const pending of later) {
    const { kind } = pending;
    if (kind === 'other' || edits.length + 1 === MAX_EDITS) break;
    if (kind === 'read' || pending.answer) continue;

    try {
      const judged = await pending.judge();
      const { decision } = judged.judgement.verdict;
      if (decision === 'deny') continue;

      const edit = await previewed(pending, judged, drafts);
      if (decision === 'ask') edits.push(edit);
    } catch {
      // An edit that cannot work now is left out. In its turn it fails, or asks by itself.
      turn.signal.throwIfAborted();
    }
  }
  return edits;
}

/** One question for all of these calls. Each gets the answer, unless the policy has changed first. */
async function ask(turn: Turn, calls: [Asking, ...Asking[]], services: GateServices): Promise<void> {
  const [first] = calls;
  const request = await requestAbout(turn, calls);
  request.folderMode = await folderOffer(turn, calls, services);
  // A late answer to a question that was withdrawn must not count for this one.
  if (first.pending.timesAsked > 0) request.id += `/${first.pending.timesAsked}`;

  for (const { pending, judgement } of calls) pending.logAsked(judgement.verdict.reason);

  const outcome = await putQuestion(
    turn,
    {
      request,
      about: calls.map(({ call: { tool, context }, judgement }) => ({ tool, ids: context.ids, judgement })),
      isOutdated: (policy) => calls.some((each) => isOutdated(each, policy)),
    },
    turn.signal,
    services,
  );
  if (!outcome) {
    // The later edits must not read as waiting if they no longer are. A failure shows in their own turn.
    for (const { pending } of calls.slice(1)) await pending.judge().catch(() => {});
    return;
  }

  const { answer, ...saved } = outcome;
  const allowed = answer.decision === 'allow';
  const isPlan = first.judgement.effects?.plan !== undefined;

  for (const { pending, call, judgement } of calls) {
    pending.logAnswered(allowed, pending === first.pending ? saved : undefined);
    pending.answer = allowed ? { call, judgement } : denialOf(answer, isPlan);
  }
  if (allowed && isPlan) turn.session.log.append({ type: 'session.changed', mode: answer.mode ?? 'normal' });
}

function denialOf(answer: Exclude<Resolution, { decision: 'allow' }>, isPlan: boolean): Denial {
  if (answer.decision !== 'deny') {
    const reason = phrase(answer.decision === 'timeout' ? 'reason.byTimeout' : 'reason.byNobody');
    return new Denial(reason, isPlan ? 'Give the plan as your answer, and change nothing.' : undefined);
  }

  const message = answer.message?.trim();
  const said = message ? `They say: ${message}` : undefined;
  if (isPlan) return new Denial(phrase('reason.planSentBack'), said ?? 'Ask what they want changed.');
  return new Denial(phrase('reason.byUser'), said);
}
