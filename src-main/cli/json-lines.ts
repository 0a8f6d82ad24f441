import type { Report } from '../../core/agent/slash-command';
import type { GoalReport } from '../../core/features/goals';
import { textOf } from '../../core/model/protocol';
import { NO_SPEND } from '../../core/model/usage';
import type { LoggedEvent, TurnEnd } from '../../core/session/events';
import type { Phrase } from '../../resources/translations';
import type { ExitCode } from './exit-code';
import { inWords, printJson } from './terminal';
import type { TurnSummary } from '../../core/session/turn-summary';

/**
 * What `cairn run --json` prints. Scripts rely on it, so it is its own format and not the log's.
 * New types and fields keep the version; a change to one that exists raises it.
 */
const VERSION = 1;

function printLine(type: string, fields: object): void {
  printJson({ v: VERSION, type, ...fields });
}

/** The code is the same in every language. */
function described(message: Phrase): { code: string; message: string } {
  return { code: message.key, message: inWords(message) };
}

export function printWarning(message: Phrase): void {
  printLine('warning', described(message));
}

/** What a command that needs no turn has to say. */
export function printCommand(fields: {
  report?: Report;
  said?: string;
  exported?: string;
  answer?: string;
}): void {
  printLine('command', fields);
}

export function printEvent(sessionId: string, event: LoggedEvent): void {
  switch (event.type) {
    case 'turn.started':
      return printLine('start', { sessionId, turn: event.turn });
    case 'step.started':
      return printLine('step', { step: event.step, provider: event.provider, model: event.model });
    case 'step.failed':
      return printLine('step_failed', { step: event.step, error: described(event.problem.message) });
    case 'step.replied': {
      const calls = event.blocks.flatMap((block) =>
        block.type === 'call' ? { id: block.id, tool: block.name, arguments: block.arguments } : [],
      );
      return printLine('reply', {
        step: event.step,
        text: textOf(event.blocks),
        calls,
        usage: event.usage,
        cost: event.cost ?? null,
      });
    }
    case 'turn.notice': {
      const { level, message, waitMs } = event;
      if (waitMs !== undefined) return printLine('retry', { ...described(message), waitMs });
      return printLine(level === 'warning' ? 'warning' : 'notice', described(message));
    }
    case 'goal.checked': {
      const { call: id, passed, exitCode = null, findings } = event.round;
      return printLine('round', { id, passed, exitCode, isOpinion: findings !== undefined });
    }
    case 'agent.started':
      return printLine('subagent', { id: event.call, sessionId: event.session, kind: event.kind });
    case 'node.changed': {
      const { node, rounds, status, isReused = false, error } = event;
      return printLine('node', {
        node,
        rounds,
        status,
        reused: isReused,
        error: error ? described(error) : null,
      });
    }
    case 'call.progressed':
      if (event.progress.isMilestone)
        printLine('progress', { id: event.call, message: event.progress.message });
      return;
    case 'call.finished':
      return printLine('call_result', { id: event.call, outcome: event.outcome, output: event.output });
    default:
  }
}

/** The last line, also when there was no turn to sum up. */
export function printResult(
  { outcome, problem, output }: TurnEnd,
  exitCode: ExitCode,
  summary?: TurnSummary,
  goal?: GoalReport,
): void {
  const { usage, cost, unpriced } = summary?.spend ?? NO_SPEND;

  printLine('result', {
    outcome,
    exitCode,
    sessionId: summary?.sessionId ?? null,
    answer: outcome === 'answered' ? (output ?? summary?.lastWords ?? '') : null,
    output: output === undefined ? undefined : JSON.parse(output),
    steps: summary?.steps ?? 0,
    denied: summary?.denied ?? 0,
    usage,
    cost: unpriced > 0 ? null : cost,
    provider: summary?.model?.provider ?? null,
    model: summary?.model?.model ?? null,
    error: problem ? described(problem.message) : null,
    goal,
  });
}
