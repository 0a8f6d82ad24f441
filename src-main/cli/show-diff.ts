import type { FileDiff } from '../../core/workspace/file-diff';
import { visibleText } from '../../resources/translations/visible-text';
import { say, type Style, type Tell } from './terminal';

const LINE_STYLES: Record<string, Style | undefined> = { '+': 'green', '-': 'red' };

/** Shows a change's first `limit` lines, and counts the rest. */
export function showDiff({ hunks, omitted }: FileDiff, tell: Tell, limit = Infinity): void {
  let count = 0;

  for (const { oldStart, newStart, lines, path } of hunks) {
    if (count < limit) tell(`  @@ -${oldStart} +${newStart} @@${path ? ` ${visibleText(path)}` : ''}`, 'dim');
    for (const line of lines)
      if (count++ < limit) tell(`  ${visibleText(line)}`, LINE_STYLES[line.charAt(0)]);
  }

  const hidden = omitted + Math.max(0, count - limit);
  if (hidden > 0) tell(`  ${say('cli.approve.omitted', { count: hidden })}`, 'yellow');
}
