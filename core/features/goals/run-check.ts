import { z } from 'zod';
import { phrase, plain, type Phrase } from '../../../resources/translations';
import { runCalls, type Pipeline } from '../../agent/gate/run-calls';
import type { CallResult } from '../../agent/gate/tool-call';
import { scriptCalls } from '../../agent/scripted-step';
import { resultLimit } from '../../agent/token-budget';
import type { Turn } from '../../agent/turn';
import type { Job } from '../../tools/shell/job';
import { defineTool, type Tool } from '../../tools/tool';
import { clip, oneLine } from '../../workspace/bounded-text';
import { DEFAULTS, endsInBackground } from './goal-request';

/** Ten rounds must fit in a context beside the work. The whole output is in a file that the result names. */
const MAX_OUTPUT_BYTES = 12_000;
const MAX_DETAIL = 200;

/** What a shell exits with when it cannot find or start a program. */
const NOT_STARTED = [126, 127];

/** Tools also report usage or look for updates, so a refused host counts only where the output complains. */
const NETWORK_TROUBLE = /\b(proxy|tunnel|403|ENOTFOUND|EAI_AGAIN|ECONN\w+|fetch failed|could not resolve)\b/i;

export interface CheckResult {
  /** Only if it ran to its end and exited with 0, as did every stage of its pipes. */
  passed: boolean;
  exitCode?: number;
  /** Bounded, with more of the end than of the start. */
  output: string;
  durationMs: number;
  /** The call's address in the trajectory. */
  step: number;
  call: string;
  /** Why it gave no verdict on the work. */
  obstacle?: Phrase;
  /** Set where no change to the files could lift the obstacle, as after a denial. */
  isBlocked?: boolean;
}

/**
 * Runs a command that the user has chosen as a check: through the gate, in a step that the model does not see, from
 * a fresh shell in the turn's folder. Nobody is asked, so never pass it a model's command. It throws if the turn is stopped.
 */
export async function runCheck(
  turn: Turn,
  command: string,
  services: Pipeline,
  {
    minutes = DEFAULTS.checkMinutes,
    signal,
    label = phrase('goal.check'),
  }: { minutes?: number; signal?: AbortSignal; label?: Phrase } = {},
): Promise<CheckResult> {
  const { shells } = services;
  let job: Job | undefined;

  // It has the shell tool's name, so that the user's rules and hooks for commands apply.
  const tool = defineTool({
    name: 'bash',
    description: '',
    // A hook may refuse the check, but cannot make it another command.
    schema: z.object({ command: z.string().overwrite(() => command) }),
    label,
    view: 'terminal',
    subject: () => command,
    effects: (_, cwd) => ({ command: { line: command, cwd, dialect: shells.dialect } }),

    async run(_, context) {
      const line = shells.dialect === 'bash' ? `set -o pipefail; ${command}` : command;
      const timeoutMs = Math.ceil(minutes * 60_000);
      const wanted = { line, cwd: context.workspace, isFresh: true, isTask: false, timeoutMs };
      const started = (job = shells.start(wanted, context));

      const stopper = AbortSignal.any([context.signal, ...(signal ? [signal] : [])]);
      const stop = (): void => void started.stop();
      if (stopper.aborted) stop();
      stopper.addEventListener('abort', stop);
      await started.ended;
      stopper.removeEventListener('abort', stop);

      const { status, end, output } = started;
      const exitCode = status === 'stopped' || end?.timedOut ? undefined : (end?.code ?? undefined);
      const isError = status !== 'ok';
      const said = [output.take(), isError && exitCode !== undefined && `[Exit code ${exitCode}]`];
      return { output: said.filter(Boolean).join('\n'), isError, isStopped: status === 'stopped', exitCode };
    },
  });

  const approval = phrase('goal.approved');
  const { result, ...address } = await callAside(turn, tool, { command }, { ...services, approval });
  const { outcome, exitCode, output, durationMs = 0 } = result;
  const ran = { ...address, exitCode, output, durationMs };

  if (endsInBackground(command))
    return { ...ran, passed: false, obstacle: phrase('goal.background'), isBlocked: true };
  if (outcome === 'ok' && exitCode === 0) return { ...ran, passed: true };
  return { ...ran, passed: false, ...obstacleOf(result, job, minutes) };
}

/** Takes one call of a tool that the model does not have through the gate. */
export async function callAside(
  turn: Turn,
  tool: Tool,
  args: object,
  services: Pipeline,
): Promise<{ result: CallResult; step: number; call: string }> {
  const author = { provider: 'Cairn', model: '/goal', isAside: true } as const;
  const calls = scriptCalls(turn, author, [{ name: tool.name, args }]);
  const { step } = turn.session.state;

  let taken: { call: string; result: CallResult } | undefined;
  await runCalls(turn, calls, {
    ...services,
    tools: turn.tools.plus([tool]),
    reader: {
      bytes: Math.min(MAX_OUTPUT_BYTES, resultLimit(turn.window, 1)),
      take: (call, result) => (taken = { call, result }),
    },
  });
  turn.signal.throwIfAborted();

  if (!taken) throw new Error('A check ended without a result');
  return { ...taken, step };
}

function obstacleOf(
  { outcome, reason, output, exitCode }: CallResult,
  job: Job | undefined,
  minutes: number,
): Pick<CheckResult, 'obstacle' | 'isBlocked'> {
  if (outcome === 'stopped') return { obstacle: phrase('goal.checkStopped'), isBlocked: true };
  if (!job?.end)
    return {
      obstacle: reason ?? plain(clip(oneLine(job?.startFailure ?? output), MAX_DETAIL)),
      isBlocked: true,
    };
  if (job.end.timedOut) return { obstacle: phrase('goal.timedOut', { seconds: Math.ceil(minutes * 60) }) };

  const hosts = job.end.sandbox?.refusedHosts ?? [];
  if (hosts.some((host) => NETWORK_TROUBLE.test(output) || output.includes(host.replace(/:\d+$/, ''))))
    return { obstacle: phrase('goal.hostRefused', { hosts: clip(hosts.join(', '), MAX_DETAIL) }) };

  if (!NOT_STARTED.includes(exitCode ?? 0)) return {};
  const detail = clip(job.output.tail.trim().split('\n').at(-1) ?? '', MAX_DETAIL);
  return { obstacle: phrase('goal.notFound', { said: detail }) };
}
