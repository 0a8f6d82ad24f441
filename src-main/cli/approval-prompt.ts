import type { Answer, ApprovalRequest, ShownCall } from '../../core/permissions/approval-broker';
import {
  approvalTitle,
  isToldBySummary,
  overallSummary,
  reasonsOf,
  shownCalls,
} from '../../resources/translations/approval-wording';
import { visibleLine, visibleText } from '../../resources/translations/visible-text';
import { callInWords } from './progress';
import { showDiff } from './show-diff';
import { holdTerminal, ON_STDERR, type Dialogue } from './question';
import { inWords, say } from './terminal';

const YES = /^(y|yes)$/i;
/** What follows a no is a message for the model. */
const NO = /^(?:no?(?:[\s,:，：]+([^]*))?)?$/i;

const PLAN_MODES = [
  [YES, 'normal'],
  [/^(e|edits)$/i, 'edits'],
  [/^(a|auto)$/i, 'auto'],
] as const;

/** Shows exactly what is asked for, and asks until it gets an answer. A bare Enter is a no. */
export function askApproval(
  request: ApprovalRequest,
  signal: AbortSignal,
  dialogue = ON_STDERR,
): Promise<Answer> {
  const { tell } = dialogue;
  const ask = async (): Promise<Answer> => {
    if (signal.aborted) return { decision: 'deny' };

    tell(`  ${visibleLine(inWords(approvalTitle(request)))}`);
    if (request.subagent)
      tell(
        `  ${say(request.isAttempt ? 'board.asks' : 'subagent.asks', { title: visibleLine(request.subagent) })}`,
      );
    return request.card.view === 'plan'
      ? askAboutPlan(request, signal, dialogue)
      : askAboutCall(request, signal, dialogue);
  };
  return holdTerminal(ask);
}

async function askAboutCall(
  request: ApprovalRequest,
  signal: AbortSignal,
  { tell, askLine }: Dialogue,
): Promise<Answer> {
  const { card, rules } = request;
  for (const call of shownCalls<ShownCall>(request))
    showCall(call, request.edits ? callInWords(call.card) : call.detail, tell);
  for (const line of overallSummary(request)) tell(`  ${visibleLine(inWords(line))}`, 'yellow');
  if (card.purpose) tell(`  ${say('approval.purpose', { text: visibleLine(card.purpose) })}`);
  for (const reason of reasonsOf(request)) tell(`  ${visibleText(inWords(reason))}`);

  const canRemember = rules.length > 0;
  const question = canRemember
    ? say('cli.approve.always', { rule: visibleLine(rules.join(', ')) })
    : say('cli.approve.once');

  for (;;) {
    const typed = (await askLine(`  ${question}`, { signal, hint: say('tui.hint.deny') })) ?? '';

    if (YES.test(typed)) return { decision: 'allow' };
    if (NO.test(typed)) return denial(NO.exec(typed)?.[1]);
    if (/^(a|always)$/i.test(typed) && canRemember)
      return { decision: 'allow', remember: { scope: 'session', rules } };
  }
}

function showCall(call: ShownCall, heading: string, tell: Dialogue['tell']): void {
  const summary = call.summary.map((line) => visibleLine(inWords(line)));
  if (isToldBySummary(call)) return tell(quoted(summary.join('\n')), 'bold');

  tell(quoted(heading), 'bold');
  if (call.diff) showDiff(call.diff, tell);
  for (const line of summary) tell(`  ${line}`, 'yellow');
}

async function askAboutPlan(
  { detail }: ApprovalRequest,
  signal: AbortSignal,
  { tell, tellMarkdown, askLine }: Dialogue,
): Promise<Answer> {
  if (tellMarkdown) tellMarkdown(detail);
  else tell(quoted(detail.replaceAll('\r\n', '\n')));

  for (;;) {
    const typed = await askLine(`  ${say('cli.plan.question')}`, { signal });
    if (typed === undefined) return { decision: 'deny' };

    const mode = PLAN_MODES.find(([pattern]) => pattern.test(typed))?.[1];
    if (mode) return { decision: 'allow', mode };

    if (NO.test(typed)) {
      return denial(NO.exec(typed)?.[1] || (await askLine(`  ${say('cli.plan.message')}`, { signal })));
    }
  }
}

function denial(message: string | undefined): Answer {
  return { decision: 'deny', message: message || undefined };
}

function quoted(text: string): string {
  return visibleText(text).replace(/^/gm, '  │ ');
}
