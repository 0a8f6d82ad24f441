import { phrase } from '../../../resources/translations';
import { AGENT_NAMES } from '../../../resources/translations/import';
import { estimateText } from '../../model/estimate';
import type { JsonObject } from '../../model/json';
import type { Block } from '../../model/protocol';
import { hideKeys } from '../../model/providers';
import { NO_USAGE } from '../../model/usage';
import { TRIMMED_LENGTH } from '../../session/compaction';
import type { OtherAgent } from '../../session/events';
import { BoundedText, fits } from '../../workspace/bounded-text';
import { mapDiffLines } from '../../workspace/file-diff';
import { cardOf, diffOf, outputOf } from './cards';
import type { Item } from './items';
import type { StagedLog } from './staged-log';

type ItemOf<Kind extends Item['kind']> = Extract<Item, { kind: Kind }>;

/** A call that has no result yet. `id` is the other agent's, and `call` is ours. */
interface OpenCall {
  id: string;
  call: string;
  step: number;
  time: number;
  name?: string;
  input?: JsonObject;
}

/** A longer result keeps its start and its end. The original still has all of it. */
const MAX_RESULT_BYTES = 100_000;

const NO_RESULT = 'Outcome unknown: the imported session has no result of this call.';
const STOPPED = {
  outcome: 'stopped',
  problem: { message: phrase('turn.stopped'), remedy: 'retry' },
} as const;

/** Writes items as the turns of a log. Their steps count as scripted: Cairn asked no model, and paid nothing. */
export class TurnWriter {
  turn: number;
  step: number;
  /** The latest time of any item that was taken. */
  time = 0;
  /** Calls that were given up at the end of their turn. The agent may still be at work on them. */
  unanswered: OpenCall[];

  private open: OpenCall[] = [];
  private running: { request?: number; isAnswered: boolean; isStopped?: boolean; time: number } | undefined;
  private command: ItemOf<'message'> | undefined;
  private parts: ItemOf<'part'>[] = [];
  private results: ItemOf<'result'>[] = [];
  /** When the model was last given something, which is when its next step began. */
  private askedAt = 0;
  /** Estimates of the model's context, for the marks of compactions. */
  private tokens = 0;
  private trimmable = 0;

  constructor(
    private readonly log: StagedLog,
    private readonly agent: OtherAgent,
    private readonly keys: string[],
    after: { turn: number; step: number; unanswered: OpenCall[] },
  ) {
    ({ turn: this.turn, step: this.step, unanswered: this.unanswered } = after);
  }

  async take(item: Item): Promise<void> {
    this.time = Math.max(this.time, item.time);
    if (item.kind === 'result') return void this.results.push(item);

    const reply = this.parts[0]?.reply;
    const isSameStep =
      item.kind === 'part' && item.reply === reply && (reply !== undefined || this.results.length === 0);
    if (!isSameStep) await this.endStep();

    switch (item.kind) {
      case 'part':
        if (this.command) await this.say(this.command);
        this.parts.push(item);
        break;
      case 'message':
        if (item.isCommand) this.command = item;
        else await this.say(item);
        break;
      case 'note':
        this.command = undefined;
        this.resume(item.time);
        this.log.add({ type: 'context.nudge', turn: this.turn, text: this.hide(item.text) }, item.time);
        break;
      case 'compaction':
        this.compact(item);
        break;
      case 'stop':
        if (this.running) this.running.isStopped = true;
    }
    await this.log.write();
  }

  async finish(): Promise<void> {
    await this.endStep();
    this.endTurn();
  }

  private hide(text: string): string {
    return hideKeys(text, this.keys);
  }

  private async say(item: ItemOf<'message'>): Promise<void> {
    const { log, agent: importedFrom } = this;
    const said = await log.store({ ...item, text: this.hide(item.text) });
    this.command = undefined;
    this.tokens += estimateText(said.text);
    this.askedAt = item.time;

    if (item.steers && this.running)
      return log.add({ type: 'turn.steered', turn: this.turn, ...said, queued: '' }, item.time);

    this.endTurn();
    this.unanswered = [];
    log.add({ type: 'turn.started', turn: ++this.turn, ...said, importedFrom }, item.time);
    this.running = { request: log.seq, isAnswered: false, time: item.time };
  }

  /** Work with no message before it goes in a turn that continues the last. */
  private resume(time: number): NonNullable<TurnWriter['running']> {
    if (!this.running) {
      this.log.add({ type: 'turn.started', turn: ++this.turn, importedFrom: this.agent }, time);
      this.askedAt = time;
    }
    return (this.running ??= { isAnswered: true, time });
  }

