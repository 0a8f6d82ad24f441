import { totalOf } from '../../../core/agent/token-budget';
import type { SessionState } from '../../../core/session/session-state';
import { exactDollarText, spendText } from '../../../resources/translations/cost-text';
import { markdownLines } from '../markdown';
import { callInWords, draftInWords } from '../progress';
import { fit, hang, inert, paint, screenSize, widthOf, wrap } from '../styled-text';
import { inWords, say } from '../terminal';
import type { Composer } from './composer';
import type { Conversation } from './conversation';
import { layOut, textOf } from './draft';
import type { Frame } from './screen';
import { todoLine } from './transcript';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
export const SPIN_MS = 120;

const MAX_INPUT_ROWS = 10;
const MAX_LIST_ROWS = 6;
const MAX_LABEL = 28;

/** Everything below the scrollback. In a low terminal, what is furthest above the input gives way. */
export function frameOf(conversation: Conversation, composer: Composer, needsGap: boolean): Frame {
  const { columns, rows } = screenSize();
  const height = Math.max(2, rows - 1);
  const { asked, draft } = composer;

  const shown = asked?.draft ?? draft;
  const masked = (text: string): string => (asked?.isSecret ? text.replace(/./gsu, '*') : text);
  const input = layOut(
    { before: masked(shown.before), after: masked(shown.after) },
    Math.max(2, columns - 3),
    Math.min(MAX_INPUT_ROWS, Math.ceil(height / 3)),
  );
  const isBlank = !asked && textOf(draft) === '';
  const typed = isBlank ? [paint(fit(placeholderOf(conversation), columns - 2), 'dim')] : input.rows;

  const menu = menuLines(composer, columns, Math.min(MAX_LIST_ROWS, height - typed.length));
  const below = menu.length > 0 ? menu : [statusLine(conversation, composer, columns)];

  const upper = asked
    ? wrap(paint(inert(asked.question.trim()), 'bold'), columns)
    : workLines(conversation, columns);
  if (needsGap) upper.unshift('');
  const above = upper.slice(Math.max(0, upper.length - (height - typed.length - below.length)));

  return {
    lines: [...above, ...hang(paint('› ', asked ? 'yellow' : 'cyan'), typed), ...below],
    cursor: { x: input.x + 2, y: above.length + input.y },
  };
}

/** The reply so far, the calls that run, the todos and the queue. */
function workLines({ session, transcript, status, asking }: Conversation, width: number): string[] {
  if (!session) return [];

  const { state } = session;
  const spinner = paint(SPINNER.charAt(Math.floor(Date.now() / SPIN_MS) % SPINNER.length), 'cyan');
  const running = [...transcript.calls.values()]
    .filter((call) => call.status === 'running')
    .map(({ card, progress }) =>
      [callInWords(card), !progress?.isMilestone && progress?.message].filter(Boolean).join('  '),
    );
  if (session.draft.current) running.push(draftInWords(session.draft.current));
  if (running.length === 0 && (status === 'running' || status === 'waiting')) running.push(activityOf(state));
  if (asking > 0) running.push(say('side.answering'));

  const queue = state.queue.map(({ text, steers }) =>
    paint(fit(`  ${say(steers ? 'queue.steering' : 'queue.waiting')} › ${text}`, width), 'dim'),
  );

  return [
    // What is past the right edge is not drawn, and Ink would be slow to measure it.
    markdownLines(transcript.reply.unsettled, width).map((line) =>
      line.length > width * 8 ? (wrap(line.slice(0, width * 8), width)[0] ?? '') : line,
    ),
    [
      ...running.map((text) => `${spinner} ${fit(text, width - 2)}`),
      ...todoLines(state, width),
      ...shortened(queue),
    ],
  ].flatMap((lines) => (lines.length > 0 ? [...lines, ''] : []));
}

function activityOf({ wait, isCompacting }: SessionState): string {
  const seconds = wait ? Math.ceil((wait.until - Date.now()) / 1000) : 0;
  if (wait && seconds > 0) return inWords(wait.message) + say('cli.run.wait', { seconds });
  return say(isCompacting ? 'compacted.running' : 'tui.working');
}

function todoLines({ todos }: SessionState, width: number): string[] {
  const next = todos.findIndex(({ status }) => status !== 'completed');
  if (next === -1) return [];

  const start = Math.max(0, Math.min(next - 1, todos.length - MAX_LIST_ROWS));
  return shortened(todos.slice(start).map((todo) => todoLine(todo, width)));
}

function shortened(lines: string[]): string[] {
  const count = lines.length - MAX_LIST_ROWS;
  return count > 0
    ? [...lines.slice(0, MAX_LIST_ROWS), paint(`  ${say('tui.more', { count })}`, 'dim')]
    : lines;
}

function placeholderOf({ session, status, isRunning }: Conversation): string {
  if (session?.state.queue.some(({ steers }) => !steers))
    return say(isRunning ? 'tui.input.steer' : 'tui.input.sendQueued');
  if (isRunning) return say('tui.input.running');
  return say(status === 'paused' || status === 'failed' ? 'tui.input.paused' : 'tui.input.idle');
}

function menuLines({ menu, chosen }: Composer, width: number, height: number): string[] {
  const start = Math.max(0, Math.min(chosen - Math.floor(height / 2), menu.length - height));
  const column = Math.min(MAX_LABEL, Math.max(0, ...menu.map(({ label }) => widthOf(label))));

  return menu.slice(start, start + height).map(({ label, description }, row) => {
    const name = fit(label, column);
    const rest = ' '.repeat(column - widthOf(name) + 2) + fit(description, width - column - 4);
    return start + row === chosen ? paint(`▸ ${name}${rest}`, 'cyan') : `  ${name}${paint(rest, 'dim')}`;
  });
}

function statusLine({ session, choices, folder }: Conversation, composer: Composer, width: number): string {
  if (composer.isAnswerTooLong) return paint(fit(`  ${say('tui.answerTooLong')}`, width), 'red');
  if (composer.asked?.hint) return paint(fit(`  ${composer.asked.hint}`, width), 'dim');

  const { spend, context } = session?.state ?? {};
  const mode = say(`mode.${choices.mode}`);
  const parts = [
    choices.model?.model ?? folder?.model ?? say('tui.noModel'),
    spend?.requests && (spendText(spend, exactDollarText) ?? say('cost.none')),
    context?.window && say('tui.context', { percent: Math.round((100 * totalOf(context)) / context.window) }),
  ];

  const rest = fit(` · ${parts.filter(Boolean).join(' · ')}`, width - widthOf(mode) - 2);
  return `  ${paint(mode, choices.mode === 'bypass' ? 'red' : 'cyan')}${paint(rest, 'dim')}`;
}
