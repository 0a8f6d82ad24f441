import type { Answer, ApprovalRequest, ShownCall } from '../../core/permissions/approval-broker';
import { phrase, sayIn, translate, type Language, type Phrase, type Say } from '../../resources/translations';
import {
  approvalTitle,
  expiryOf,
  isToldBySummary,
  overallSummary,
  reasonsOf,
  shownCalls,
} from '../../resources/translations/approval-wording';
import { visibleLine, visibleText } from '../../resources/translations/visible-text';

/** A native dialog does not scroll, so more rows than this could run off the screen unread. */
const MAX_DETAIL_ROWS = 8;
const MAX_RULE_ROWS = 4;
const MAX_REASONS = 4;
const COLUMNS = 64;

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
  const inWords = (line: Phrase): string => visibleLine(translate(language, line));
  const { card, undo, subagent, expiresAt } = request;

  const whole = whatHappens(request, inWords);
  const rows = rowsOf(whole);
  const reasons = [...new Set(reasonsOf(request).map((reason) => plainReason(reason, inWords)))];
  const fits = rows.length <= MAX_DETAIL_ROWS && reasons.length <= MAX_REASONS;
  const cut = rows.length > MAX_DETAIL_ROWS ? `${rows.slice(0, MAX_DETAIL_ROWS).join('\n')}…` : whole;
  const lasting = lastingAnswer(request, fits, say);

  const paragraphs = [
    [cut],
    [!fits && say('dialog.tooLong')],
    [card.purpose && inWords(phrase('approval.purpose', { text: card.purpose }))],
    [...reasons.slice(0, MAX_REASONS), undo && inWords(undo)],
    [lasting?.meaning],
    [
      say('dialog.session', { title: firstRow(request.sessionTitle) }),
      subagent && say(request.isAttempt ? 'board.asks' : 'subagent.asks', { title: firstRow(subagent) }),
      expiresAt && inWords(expiryOf(expiresAt, language)),
    ],
  ].map((lines) => lines.filter(Boolean).join('\n'));

  const buttons: ApprovalText['buttons'] = [{ label: say('approval.deny'), answer: { decision: 'deny' } }];
  if (fits) buttons.push({ label: say('approval.once'), answer: { decision: 'allow' } });
  if (lasting) buttons.push({ label: lasting.label, answer: lasting.answer });
  buttons.push({ label: say('approval.review'), answer: { decision: 'defer' } });

  const question = inWords(approvalTitle(request));
  return {
    message: host ? say('remote.daemon.asks', { host, question }) : question,
    detail: breakable(paragraphs.filter(Boolean).join('\n\n')),
    buttons,
  };
}

function whatHappens(request: ApprovalRequest, inWords: (line: Phrase) => string): string {
  const summary = request.summary.map(inWords).join('\n');
  if (isToldBySummary(request)) return summary;

  if (request.card.view !== 'diff' && !request.edits)
    return [visibleText(request.detail), summary].filter(Boolean).join('\n\n');

  const calls = shownCalls<ShownCall>(request);
  const lines = [...new Set(calls.map(({ card }) => card.subject))].flatMap((path) => {
    const edits = calls.filter(({ card }) => card.subject === path);
    const changes = edits.filter((edit) => !isToldBySummary(edit));
    return [
      ...(changes.length > 0 ? [fileLine(path, changes)] : []),
      ...edits.flatMap((edit) => edit.summary),
    ];
  });
  return [...lines, ...overallSummary(request)].map(inWords).join('\n');
}

function fileLine(path: string, edits: ShownCall[]): Phrase {
  if (edits.some(({ diff }) => !diff)) return phrase('dialog.changeUnseen', { path });

  const isNew = edits[0]?.card.label.key === phrase('tool.create').key;
  // A document has no lines to count.
  if (edits.some(({ diff }) => diff?.document))
    return phrase(isNew ? 'dialog.createDocument' : 'dialog.changeUnseen', { path });

  const sum = (side: 'added' | 'removed'): number =>
    edits.reduce((total, { diff }) => total + (diff?.[side] ?? 0), 0);
  const [added, removed] = [sum('added'), sum('removed')];
  return isNew
    ? phrase('dialog.create', { path, added: added - removed })
    : phrase('dialog.change', { path, added, removed });
}

/** A reason may repeat a long path, which stands above in full. */
function plainReason(reason: Phrase, inWords: (line: Phrase) => string): string {
  const text = inWords(reason.key === phrase('reason.askRule').key ? phrase('dialog.askRule') : reason);
  return rowsOf(text).length > 3 ? firstRow(text) : text;
}

/** The one answer that reaches past this request: the folder if it is offered, and else the session. The card has them all. */
function lastingAnswer(
  request: ApprovalRequest,
  fits: boolean,
  say: Say,
): { label: string; meaning: string; answer: Answer } | undefined {
  const { folderMode, rules } = request;
  if (folderMode) {
    const meaning = `${say('dialog.offer', { what: say(`folderMode.${folderMode}`) })} ${say('folderMode.takeBack')}`;
    return { label: say('folderMode.offer'), meaning, answer: { decision: 'work-in-folder' } };
  }

  // A plain yes to a hook or a server already holds for the session.
  if (request.card.label.key === phrase('program.start').key) {
    const answer = { decision: 'allow', remember: { scope: 'project', rules } } as const;
    const isOffered = fits && request.hasFolder && rules.length > 0;
    return isOffered
      ? { label: say('approval.project'), meaning: say('program.alwaysMeans'), answer }
      : undefined;
  }

  // The end of a rule says how much it covers, so one that would be cut is not offered.
  const what = visibleLine([...new Set(rules.map((rule) => inPlainWords(rule, say)))].join(', '));
  if (!fits || !what || isToldBySummary(request) || rowsOf(what).length > MAX_RULE_ROWS) return undefined;

  return {
    label: say('approval.session'),
    meaning: say('dialog.covers', { what }),
    answer: { decision: 'allow', remember: { scope: 'session', rules } },
  };
}

/** What a rule that the gate has suggested would let through. */
function inPlainWords(rule: string, say: Say): string {
  const [, tool, pattern] = /^([^(]+)\(([^]+)\)$/.exec(rule) ?? [];
  if (pattern === undefined) return say('dialog.covers.tool', { text: rule });

  switch (tool) {
    case 'Bash':
      return pattern.endsWith(' *')
        ? say('dialog.covers.commands', { text: pattern.slice(0, -2) })
        : say('dialog.covers.command', { text: pattern });
    case 'WebFetch':
      return say('dialog.covers.host', { text: pattern.replace(/^domain:/, '') });
    case 'Edit':
      return say('dialog.covers.edit');
    case 'Read':
      return say('dialog.covers.read');
    default:
      return say('dialog.covers.action', { tool: tool ?? '', text: pattern });
  }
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