  private endTurn(): void {
    const { log, running, turn } = this;
    if (!running) return;

    for (const { call, step } of this.open)
      log.add(
        { type: 'call.finished', turn, step, call, outcome: 'unknown', output: NO_RESULT },
        running.time,
      );
    const end = running.isAnswered && !running.isStopped ? ({ outcome: 'answered' } as const) : STOPPED;
    log.add({ type: 'turn.ended', turn, ...end }, running.time);

    this.unanswered.push(...this.open.splice(0));
    this.running = undefined;
  }

  private async endStep(): Promise<void> {
    const parts = this.parts.splice(0).filter(({ part }) => part.type === 'call' || part.text.trim());
    if (parts[0]) this.reply(parts, parts[0]);
    for (const result of this.results.splice(0)) await this.answer(result);
  }

  private reply(parts: ItemOf<'part'>[], { model, time: firstAt }: ItemOf<'part'>): void {
    const running = this.resume(firstAt);
    const ids = { turn: this.turn, step: ++this.step };
    const time = parts.at(-1)?.time ?? firstAt;
    const calls: Required<OpenCall>[] = [];

    const blocks = parts.map(({ part, time: calledAt }, index): Block => {
      // Chat joins a step's blocks with nothing between them.
      const gap = parts.slice(0, index).some((earlier) => earlier.part.type === part.type) ? '\n\n' : '';
      if (part.type !== 'call') return { type: part.type, text: gap + this.hide(part.text) };

      const call = `imported_${ids.step}_${calls.length}`;
      const name = part.name || 'unknown';
      const json = JSON.stringify(part.input, (_, value: unknown) =>
        typeof value === 'string' ? this.hide(value) : value,
      );
      calls.push({
        id: part.id,
        call,
        step: ids.step,
        time: calledAt,
        name,
        input: JSON.parse(json) as JsonObject,
      });
      return { type: 'call', id: call, wireId: call, name, arguments: json };
    });

    const provider = AGENT_NAMES[this.agent];
    const stop = { reason: 'done', raw: 'stop' } as const;
    this.log.add(
      { type: 'step.started', ...ids, provider, model: model || provider },
      Math.min(this.askedAt, firstAt),
    );
    this.log.add(
      { type: 'step.replied', ...ids, blocks, stop, usage: NO_USAGE, cost: 0, isScripted: true },
      time,
    );
    for (const { call, name, input } of calls)
      this.log.add({ type: 'call.opened', ...ids, call, card: cardOf(name, input) }, time);

    for (const block of blocks)
      this.tokens += estimateText(block.type === 'call' ? block.arguments : block.text);
    this.open.push(...calls);
    this.askedAt = time;
    Object.assign(running, { isAnswered: calls.length === 0, isStopped: false, time });
  }

  private async answer(result: ItemOf<'result'>): Promise<void> {
    const waiting = [this.open, this.unanswered].find((calls) => calls.some(({ id }) => id === result.id));
    const [open] =
      waiting?.splice(
        waiting.findIndex(({ id }) => id === result.id),
        1,
      ) ?? [];
    if (!open) return;

    const { call, step, name = '', input = {} } = open;
    const { text, images } = await this.log.store({
      ...result,
      text: bounded(this.hide(outputOf(name, result.text))),
    });
    const diff = result.isError ? undefined : (result.diff ?? (await diffOf(name, input)));

    this.log.add(
      {
        type: 'call.finished',
        turn: this.turn,
        step,
        call,
        outcome: result.isError ? 'error' : 'ok',
        output: text,
        images,
        diff: diff && mapDiffLines(diff, (line) => this.hide(line)),
        exitCode: result.exitCode,
        durationMs: Math.max(0, result.time - open.time),
      },
      result.time,
    );
    this.tokens += estimateText(text);
    this.trimmable += estimateText(text.slice(TRIMMED_LENGTH));
    this.askedAt = result.time;
    if (this.running) this.running.time = result.time;
  }

  /** Without a summary that we can read, the messages stay and only their long results are shortened. */
  private compact({ summary: written, time }: ItemOf<'compaction'>): void {
    const { request, isAnswered } = this.resume(time);
    const summary = this.hide(written).trim();
    const [before, through] = [this.tokens, this.log.seq];
    const except = request === undefined || isAnswered ? [] : [request];

    const change = summary
      ? {
          method: 'summary' as const,
          summary,
          trimmedThrough: 0,
          dropped: { through, except, recap: `<note>${summary}</note>` },
        }
      : { method: 'trim' as const, trimmedThrough: through };
    this.tokens = summary ? estimateText(summary) : before - this.trimmable;
    this.trimmable = 0;

    const after = { system: 0, tools: 0, messages: this.tokens, results: 0 };
    this.log.add(
      { type: 'context.compacted', turn: this.turn, cause: 'window', ...change, before, after },
      time,
    );
    this.command = undefined;
  }
}

function bounded(text: string): string {
  if (fits(text, MAX_RESULT_BYTES)) return text;

  const kept = new BoundedText(MAX_RESULT_BYTES);
  kept.add(text);
  return kept.toString();
}
