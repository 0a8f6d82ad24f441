import { phrase, translate, type Phrase } from '../../../resources/translations';
import { notify, type Turn } from '../../agent/turn';
import type { RanCall } from '../../agent/call-hooks';
import { unlessAborted } from '../../errors/unless-aborted';
import { problemOf, UserError } from '../../errors/user-error';
import type { ToolContext, ToolResult } from '../../tools/tool';
import { withDeadline } from '../../workspace/deadline';
import { approveLocally, askLocally } from './ask-locally';
import { Connection } from './connection';
import type { Delegation } from './delegate-tool';
import { KINDS } from './kinds';
import type { Remote, RemoteServices } from './remote';
import type { RemoteTask } from './remote-task';
import { TaskWatch } from './task-watch';

const CANCEL_TIMEOUT_MS = 5000;

/** Less than a stopped call is given to return, so that the user hears how the cancellation went. */
const CANCEL_WAIT_MS = 1500;

export interface HandOver {
  turn: Turn;
  call: RanCall & { args: Delegation };
  context: ToolContext;
  remote: Remote;
  /** Takes work that outlasts the call, and that the engine should wait for as it closes. */
  leaveBehind: (work: Promise<unknown>) => void;
}

/** Runs one task on a remote. Unless it ends there by itself, it is cancelled. */
export async function handOver(handing: HandOver, services: RemoteServices): Promise<ToolResult> {
  const { turn, call, context, remote } = handing;
  const { name, kind, timeoutSeconds } = remote;
  const { signal, hideKeys } = context;
  const connection = new Connection(remote, services);

  // Stop does not reach this request: only its answer says which task there is to cancel.
  signal.throwIfAborted();
  const starting = KINDS[kind].start(connection, { ...call.args, task: hideKeys(call.args.task) });
  const task = await unlessAborted(starting, signal).catch((error: unknown) => {
    if (!signal.aborted && problemOf(error).message.key !== 'remote.silent') throw error;
  });
  if (!task) return failure(await cancel(starting, handing));

  const watch = new TaskWatch(task, {
    ...context,
    connection,
    retry: turn.config.retry,
    approve: (request, asking) => approveLocally(handing, request, asking, services),
    ask: (question, asking) => askLocally(handing, question, asking, services.questions),
  });
  const late = (): Error => new UserError('remote.tooSlow', { name, seconds: timeoutSeconds });

  try {
    const end = await withDeadline(timeoutSeconds * 1000, late, signal, (limited) => watch.toEnd(limited));
    if (end.state === 'failed')
      return failure(phrase('remote.failed', { name, detail: connection.quote(end.detail) }));
    return end.result.trim() ? { output: hideKeys(end.result) } : failure(phrase('remote.empty', { name }));
  } catch (error) {
    const cause = signal.aborted ? [] : [problemOf(error).message];
    return failure(...cause, await cancel(starting, handing));
  }
}

/** Says what became of the task. If it may still be running, the user is warned as well. */
async function cancel(
  starting: Promise<RemoteTask>,
  { turn, remote, leaveBehind }: HandOver,
): Promise<Phrase> {
  const { name } = remote;
  let doubt = phrase('remote.maybeStarted', { name });

  const cancelling = starting.then(async (task) => {
    doubt = phrase('remote.notCancelled', { name, task: task.id });
    await task.cancel(CANCEL_TIMEOUT_MS);
    return phrase('remote.cancelled', { name, task: task.id });
  });
  leaveBehind(cancelling);

  return unlessAborted(cancelling, AbortSignal.timeout(CANCEL_WAIT_MS)).catch(() => {
    notify(turn, 'warning', doubt);
    return doubt;
  });
}

function failure(...sentences: Phrase[]): ToolResult {
  return { output: sentences.map((each) => translate('en', each)).join(' '), isError: true };
}
