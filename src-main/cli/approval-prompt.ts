import type { Answer, ApprovalRequest } from '../../core/permissions/approval-broker';
import type { FileDiff } from '../../core/workspace/file-diff';
import { approvalTitle, isToldBySummary } from '../../resources/translations/approval-wording';
import { visibleLine, visibleText } from '../../resources/translations/visible-text';
import { askLine, holdTerminal } from './question';
import { inWords, say, tell, type Style } from './terminal';

const LINE_STYLES: Record<string, Style | undefined> = { '+': 'green', '-': 'red' };

const YES = /^(y|yes)$/i;
const NO = /^(n|no|)$/i;

const PLAN_MODES = [
  [YES, 'normal'],
  [/^(e|edits)$/i, 'edits'],
  [/^(a|auto)$/i, 'auto'],
] as const;

/** Shows exactly what is asked for, and asks until it gets an answer. A bare Enter is a no. */
export function askApproval(request: ApprovalRequest, signal: AbortSignal): Promise<Answer> {
  const ask = async (): Promise<Answer> => {
    if (signal.aborted) return { decision: 'deny' };

    tell(`  ${visibleLine(inWords(approvalTitle(request)))}`);
    if (request.subagent) tell(`  ${say('subagent.asks', { title: visibleLine(request.subagent) })}`);
    return request.card.view === 'plan' ? askAboutPlan(request, signal) : askAboutCall(request, signal);
  };
  return holdTerminal(ask);
}

async function askAboutCall(request: ApprovalRequest, signal: AbortSignal): Promise<Answer> {
  const { detail, diff, reason, rules } = request;
  const summary = request.summary.map((line) => visibleLine(inWords(line)));

  if (isToldBySummary(request)) quote(summary.join('\n'), 'bold');
  else {
    quote(detail, 'bold');
    if (diff) showDiff(diff);
    for (const line of summary) tell(`  ${line}`, 'yellow');
  }
  tell(`  ${visibleText(inWords(reason))}`);

  const canRemember = rules.length > 0;
  const question = canRemember
    ? say('cli.approve.always', { rule: visibleLine(rules.join(', ')) })
    : say('cli.approve.once');

  for (;;) {
    const typed = (await askLine(`  ${question}`, { signal })) ?? '';

    if (YES.test(typed)) return { decision: 'allow' };
    if (NO.test(typed)) return { decision: 'deny' };
    if (/^(a|always)$/i.test(typed) && canRemember)
      return { decision: 'allow', remember: { scope: 'session', rules } };
  }
}

async function askAboutPlan({ detail }: ApprovalRequest, signal: AbortSignal): Promise<Answer> {
  quote(detail.replaceAll('\r\n', '\n'));

  for (;;) {
    const typed = await askLine(`  ${say('cli.plan.question')}`, { signal });
    if (typed === undefined) return { decision: 'deny' };

    const mode = PLAN_MODES.find(([pattern]) => pattern.test(typed))?.[1];
    if (mode) return { decision: 'allow', mode };

    if (NO.test(typed)) {
      const message = await askLine(`  ${say('cli.plan.message')}`, { signal });
      return { decision: 'deny', message: message || undefined };
    }
  }
}

function quote(text: string, style?: Style): void {
  tell(visibleText(text).replace(/^/gm, '  │ '), style);
}

function showDiff({ hunks, omitted }: FileDiff): void {
  for (const { oldStart, newStart, lines } of hunks) {
    tell(`  @@ -${oldStart} +${newStart} @@`, 'dim');
    for (const line of lines) tell(`  ${visibleText(line)}`, LINE_STYLES[line.charAt(0)]);
  }
  if (omitted > 0) tell(`  ${say('cli.approve.omitted', { count: omitted })}`, 'yellow');
}
