import pLimit from 'p-limit';
import { phrase, translate, type Phrase } from '../../../resources/translations';
import { resultLimit } from '../token-budget';
import { problemOf } from '../../errors/user-error';
import type { Call } from '../../model/protocol';
import { keyHider } from '../../model/providers';
import type { CallOutcome, Card } from '../../session/events';
import { validate, type ToolRegistry } from '../../tools/registry';
import { ToolError, type Tool, type ToolContext, type ToolResult } from '../../tools/tool';
import { clip } from '../../workspace/bounded-text';
import { childEnvironment } from '../../workspace/child-environment';
import { attempt } from './call-attempts';
import { confineBy, networkOf, searchChecks } from './call-limits';
import { progressLog } from './call-progress';
import { reviewCall, type ReviewedCall } from './call-review';
import { currentPolicy, Denial, type GateServices } from './decision';
import type { Feature, Turn } from '../feature';
import { judgeCall, passGate, type Candidate, type Clearance, type Hearing } from './gate';
import { NO_HOSTS, type HostGate } from './host-gate';

const MAX_SUBJECT = 300;

export interface Pipeline extends GateServices {
  features: Feature[];
  tools: ToolRegistry;
  hosts: HostGate;
  fetch: typeof fetch;
  reader?: Reader;
}

type CallIds = ToolContext['ids'];

export interface Finished extends ToolResult {
  outcome: CallOutcome;
  reason?: Phrase;
  durationMs?: number;
}

/** A program that takes the results in place of a model. The log still gets them as a model would. */
export interface Reader {
  /** Stands in for the `outputLimit` of each call. */
  bytes: number;
  /** Called as soon as a call has ended, whichever others are still running. Keys are not hidden yet. */
  take(call: string, result: Finished): void;
}

/** A call after the gate: cleared to run, or finished without running. */
type Admission = { ids: CallIds; outputLimit: number; tool?: Tool } & (
  | { call: Candidate; clearance: Clearance }
  | { refusal: Finished }
);

/**
 * Runs a reply's calls and logs their results in the model's order. A group is judged only when the
 * one before has finished, and so against the files as they then are.
 */
export async function runCalls(turn: Turn, calls: Call[], pipeline: Pipeline): Promise<void> {
  const pool = pLimit(turn.config.maxParallelCalls);
  const outputLimit = resultLimit(turn.window, calls.length);

  await pipeline.tools.loadFor(calls, turn.signal);

  for (const group of groupCalls(calls, pipeline.tools)) {
    const admissions: Admission[] = [];
    for (const call of group) admissions.push(await admit(turn, call, outputLimit, pipeline));

    const running = admissions.map((admission) => ({
      admission,
      result: pool(async () => {
        const finished = await execute(turn, admission, pipeline.features);
        pipeline.reader?.take(admission.ids.call, finished);
        return finished;
      }),
    }));
    const settled = Promise.allSettled(running.map(({ result }) => result));
    try {
      for (const { admission, result } of running) await record(turn, admission, await result, pipeline);
    } finally {
      await settled;
    }
  }
}

/** Neighbours that are safe in parallel share a group. Any other call stands alone. */
function groupCalls(calls: Call[], tools: ToolRegistry): Call[][] {
  const groups: Call[][] = [];
  let shared: Call[] | undefined;

  for (const call of calls) {
    if (!tools.isParallel(call.name, call.arguments)) {
      groups.push([call]);
      shared = undefined;
    } else if (shared) shared.push(call);
    else groups.push((shared = [call]));
  }
  return groups;
}

/** Validate, let features rewrite, then judge and ask. One call at a time. */
async function admit(turn: Turn, call: Call, outputLimit: number, pipeline: Pipeline): Promise<Admission> {
  const { session, workspace, signal } = turn;
  const { features } = pipeline;
  const ids = { turn: turn.number, step: session.state.step, call: call.id };
  let tool: Tool | undefined;
  signal.throwIfAborted();

  try {
    const target = pipeline.tools.resolve(call.name, call.arguments);
    tool = target.tool;

    const written = validate(tool, target.input);
    let opened: unknown;
    const open = (reviewed: ReviewedCall): Promise<Hearing> => {
      const card = cardOf(target.tool, reviewed.args, workspace);
      const json = target.isWrapped || reviewed.args !== written ? JSON.stringify(reviewed.args) : undefined;
      if (reviewed.args !== opened)
        session.log.append({ type: 'call.opened', ...ids, card, arguments: json });

      opened = reviewed.args;
      return hear(turn, { ...reviewed, card }, { ids, outputLimit }, pipeline);
    };

    const first = await reviewCall(turn, 'beforeCall', { tool, args: written, doubts: [] }, ids, features);
    let hearing = await open(first);
    if (hearing.judged.verdict.decision === 'ask') {
      const second = await reviewCall(turn, 'beforeAsking', first, ids, features);
      if (second !== first) hearing = await open(second);
    }
    return { ids, outputLimit, tool, call: hearing.call, clearance: await clear(turn, hearing, pipeline) };
  } catch (error) {
    signal.throwIfAborted();
    return { ids, outputLimit, tool, refusal: failure(error) };
  }
}

