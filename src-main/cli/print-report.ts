import type { Report, ReportRow } from '../../core/agent/slash-command';
import { visibleText } from '../../resources/translations/visible-text';
import { print } from './terminal';

const MARKS: Record<NonNullable<ReportRow['tone']>, string> = {
  good: '✓ ',
  warn: '! ',
  bad: '✗ ',
  quiet: '- ',
};

/** Names longer than this do not push every value to the right. */
const MAX_COLUMN = 28;

export function printReport(report: Report): void {
  print(reportText(report));
}

export function reportText({ title, sections }: Report): string {
  const blocks = sections.map(({ heading, rows }) => {
    const width = Math.min(
      MAX_COLUMN,
      Math.max(0, ...rows.map(({ name, value }) => (value ? name.length : 0))),
    );
    const lines = rows.flatMap(({ name, value = '', notes = [], tone }) => [
      `${tone ? MARKS[tone] : ''}${name.padEnd(width)}  ${value}`.trimEnd(),
      ...notes.flatMap((note) => note.split('\n')).map((line) => `    ${line}`),
    ]);
    return [...(heading && heading !== title ? [heading] : []), ...lines.map((line) => `  ${line}`)].join(
      '\n',
    );
  });
  return visibleText(`${title}\n${blocks.join('\n\n')}`);
}
