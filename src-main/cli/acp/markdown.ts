import { TONE_MARKS, type Report, type ReportRow } from '../../../core/agent/slash-command';
import { visibleText } from '../../../resources/translations/visible-text';

/** Editors render all text as Markdown. This is one line that shows as it is written. */
export function literal(text: string): string {
  return visibleText(text.replace(/\r?\n/g, ' ')).replace(/[\\`*_[\]<>&~#|]/g, '\\$&');
}

/** A block that nothing in the text can close. */
export function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}\n${text.replace(/\r?\n$/, '')}\n${fence}`;
}

export function reportAsMarkdown({ title, sections }: Report): string {
  const blocks = sections.flatMap(({ heading, rows }) => [
    ...(heading && heading !== title ? [`**${literal(heading)}**`] : []),
    rows.map(itemOf).join('\n'),
  ]);
  return [`### ${literal(title)}`, ...blocks].join('\n\n');
}

function itemOf({ name, value, notes = [], tone }: ReportRow): string {
  const line = `- ${tone ? TONE_MARKS[tone] : ''}${literal(name)}${value ? `: ${literal(value)}` : ''}`;
  return [line, ...notes.map((note) => `  - ${literal(note)}`)].join('\n');
}