/** Judges a call, and gives it a context in which the policy goes on to hold. */
async function hear(
  turn: Turn,
  wanted: Omit<Candidate, 'context'>,
  place: Pick<ToolContext, 'ids' | 'outputLimit'>,
  pipeline: Pipeline,
): Promise<Hearing> {
  const { session, workspace, signal, keys } = turn;
  const policy = await currentPolicy(turn, pipeline);

  const { report, stop } = progressLog(turn, place.ids);
  const context: ToolContext = {
    ...place,
    ...(pipeline.reader && { outputLimit: pipeline.reader.bytes, wantsWhole: true }),
    session,
    workspace,
    signal,
    env: childEnvironment(pipeline.env, keys),
    hideKeys: keyHider(keys),
    place: turn,
    isUnattended: turn.isUnattended,
    tools: turn.tools,
    progress: report,
    ...networkOf(pipeline.fetch, NO_HOSTS),
    ...searchChecks(policy, wanted.tool.name),
  };
  return judgeCall(turn, { ...wanted, context }, policy, pipeline).finally(stop);
}

/** Takes a call through the gate. Only then can it fetch or start a command. */
async function clear(turn: Turn, hearing: Hearing, pipeline: Pipeline): Promise<Clearance> {
  const { call, judged } = hearing;
  const clearance = await passGate(turn, hearing, pipeline);

  const hosts = pipeline.hosts.open(turn, call, turn.signal, clearance.effects?.host);
  Object.assign(call.context, networkOf(pipeline.fetch, hosts));
  if (clearance.isSandboxed) call.context.confine = confineBy(turn, call, judged.policy, clearance, pipeline);
  return clearance;
}

async function execute(turn: Turn, admission: Admission, features: Feature[]): Promise<Finished> {
  const { session, signal } = turn;
  if ('refusal' in admission) return admission.refusal;

  const refusal = await admission.clearance.confirm().catch(failure);
  if (refusal) return refusal;
  if (signal.aborted) return { outcome: 'not-started', output: 'Not started: the user stopped the turn.' };

  // After a crash, only this event tells a call that may have had effects from one that had none.
  session.log.append({ type: 'call.started', ...admission.ids, permit: admission.clearance.permit });
  if (admission.clearance.hasSideEffects) await session.log.sync();

  const { call, clearance, ids } = admission;
  const afterwards: (() => Promise<void>)[] = [];
  const { report, stop } = progressLog(turn, ids);
  call.context.progress = report;
  let start = performance.now();

  const run = async (): Promise<ToolResult> => {
    const isApproved = clearance.permit.by === 'user' || clearance.permit.mode === 'bypass';
    const running = { ...clearance, ids, card: call.card, isApproved, progress: report };

    for (const feature of clearance.hasSideEffects ? features : []) {
      const finish = await feature.aroundEffects?.(turn, running);
      if (finish) afterwards.unshift(finish);
    }
    start = performance.now();
    return attempt(turn, call);
  };
  const finished = await run()
    .finally(stop)
    .then(
      (result): Finished => ({ ...result, outcome: outcomeOf(result) }),
      (error: unknown): Finished => (signal.aborted ? { outcome: 'error', output: '' } : failure(error)),
    );

  const durationMs = Math.round(performance.now() - start);
  try {
    for (const feature of features) await feature.afterRun?.(turn, { ...call, ids }, finished);
  } finally {
    for (const finish of afterwards) await finish();
  }

  if (!signal.aborted || finished.outcome === 'ok') return { ...finished, durationMs };
  return {
    outcome: 'stopped',
    output: `${finished.output}\n[Stopped before it finished.]`.trimStart(),
    durationMs,
  };
}

async function record(
  turn: Turn,
  admission: Admission,
  finished: Finished,
  pipeline: Pipeline,
): Promise<void> {
  const { ids, tool, outputLimit } = admission;
  const args = 'call' in admission ? admission.call.args : undefined;

  let result: ToolResult = finished;
  for (const feature of pipeline.features) {
    if (tool && feature.afterCall)
      result = await feature.afterCall(turn, { tool, args, outputLimit }, result);
  }

  const { reason, exitCode, durationMs } = finished;
  const { output, diff, images, seen, isKept, isError } = result;
  const outcome = finished.outcome === 'ok' && isError ? 'error' : finished.outcome;
  turn.session.log.append({
    type: 'call.finished',
    ...ids,
    outcome,
    output,
    reason,
    diff,
    images,
    seen,
    isKept,
    exitCode,
    durationMs,
  });
}

function outcomeOf({ isError, isStopped }: ToolResult): CallOutcome {
  if (isStopped) return 'stopped';
  return isError ? 'error' : 'ok';
}

/** Whatever goes wrong with one call is data that the model sees. */
function failure(error: unknown): Finished {
  if (error instanceof Denial) return { outcome: 'denied', output: error.message, reason: error.reason };
  if (error instanceof ToolError) return { outcome: 'error', output: error.message };
  const problem = problemOf(error);
  return { outcome: 'error', output: translate('en', problem.message), problem };
}

function cardOf(tool: Tool, args: unknown, workspace: string): Card {
  const { name, label = phrase('tool.named', { name }), view = 'text', deed } = tool;
  return { tool: name, label, view, deed, subject: clip(tool.subject?.(args, workspace) ?? '', MAX_SUBJECT) };
}
