import { resolve } from 'node:path';
import type { ToolCall, ToolCallContent, ToolCallUpdate, ToolKind } from '@agentclientprotocol/sdk';
import { parseJson } from '../../../core/model/json';
import { callsOf } from '../../../core/model/protocol';
import type { Card, EventOf, LoggedEvent, Progress } from '../../../core/session/events';
import { progressInWords } from '../../../core/session/progress-words';
import type { Session } from '../../../core/session/session';
import { newCallRow } from '../../../core/view-models/call-row';
import type { FileDiff } from '../../../core/workspace/file-diff';
import { phrase, translate, type Language } from '../../../resources/translations';
import { placedLines, remarkOn } from '../../../resources/translations/document-diff';
import { visibleText } from '../../../resources/translations/visible-text';
import type { Outbox } from './editor';
import { fenced, literal } from './markdown';

const KINDS: Record<Card['view'], ToolKind> = {
  terminal: 'execute',
  diff: 'edit',
  file: 'read',
  list: 'search',
  plan: 'switch_mode',
  text: 'other',
};

/** Each update repeats those that are shown, because it replaces the call's content. */
const MAX_MILESTONES = 20;

interface OpenCall {
  card: Card;
  arguments: string;
  isShown: boolean;
  milestones: string[];
}

export function textContent(text: string): ToolCallContent {
  return { type: 'content', content: { type: 'text', text } };
}

function listOf(lines: string[]): ToolCallContent {
  return textContent(lines.map((line) => `- ${line}`).join('\n'));
}

/** Shows the calls of a session and of its subagents. A call's id is that of the approval that it may ask for. */
export class ToolCalls {
  private readonly open = new Map<string, OpenCall>();
  /** The results of calls with milestones. One may be about to become the answer, which is shown once. */
  private heldBack: ToolCallUpdate[] = [];

  constructor(
    private readonly outbox: Outbox,
    private readonly cwd: string,
    private readonly language: Language,
  ) {}

  isOpen(toolCallId: string): boolean {
    return this.open.has(toolCallId);
  }

  take({ id: sessionId, state }: Session, event: LoggedEvent): void {
    if (!state.parent && (event.type === 'step.replied' || event.type === 'turn.ended'))
      this.release(event.type === 'step.replied' && event.isRelayed === true);

    if (event.type === 'step.replied') {
      for (const call of callsOf(event.blocks)) {
        const { card } = newCallRow(call, event.step);
        this.open.set(`${sessionId}/${call.id}`, {
          card,
          arguments: call.arguments,
          isShown: false,
          milestones: [],
        });
      }
    }

    const toolCallId = 'call' in event ? `${sessionId}/${event.call}` : '';
    const call = this.open.get(toolCallId);
    if (!call) return;

    const describe = (): Omit<ToolCall, 'toolCallId'> => ({
      ...this.describe(call.card, state.parent ? state.title : undefined),
      rawInput: parseJson(call.arguments),
    });
    const update = (changes: Omit<ToolCallUpdate, 'toolCallId'>): void => {
      if (!call.isShown)
        this.outbox.send({ sessionUpdate: 'tool_call', toolCallId, status: 'pending', ...describe() });
      call.isShown = true;
      if (Object.keys(changes).length > 0)
        this.outbox.send({ sessionUpdate: 'tool_call_update', toolCallId, ...changes });
    };

    switch (event.type) {
      case 'call.opened':
        // A hook that rewrites the arguments opens the call a second time.
        Object.assign(call, { card: event.card, arguments: event.arguments ?? call.arguments });
        update(call.isShown ? describe() : {});
        break;
      case 'call.started':
        update({ status: 'in_progress' });
        break;
      case 'call.progressed':
        if (event.progress.message) update({ content: this.advance(call, event.progress) });
        break;
      case 'call.finished':
        if (event.outcome === 'ok' && call.milestones.length > 0) {
          this.heldBack.push({ toolCallId, ...this.resultOf(call.card, event) });
          update({ status: 'completed', content: [listOf(call.milestones)] });
        } else update(this.resultOf(call.card, event));
        this.open.delete(toolCallId);
        break;
      default:
    }
  }

  /** `subagent` is the task of the one whose call it is. */
  describe(card: Card, subagent?: string): Omit<ToolCall, 'toolCallId'> {
    const parts = [subagent && `[${subagent}]`, translate(this.language, card.label), card.subject];
    const path = this.pathOf(card);

    return {
      title: visibleText(parts.filter(Boolean).join(' ')).replaceAll('\n', ' ⏎ '),
      name: card.tool,
      kind: card.deed ?? KINDS[card.view],
      // The subject of a patch is a list of paths.
      locations: path === undefined || card.subject.includes(', ') ? [] : [{ path }],
    };
  }

  /** The log keeps hunks and not whole files, so each hunk is a diff of its own. */
  diffsOf(card: Card, diff: FileDiff): ToolCallContent[] {
    const side = (lines: string[], without: string): string =>
      lines.flatMap((line) => (line.startsWith(without) ? [] : `${line.slice(1)}\n`)).join('');

    const hunks = diff.hunks.map(({ path: own, ...hunk }): ToolCallContent => {
      const lines = placedLines(hunk);
      const path = own === undefined ? this.pathOf(card) : resolve(this.cwd, own);
      // An editor would take a document's diff for the file's own text.
      if (path === undefined || hunk.places) return textContent(fenced(lines.join('\n')));
      return { type: 'diff', path, oldText: side(lines, '+') || null, newText: side(lines, '-') };
    });
    const remark = remarkOn(diff);
    if (remark) hunks.unshift(textContent(translate(this.language, phrase(remark))));
    if (diff.omitted === 0) return hunks;
    return [
      ...hunks,
      textContent(translate(this.language, phrase('cli.approve.omitted', { count: diff.omitted }))),
    ];
  }

  /** Milestones stay, and any other report gives way to the next. */
  private advance(call: OpenCall, progress: Progress): ToolCallContent[] {
    const line = literal(progressInWords(progress, this.language));
    if (progress.isMilestone) call.milestones = [...call.milestones, line].slice(-MAX_MILESTONES);

    return [
      ...(call.milestones.length > 0 ? [listOf(call.milestones)] : []),
      ...(progress.isMilestone ? [] : [textContent(line)]),
    ];
  }

  private release(isRelayed: boolean): void {
    for (const result of isRelayed ? [] : this.heldBack)
      this.outbox.send({ sessionUpdate: 'tool_call_update', ...result });
    this.heldBack = [];
  }

  private resultOf(card: Card, event: EventOf<'call.finished'>): Omit<ToolCallUpdate, 'toolCallId'> {
    const { outcome, output, reason, diff } = event;
    const content = diff ? this.diffsOf(card, diff) : [];

    // A denial's output is addressed to the model.
    if (reason) content.push(textContent(literal(translate(this.language, reason))));
    else if (output) content.push(textContent(fenced(output)));

    const status = outcome === 'ok' && event.pipeCode === undefined ? 'completed' : 'failed';
    // An accepted plan stays in view.
    if (card.view === 'plan' && outcome === 'ok') return { status };

    const paths = new Set(diff?.hunks.flatMap(({ path }) => path ?? []));
    const locations = [...paths].map((path) => ({ path: resolve(this.cwd, path) }));
    return { status, content, ...(locations.length > 0 && { locations }) };
  }

  /** The subject of these views is a path, unless it was too long to be kept whole. */
  private pathOf({ view, subject }: Card): string | undefined {
    const isPath = (view === 'diff' || view === 'file') && subject !== '' && !subject.endsWith('…');
    return isPath ? resolve(this.cwd, subject) : undefined;
  }
}
