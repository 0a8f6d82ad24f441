import type { GoalReport } from '../../core/features/goals';
import type { TurnEnd } from '../../core/session/events';
import type { Phrase } from '../../resources/translations';
import { EXIT, type ExitCode } from './exit-code';
import { printResult, printWarning } from './json-lines';
import { inWords, print, printJson, say, tell } from './terminal';
import type { TurnSummary } from '../../core/session/turn-summary';

const EXIT_CODES: Record<TurnEnd['outcome'], ExitCode> = {
  answered: EXIT.ok,
  failed: EXIT.failed,
  limit: EXIT.limit,
  stopped: EXIT.interrupted,
  interrupted: EXIT.interrupted,
};

export function reportWarning(warning: Phrase, asJson = false): void {
  tell(inWords(warning), 'yellow');
  if (asJson) printWarning(warning);
}

/** Says how a run ended. Only an answer reaches stdout: the text of a reply that broke off is not one. */
export async function reportEnd(
  end: TurnEnd,
  asJson = false,
  summary?: TurnSummary,
  goal?: GoalReport,
): Promise<ExitCode> {
  const exitCode = EXIT_CODES[end.outcome];
  const isAnswered = end.outcome === 'answered';
  const lastWords = summary?.lastWords.trimEnd() ?? '';

  // A turn that a guard has stopped ends with an answer too, which says how far it got.
  // With a goal that is not met, those words may be the very claim that its check has disproved.
  const hasAnswer =
    isAnswered || (end.outcome === 'limit' && lastWords !== '' && !summary?.isToBeContinued && !goal);

  if (!hasAnswer && lastWords) tell(lastWords);
  if (end.problem) tell(inWords(end.problem.message), end.outcome === 'failed' ? 'red' : 'yellow');
  if (!isAnswered && summary)
    tell(
      say(summary.isWorkflow ? 'cli.workflow.resume' : 'cli.run.resume', { id: summary.sessionId }),
      'dim',
    );

  if (asJson) printResult(end, exitCode, summary, goal);
  else if (end.output !== undefined && !summary?.isWorkflow) printJson(JSON.parse(end.output));
  else if (hasAnswer && process.stdout.isTTY) (await import('./markdown')).printMarkdown(lastWords);
  else if (hasAnswer) print(lastWords);
  return exitCode;
}
