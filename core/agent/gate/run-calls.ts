import pLimit from 'p-limit';
import type { Call } from '../../model/protocol';
import type { ToolRegistry } from '../../tools/registry';
import type { ToolContext, ToolResult } from '../../tools/tool';
import type { FinishedCall } from '../call-hooks';
import { resultLimit } from '../token-budget';
import type { Turn } from '../turn';
import { permitOf } from './approve';
import { confineBy, networkOf } from './call-limits';
import { confirm } from './confirm';
import { decide } from './decide';
import { execute } from './execute';
import type { HostGate } from './host-gate';
import { PendingCall } from './pending-call';
import { resultOf, type CallResult, type GateServices, type JudgedCall } from './tool-call';

export interface Pipeline extends GateServices {
  tools: ToolRegistry;
  hosts: HostGate;
  fetch: typeof fetch;
  /** Set when a program, such as a workflow, takes the results instead of a model. They are still logged. */
  reader?: {
    /** Replaces the `outputLimit` of each call. */
    bytes: number;
    /** Called as soon as a call has ended, while others may still run. Keys are not hidden yet. */
    take(call: string, result: CallResult): void;
  };
}

/**
 * Runs a reply's calls, group by group. A group is judged only when the one before has finished, and so
 * against the files as they then are. Its calls are approved one by one, run together, and logged in order.
 */
export async function runCalls(turn: Turn, requests: Call[], pipeline: Pipeline): Promise<void> {
  const pool = pLimit(turn.config.maxParallelCalls);
  const outputLimit = resultLimit(turn.window, requests.length);
  await pipeline.tools.loadFor(requests, turn.signal);

  const calls = requests.map((request) => {
    const ids = { turn: turn.number, step: turn.session.state.step, call: request.id };
    return new PendingCall(turn, request, { ids, outputLimit }, pipeline);
  });
  for (const call of calls.slice(1)) call.announce();

  for (const group of groupCalls(calls, pipeline.tools)) {
    const runs = group.map((call) => runCall(turn, call, calls.slice(calls.indexOf(call) + 1), pipeline));
    for (const run of runs) await run.next();

    const running = runs.map((run) => pool(() => run.next()).then(() => run));
    const settled = Promise.allSettled(running);
    try {
      for (const executed of running) await (await executed).next();
    } finally {
      await settled;
    }
  }
}

/** One tool call from top to bottom. At each `yield` it waits for `runCalls` to let it go on. */
async function* runCall(
  turn: Turn,
  pending: PendingCall,
  later: PendingCall[],
  pipeline: Pipeline,
): AsyncGenerator<void> {
  const { ids, outputLimit } = pending.slot;
  turn.signal.throwIfAborted();

  // 1. Decide: the call is validated, reviewed and judged, and the user is asked if need be. A no is its result.
  const decided = await decide(turn, pending, later, pipeline).catch((error: unknown) => {
    turn.signal.throwIfAborted();
    return resultOf(error);
  });
  const isApproved = 'judgement' in decided;

  yield;
  const result = isApproved ? await runApproved(turn, decided, pipeline) : decided;
  if (isApproved) result.output = [result.output, ...pending.notes].join('\n');
  pipeline.reader?.take(ids.call, result);

  // 4. Record: features rework the result, and it is logged.
  yield;
  const { tool } = pending;
  const args = isApproved ? decided.call.args : undefined;
  await record(turn, tool && { tool, args, outputLimit }, ids, result, pipeline);
}

async function runApproved(turn: Turn, approved: JudgedCall, pipeline: Pipeline): Promise<CallResult> {
  const { call, judgement } = approved;

  // 2. Confirm: nothing that was approved has changed since.
  const touches = await confirm(turn, approved, pipeline).catch(resultOf);
  if (!Array.isArray(touches)) return touches;

  // 3. Execute: only now can the call reach the network or start a command.
  const { effects, policy, isSandboxed = false } = judgement;
  const scope = { effects, touches, folders: policy.folders, isSandboxed, readOnly: [] };
  Object.assign(
    call.context,
    networkOf(pipeline.fetch, pipeline.hosts.open(turn, call, turn.signal, effects?.host)),
  );
  if (isSandboxed) call.context.confine = confineBy(turn, call, policy, scope, pipeline);
  return { ...(await execute(turn, call, permitOf(call, judgement), scope, pipeline.features)), touches };
}

/** Neighbours that are safe in parallel share a group. Any other call stands alone. */
function groupCalls(calls: PendingCall[], tools: ToolRegistry): PendingCall[][] {
  const groups: PendingCall[][] = [];
  let shared: PendingCall[] | undefined;

  for (const call of calls) {
    if (!tools.isParallel(call.request.name, call.request.arguments)) {
      groups.push([call]);
      shared = undefined;
    } else if (shared) shared.push(call);
    else groups.push((shared = [call]));
  }
  return groups;
}

async function record(
  turn: Turn,
  call: FinishedCall | undefined,
  ids: ToolContext['ids'],
  finished: CallResult,
  { features }: Pipeline,
): Promise<void> {
  let result: ToolResult = finished;
  for (const feature of features)
    if (call && feature.afterCall) result = await feature.afterCall(turn, call, result);

  const { reason, exitCode, pipeCode, durationMs } = finished;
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
    pipeCode,
    durationMs,
  });
}
