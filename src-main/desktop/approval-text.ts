import type { Answer, ApprovalRequest } from '../../core/permissions/approval-broker';
import { clip } from '../../core/workspace/bounded-text';
import { phrase, translate, type Language, type Say } from '../../resources/translations';
import { visibleText } from '../../resources/translations/visible-text';

/** A native dialog does not scroll, so more than this could run off the screen unread. */
const MAX_DETAIL_LENGTH = 600;
const MAX_DETAIL_LINES = 8;

const DIFF_LINES = 8;
const DIFF_LINE_LENGTH = 90;

export interface ApprovalText {
  message: string;
  detail: string;
  /** The first one denies. */
  buttons: { label: string; answer: Answer | { decision: 'defer' } }[];
}

/** What the native dialog says and offers for one request. */
export function approvalText(request: ApprovalRequest, language: Language): ApprovalText {
  const say: Say = (key, values) => translate(language, phrase(key, values));
  const { card, diff, rule } = request;

  const whole = visibleText(request.detail);
  const lines = whole.split('\n');
  const fits = whole.length <= MAX_DETAIL_LENGTH && lines.length <= MAX_DETAIL_LINES;
  const paragraphs = [
    fits
      ? whole
      : `${clip(lines.slice(0, MAX_DETAIL_LINES).join('\n'), MAX_DETAIL_LENGTH)}\n\n${say('dialog.tooLong')}`,
  ];

  if (diff) {
    const changed = diff.hunks.flatMap((hunk) => hunk.lines).filter((line) => !line.startsWith(' '));
    const shown = changed
      .slice(0, DIFF_LINES)
      .map((line) => clip(visibleText(`${line[0]} ${line.slice(1)}`), DIFF_LINE_LENGTH));
    if (diff.added + diff.removed > shown.length) shown.push('…');
    paragraphs.push([say('dialog.size', { added: diff.added, removed: diff.removed }), ...shown].join('\n'));
  }
  paragraphs.push(
    visibleText(
      `${translate(language, request.reason)}\n${say('dialog.session', { title: request.sessionTitle })}`,
    ),
  );

  if (fits && rule) paragraphs.push(visibleText(say('dialog.rule', { rule })));

  const buttons: ApprovalText['buttons'] = [{ label: say('approval.deny'), answer: { decision: 'deny' } }];
  if (fits) buttons.push({ label: say('approval.once'), answer: { decision: 'allow' } });
  if (fits && rule) {
    buttons.push({
      label: say('approval.session'),
      answer: { decision: 'allow', remember: { scope: 'session', rule } },
    });
  }
  buttons.push({ label: say('approval.review'), answer: { decision: 'defer' } });

  return {
    message: say(`approval.title.${card.view}`, { tool: card.tool }),
    detail: paragraphs.join('\n\n'),
    buttons,
  };
}
