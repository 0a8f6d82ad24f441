import type { FileDiff } from '../../core/workspace/file-diff';
import { placedLines, remarkOn } from '../../resources/translations/document-diff';
import { visibleLine, visibleText } from '../../resources/translations/visible-text';
import { say, type Style, type Tell } from './terminal';

const LINE_STYLES: Record<string, Style | undefined> = { '+': 'green', '-': 'red' };

/** Shows a change's first `limit` lines, and counts the rest. */
export function showDiff(diff: FileDiff, tell: Tell, limit = Infinity): void {
  const { hunks, omitted, moves = [] } = diff;
  const remark = remarkOn(diff);
  if (remark) tell(`  ${say(remark)}`, 'yellow');
  let count = 0;

  for (const { oldStart, newStart, lines, path, places } of hunks) {
    if (count < limit)
      tell(places ? '  ⋯' : `  @@ -${oldStart} +${newStart} @@${path ? ` ${visibleText(path)}` : ''}`, 'dim');
    for (const line of placedLines({ lines, places }))
      if (count++ < limit) tell(`  ${visibleText(line)}`, LINE_STYLES[line.charAt(0)]);
  }

  const hidden = omitted + Math.max(0, count - limit);
  if (hidden > 0) tell(`  ${say('cli.approve.omitted', { count: hidden })}`, 'yellow');

  for (const { from, to } of moves) {
    const line =
      to === undefined ? say('files.trashFile', { path: from }) : say('files.moveFile', { from, to });
    tell(`  ${visibleLine(line)}`, 'yellow');
  }
}
