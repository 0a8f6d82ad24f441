import type { FormDialogue } from '../../../core/agent/form-dialogue';
import type { Question } from '../../../core/agent/question-broker';
import { TONE_MARKS, type Report } from '../../../core/agent/slash-command';
import type { ApprovalRequest, ShownCall } from '../../../core/permissions/approval-broker';
import type { FileDiff } from '../../../core/workspace/file-diff';
import { sayIn, translate, type Language, type Phrase, type Say } from '../../../resources/translations';
import {
  approvalTitle,
  isToldBySummary,
  overallSummary,
  reasonsOf,
  shownCalls,
} from '../../../resources/translations/approval-wording';
import { questionIn } from '../../../resources/translations/question-wording';
import { placedLines, remarkOn } from '../../../resources/translations/document-diff';
import { visibleLine, visibleText } from '../../../resources/translations/visible-text';

/** Exactly what is asked for. The number comes last, so that only someone who was sent all of it can answer. */
export function approvalText(request: ApprovalRequest, code: string, language: Language): string {
  const say = sayIn(language);
  const { subagent, card } = request;
  const inWords = (line: Phrase): string => visibleLine(translate(language, line));

  const linesOf = (call: ShownCall): string[] => {
    const summary = call.summary.map(inWords);
    if (isToldBySummary(call)) return [quote(summary.join('\n'))];
    return [quote(call.detail), ...(call.diff ? diffLines(call.diff, say) : []), ...summary];
  };

  return [
    inWords(approvalTitle(request)),
    ...(subagent
      ? [say(request.isAttempt ? 'board.asks' : 'subagent.asks', { title: visibleLine(subagent) })]
      : []),
    ...shownCalls<ShownCall>(request).flatMap(linesOf),
    ...overallSummary(request).map(inWords),
    ...(card.purpose ? [say('approval.purpose', { text: visibleLine(card.purpose) })] : []),
    ...reasonsOf(request).map((reason) => visibleText(translate(language, reason))),
    '',
    say('channel.approval.how', { code }),
  ].join('\n');
}

export function questionText(question: Question, code: string, language: Language): string {
  const { text, options, allowsSeveral } = questionIn(language, question);
  const choosing = allowsSeveral ? 'channel.question.several' : 'channel.question.one';

  return [
    quote(text),
    ...options.map((option, index) => `${index + 1}. ${visibleLine(option)}`),
    '',
    sayIn(language)(options.length > 0 ? choosing : 'channel.question.text', { code }),
  ].join('\n');
}

/** The next step of a server's form. */
export function formText(form: FormDialogue, code: string, language: Language): string {
  const { lines, prompt } = form.next();
  return [...lines, `${sayIn(language)('form.line.code', { code })} · ${prompt.trim()}`].join('\n');
}

export function reportText({ title, sections }: Report): string {
  const blocks = sections
    .filter(({ rows }) => rows.length > 0)
    .map(({ heading, rows }) => [
      ...(heading ? [heading] : []),
      ...rows.flatMap(({ name, value, notes = [], tone }) => [
        `${tone ? TONE_MARKS[tone] : ''}${name}${value ? `: ${value}` : ''}`,
        ...notes.map((note) => `  ${note}`),
      ]),
    ]);
  return [title, ...blocks.map((lines) => lines.join('\n'))].join('\n\n');
}

/** The bar keeps a model's lines from passing for Cairn's. */
export function quote(text: string): string {
  return visibleText(text).replace(/^/gm, '│ ');
}

function diffLines(diff: FileDiff, say: Say): string[] {
  const { hunks, omitted } = diff;
  const remark = remarkOn(diff);
  return [
    ...(remark ? [say(remark)] : []),
    ...hunks.flatMap((hunk) => [
      hunk.places ? '⋯' : `@@ -${hunk.oldStart} +${hunk.newStart} @@`,
      ...placedLines(hunk).map(visibleLine),
    ]),
    ...(omitted > 0 ? [say('cli.approve.omitted', { count: omitted })] : []),
  ];
}
