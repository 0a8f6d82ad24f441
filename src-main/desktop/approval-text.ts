import type { Answer, ApprovalRequest } from '../../core/permissions/approval-broker';
import { sayIn, translate, type Language } from '../../resources/translations';
import { approvalTitle, isToldBySummary } from '../../resources/translations/approval-wording';
import { visibleLine, visibleText } from '../../resources/translations/visible-text';

/** A native dialog does not scroll, so more rows than this could run off the screen unread. */
const MAX_DETAIL_ROWS = 8;
const MAX_RULE_ROWS = 4;
const COLUMNS = 64;

const DIFF_LINES = 6;

export interface ApprovalText {
  message: string;
  detail: string;
  /** The first one denies. */
  buttons: { label: string; answer: Answer | { decision: 'defer' } }[];
}

/** What the native dialog says and offers for one request. `host` is the other machine that asks, if one does. */
export function approvalText(
  request: ApprovalRequest,
  language: Language,
  host?: string | null,
): ApprovalText {
  const say = sayIn(language);
  const { diff } = request;

  // A batch's rules, one for each path, would bury its plain words. The card still offers them.
  const rules = isToldBySummary(request) ? [] : request.rules;

  const summary = request.summary.map((line) => visibleLine(translate(language, line))).join('\n');
  const asked = isToldBySummary(request) ? [summary] : [visibleText(request.detail), summary];
  const whole = asked.filter(Boolean).join('\n\n');
  const rows = rowsOf(whole);
  const fits = rows.length <= MAX_DETAIL_ROWS;
  const paragraphs = [
    fits ? whole : `${rows.slice(0, MAX_DETAIL_ROWS).join('\n')}…\n\n${say('dialog.tooLong')}`,
  ];

  if (diff) {
    const changed = diff.hunks.flatMap((hunk) => hunk.lines).filter((line) => !line.startsWith(' '));
    const shown = changed.slice(0, DIFF_LINES).map((line) => firstRow(`${line[0]} ${line.slice(1)}`));
    if (diff.added + diff.removed > shown.length) shown.push('…');
    paragraphs.push([say('dialog.size', { added: diff.added, removed: diff.removed }), ...shown].join('\n'));
  }

  // A reason may repeat a long path, which stands above in full.
  const reason = translate(language, request.reason);
  const session = say('dialog.session', { title: firstRow(request.sessionTitle) });
  paragraphs.push(`${rowsOf(reason).length > 2 ? firstRow(reason) : visibleText(reason)}\n${session}`);

  if (request.subagent) paragraphs.push(say('subagent.asks', { title: firstRow(request.subagent) }));

  // The end of a rule says how much it covers, so one that would be cut is not offered.
  const listed = visibleLine(rules.join(', '));
  const canRemember = fits && rules.length > 0 && rowsOf(listed).length <= MAX_RULE_ROWS;
  if (canRemember) paragraphs.push(say('dialog.rule', { rule: listed }));

  const buttons: ApprovalText['buttons'] = [{ label: say('approval.deny'), answer: { decision: 'deny' } }];
  if (fits) buttons.push({ label: say('approval.once'), answer: { decision: 'allow' } });
  if (canRemember) {
    buttons.push({
      label: say('approval.session'),
      answer: { decision: 'allow', remember: { scope: 'session', rules } },
    });
  }
  buttons.push({ label: say('approval.review'), answer: { decision: 'defer' } });

  const question = visibleLine(translate(language, approvalTitle(request)));
  return {
    message: host ? say('remote.daemon.asks', { host, question }) : question,
    detail: breakable(paragraphs.join('\n\n')),
    buttons,
  };
}

/** About how a dialog wraps a text. A CJK character or a tab takes more than one column. */
function rowsOf(text: string): string[] {
  const rows = [''];
  let used = 0;

  for (const character of text) {
    const width = character === '\t' ? 8 : Math.ceil(Buffer.byteLength(character) / 2);
    if (character === '\n' || used + width > COLUMNS) {
      rows.push('');
      used = 0;
    }
    if (character === '\n') continue;

    rows[rows.length - 1] += character;
    used += width;
  }
  return rows;
}

function firstRow(text: string): string {
  const [row = '', more] = rowsOf(visibleText(text));
  return more === undefined ? row : `${row}…`;
}

/** GTK never breaks a word, and would widen the dialog past the screen. A zero-width space lets it. */
function breakable(text: string): string {
  return text.replace(/\S{40}(?=\S)/gu, '$&\u200B');
}
