import pLimit from 'p-limit';
import { phrase } from '../../../resources/translations';
import type { Call } from '../../model/protocol';
import { keyHider } from '../../model/providers';
import type { Card } from '../../session/events';
import { validate, type ToolRegistry } from '../../tools/registry';
import type { Tool, ToolContext, ToolResult } from '../../tools/tool';
import { clip } from '../../workspace/bounded-text';
import { childEnvironment } from '../../workspace/child-environment';
import type { FinishedCall } from '../call-hooks';
import { resultLimit } from '../token-budget';
import type { Turn } from '../turn';
import { approve, confirm, permitOf } from './approve';
import { confineBy, networkOf, searchChecks } from './call-limits';
import { progressLog } from './call-progress';
import { execute } from './execute';
import { NO_HOSTS, type HostGate } from './host-gate';
import { currentPolicy, judgeCall } from './judge';
import { review } from './review';
import { resultOf, type CallResult, type GateServices, type Judgement, type ToolCall } from './tool-call';

const MAX_SUBJECT = 300;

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

type CallSlot = Pick<ToolContext, 'ids' | 'outputLimit'>;

/** One tool call from top to bottom. At each `yield` it waits for `runCalls` to let it go on. */
async function* runCall(turn: Turn, request: Call, slot: CallSlot, pipeline: Pipeline): AsyncGenerator<void> {
  const { features } = pipeline;
  const { ids } = slot;
  let tool: Tool | undefined;
  let args: unknown;
  let run: () => Promise<CallResult>;

  turn.signal.throwIfAborted();
  try {
    // 1. Validate: find the tool, and check the arguments against its schema.
    const target = pipeline.tools.resolve(request.name, request.arguments);
    tool = target.tool;
    const written = validate(tool, target.input);
    const logOpened = ({ card, args: latest }: Omit<ToolCall, 'context'>): void => {
      const json = target.isWrapped || latest !== written ? JSON.stringify(latest) : undefined;
      turn.session.log.append({ type: 'call.opened', ...ids, card, arguments: json });
    };

    // 2. Review: features may rewrite the call, block it, or make it ask.
    const first = await review(turn, 'beforeCall', { tool, args: written, doubts: [] }, ids, features);
    const opened = withCard(first, turn);
    logOpened(opened);

    // 3. Judge: allow, ask or deny. Before the user is asked, features review the call once more.
    let [call, judgement] = await judge(turn, opened, slot, pipeline);
    const isAsking = judgement.verdict.decision === 'ask';
    const second = isAsking ? await review(turn, 'beforeAsking', first, ids, features) : first;
    if (second !== first) {
      const reopened = withCard(second, turn);
      if (second.args !== first.args) logOpened(reopened);
      [call, judgement] = await judge(turn, reopened, slot, pipeline);
    }

    // 4. Approve: ask the user if need be, and audit the decision. A denial throws.
    const approved = await approve(turn, call, judgement, pipeline);
    args = call.args;

    run = async () => {
      // 5. Confirm: nothing that was approved has changed since.
      const touches = await confirm(turn, call, approved, pipeline).catch(resultOf);
      if (!Array.isArray(touches)) return touches;

      // 6. Execute: only now can the call reach the network or start a command.
      const { effects, policy, isSandboxed = false } = approved;
      const scope = { effects, touches, folders: policy.folders, isSandboxed, readOnly: [] };
      Object.assign(
        call.context,
        networkOf(pipeline.fetch, pipeline.hosts.open(turn, call, turn.signal, effects?.host)),
      );
      if (isSandboxed) call.context.confine = confineBy(turn, call, policy, scope, pipeline);
      return execute(turn, call, permitOf(call, approved), scope, features);
    };
  } catch (error) {
    turn.signal.throwIfAborted();
    run = async () => resultOf(error);
  }

  yield;
  const result = await run();
  pipeline.reader?.take(ids.call, result);

  // 7. Record: features rework the result, and it is logged.
  yield;
  await record(turn, tool && { tool, args, outputLimit: slot.outputLimit }, ids, result, pipeline);
}

/**
 * Runs a reply's calls, group by group. A group is judged only when the one before has finished, and so
 * against the files as they then are. Its calls are approved one by one, run together, and logged in order.
 */
export async function runCalls(turn: Turn, calls: Call[], pipeline: Pipeline): Promise<void> {
  const pool = pLimit(turn.config.maxParallelCalls);
  const outputLimit = resultLimit(turn.window, calls.length);
  await pipeline.tools.loadFor(calls, turn.signal);

  for (const group of groupCalls(calls, pipeline.tools)) {
    const runs = group.map((call) => {
      const ids = { turn: turn.number, step: turn.session.state.step, call: call.id };
      return runCall(turn, call, { ids, outputLimit }, pipeline);
    });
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

function withCard(call: Omit<ToolCall, 'card' | 'context'>, { workspace }: Turn): Omit<ToolCall, 'context'> {
  const { name, label = phrase('tool.named', { name }), view = 'text', deed } = call.tool;
  const subject = clip(call.tool.subject?.(call.args, workspace) ?? '', MAX_SUBJECT);
  const card: Card = { tool: name, label, view, deed, subject };
  return { ...call, card };
}

/** Judges a call, and gives it a context that goes on enforcing the same policy while it runs. */
async function judge(
  turn: Turn,
  opened: Omit<ToolCall, 'context'>,
  slot: CallSlot,
  pipeline: Pipeline,
): Promise<[ToolCall, Judgement]> {
  const { session, workspace, signal, keys } = turn;
  const policy = await currentPolicy(turn, pipeline);

  const { report, stop } = progressLog(turn, slot.ids);
  const context: ToolContext = {
    ...slot,
    ...(pipeline.reader && { outputLimit: pipeline.reader.bytes, wantsWhole: true }),
    session,
    workspace,
    signal,
    env: childEnvironment(pipeline.env, keys),
    hideKeys: keyHider(keys),
    settings: turn,
    isUnattended: turn.isUnattended,
    tools: turn.tools,
    progress: report,
    ...networkOf(pipeline.fetch, NO_HOSTS),
    ...searchChecks(policy, opened.tool.name),
  };
  const call = { ...opened, context };
  return [call, await judgeCall(turn, call, policy, pipeline).finally(stop)];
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
