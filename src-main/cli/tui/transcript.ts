import { withFileNames } from '../../../resources/translations/attached-text';
import { textOf } from '../../../core/model/protocol';
import type { CallOutcome, EventOf, LoggedEvent, Todo } from '../../../core/session/events';
import { checkOf, type TodoCheck } from '../../../core/session/todo-check';
import { continuesReply } from '../../../core/session/turn-summary';
import { updateCallRow, type CallRow } from '../../../core/view-models/call-row';
import { callInWords, milestoneLine, showNotices, troubleOf } from '../progress';
import { showDiff } from '../show-diff';
import { fit, paint, screenSize, widthOf } from '../styled-text';
import { inWords, say, type Style } from '../terminal';
import { ReplyStream } from './reply-stream';
import type { Scrollback } from './scrollback';

/** Of a change that was made without asking. One that asks is shown whole. */
const MAX_DIFF_LINES = 24;

const OUTCOMES: Record<CallOutcome, [mark: string, style: Style]> = {
  ok: ['✓', 'green'],
  error: ['✗', 'red'],
  denied: ['✗', 'yellow'],
  stopped: ['■', 'yellow'],
  'not-started': ['■', 'dim'],
  unknown: ['?', 'yellow'],
};

const TODOS: Record<Todo['status'], [mark: string, style?: Style]> = {
  pending: ['[ ]'],
  in_progress: ['[›]', 'bold'],
  completed: ['[✓]', 'dim'],
};

const CHECKS: Record<TodoCheck, [mark: string, style: Style]> = {
  passed: ['[✓]', 'green'],
  failed: ['[✗]', 'red'],
  masked: ['[?]', 'yellow'],
  missing: ['[?]', 'yellow'],
};

interface OpenCall extends CallRow {
  /** Whether its diff is on the screen already, as part of a question. */
  wasShown?: boolean;
}

export function todoLine(todo: Todo, width: number): string {
  const check = checkOf(todo);
  const [mark, style] = check ? CHECKS[check] : TODOS[todo.status];
  return paint(fit(`  ${mark} ${todo.content}`, width), style);
}

/** Turns a session's events into finished lines, and holds what is not finished yet. */
export class Transcript {
  readonly reply: ReplyStream;
  readonly calls = new Map<string, OpenCall>();
  /** Unset while earlier turns are being shown. */
  isLive = false;
  private isJoining = false;
  private readonly notices: (event: LoggedEvent) => void;

  /** A subagent's transcript has its `title`, and shows only its calls. */
  constructor(
    private readonly out: Scrollback,
    private readonly title?: string,
  ) {
    this.reply = new ReplyStream((markdown) => out.markdown(markdown));
    this.notices = showNotices(out.tell);
  }

  take(event: LoggedEvent): void {
    if (this.title === undefined) this.takeTalk(event);
    if (this.isLive) this.notices(event);
    if (!('call' in event)) return;

    if (event.type === 'call.opened')
      this.calls.set(event.call, { id: event.call, step: event.step, card: event.card, status: 'queued' });

    const call = this.calls.get(event.call);
    if (call) updateCallRow(call, event);
    if (event.type === 'call.asked' && call) call.wasShown = this.isLive;
    // Milestones come in bursts, so each gets a line that stays. The frame shows any other report.
    if (event.type === 'call.progressed' && event.progress.isMilestone && this.isLive)
      this.out.tell(milestoneLine(event.progress), 'dim');
    if (event.type === 'call.finished') this.finishCall(event, call);
  }

  private takeTalk(event: LoggedEvent): void {
    const { out, reply } = this;
    this.isJoining = continuesReply(event, this.isJoining);

    switch (event.type) {
      case 'turn.started':
      case 'turn.steered':
        reply.finish();
        if (event.text) out.message(withFileNames(event.text));
        for (const { name } of event.images ?? []) out.tell(`  [${name ?? say('tui.image')}]`, 'dim');
        break;
      case 'step.started':
        if (!this.isJoining) reply.finish();
        reply.startStep();
        break;
      case 'step.streamed':
        if (event.kind === 'text') reply.add(event.text);
        break;
      case 'step.replied':
        reply.endStep(textOf(event.blocks));
        break;
      case 'step.failed':
        reply.endStep('');
        break;
      case 'call.opened':
      case 'call.finished':
        reply.finish();
        break;
      case 'turn.ended':
        reply.finish();
        this.calls.clear();
        if (event.problem)
          out.note(inWords(event.problem.message), event.outcome === 'failed' ? 'red' : 'yellow');
        break;
      case 'todos.set':
        // An unfinished list stays in the frame.
        if (event.todos.every(({ status }) => status === 'completed'))
          out.block(event.todos.map((todo) => todoLine(todo, screenSize().columns)));
        break;
      case 'session.rewound':
        if (this.isLive) out.note(say('tui.rewound', { turn: event.toTurn }), 'yellow');
        break;
      default:
    }
  }

  private finishCall(event: EventOf<'call.finished'>, call: OpenCall | undefined): void {
    const { diff, pipeCode } = event;
    const outcome = pipeCode === undefined ? event.outcome : 'error';
    const { columns } = screenSize();
    const [mark, style] = OUTCOMES[outcome];
    this.calls.delete(event.call);

    const change = diff && diff.added + diff.removed > 0 ? `+${diff.added} −${diff.removed}` : undefined;
    const result = outcome === 'ok' ? change : (troubleOf(event) ?? say(`status.${outcome}`));
    const indent = this.title === undefined ? '' : `  ${fit(`[${this.title}]`, Math.floor(columns / 3))} `;
    const room = columns - widthOf(indent) - 2;
    const name = call ? callInWords(call.card) : say('tui.call');

    // The name gives way to the result, down to half of the line.
    const head = fit(name, result ? Math.max(Math.floor(room / 2), room - widthOf(result) - 2) : room);
    const tail = result ? `  ${fit(result, room - widthOf(head) - 2)}` : '';
    this.out.lines([
      `${paint(indent, 'dim')}${paint(mark, style)} ${head}${paint(tail, change ? 'dim' : style)}`,
    ]);

    if (diff && !call?.wasShown) showDiff(diff, this.out.tell, MAX_DIFF_LINES);
  }
}
