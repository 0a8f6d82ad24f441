import type { Answer, ApprovalRequest } from '../../core/permissions/approval-broker';
import type { FileDiff } from '../../core/workspace/file-diff';
import { visibleText } from '../../resources/translations/visible-text';
import { askLine } from './question';
import { inWords, say, tell, type Style } from './terminal';

const LINE_STYLES: Record<string, Style | undefined> = { '+': 'green', '-': 'red' };

/** Shows exactly what is asked for, and asks until it gets an answer. A bare Enter is a no. */
export async function askApproval(request: ApprovalRequest, signal: AbortSignal): Promise<Answer> {
  const { detail, diff, reason, rule } = request;

  tell(visibleText(detail).replace(/^/gm, '  │ '), 'bold');
  if (diff) showDiff(diff);
  tell(`  ${visibleText(inWords(reason))}`);

  const question = rule ? say('cli.approve.always', { rule: visibleText(rule) }) : say('cli.approve.once');
  for (;;) {
    const typed = (await askLine(`  ${question}`, { signal })) ?? '';

    if (/^(y|yes)$/i.test(typed)) return { decision: 'allow' };
    if (/^(n|no|)$/i.test(typed)) return { decision: 'deny' };
    if (/^(a|always)$/i.test(typed) && rule)
      return { decision: 'allow', remember: { scope: 'session', rule } };
  }
}

function showDiff({ hunks, omitted }: FileDiff): void {
  for (const { oldStart, newStart, lines } of hunks) {
    tell(`  @@ -${oldStart} +${newStart} @@`, 'dim');
    for (const line of lines) tell(`  ${visibleText(line)}`, LINE_STYLES[line.charAt(0)]);
  }
  if (omitted > 0) tell(`  ${say('cli.approve.omitted', { count: omitted })}`, 'yellow');
}
