import { on } from 'node:events';
import type { ContentBlock, StopReason } from '@agentclientprotocol/sdk';
import { parseSlash } from '../../../core/agent/slash-command';
import type { Engine } from '../../../core/engine';
import { problemOf, UserError } from '../../../core/errors/user-error';
import type { TurnEnd } from '../../../core/session/events';
import type { Session } from '../../../core/session/session';
import { phrase, translate, type Phrase, type StringKey } from '../../../resources/translations';
import { Outbox, type Editor } from './editor';
import { messageOf, type Message } from './prompt-content';
import { errorFor } from './request-error';
import { availableCommands, runSlashCommand } from './slash-commands';
import { ToolCalls } from './tool-calls';
import { Transcript } from './transcript';

/** The endings that the protocol has a word for, by the key of their problem. */
const STOP_REASONS: Record<string, StopReason | undefined> = {
  'turn.stepLimit': 'max_turn_requests',
  'turn.costLimit': 'max_turn_requests',
  'turn.stuck': 'max_turn_requests',
  'model.keepsCutting': 'max_tokens',
  'model.overflow': 'max_tokens',
  'model.refusal': 'refusal',
} satisfies Partial<Record<StringKey, StopReason>>;

/** One session, while the editor has it open. */
export class Thread {
  readonly outbox: Outbox;
  readonly calls: ToolCalls;

  private readonly transcript: Transcript;
  /** Aborts the prompts that have come so far. */
  private cancellation = new AbortController();
  private turn: Promise<TurnEnd> | undefined;
  private stopping: Promise<unknown> = Promise.resolve();
  private offered = '';

  /** `cwd` is the folder as the editor names it, which may be through a link. */
  constructor(
    readonly engine: Engine,
    readonly editor: Editor,
    readonly session: Session,
    cwd: string,
  ) {
    this.outbox = new Outbox(editor, session.id);
    this.calls = new ToolCalls(this.outbox, cwd, editor.language);
    this.transcript = new Transcript(this);
  }

  async start(replays: boolean): Promise<void> {
    await this.transcript.follow(replays);
    await this.outbox.sent();

    // An editor drops updates for a session that it does not know yet, so these follow the response.
    setImmediate(() => void Promise.all([this.offerCommands(), this.warnOfSettings()]));
  }

  /** Resolves when the turn has ended and the editor has been sent all of it. */
  async prompt(blocks: ContentBlock[], withdrawn: AbortSignal): Promise<StopReason> {
    const { signal } = this.cancellation;
    // The end of the connection withdraws every request, and the engine then records an interruption.
    const cancel = (): void => void (this.editor.connection.signal.aborted || this.cancel());
    withdrawn.addEventListener('abort', cancel);

    try {
      const end = await this.play(messageOf(blocks), signal);
      return signal.aborted ? 'cancelled' : this.stopReasonOf(end);
    } catch (error) {
      if (signal.aborted) return 'cancelled';
      throw error;
    } finally {
      withdrawn.removeEventListener('abort', cancel);
      await this.offerCommands();
      await this.outbox.sent();
    }
  }

  async cancel(): Promise<void> {
    const { engine, session } = this;
    this.cancellation.abort();
    this.cancellation = new AbortController();

    const stopped = engine.turns.isRunning(session.id) ? engine.turns.stop(session) : undefined;
    // The turn's own failure goes to its prompt.
    this.stopping = Promise.all([stopped, this.turn?.catch(() => {})]);
    // The protocol has one cancellation for all of a session's prompts.
    await Promise.all([this.stopping, engine.call('side.stop', { id: session.id })]);
  }

  async close(): Promise<void> {
    await this.cancel();
    this.transcript.stop();
    await this.outbox.sent();
  }

  inWords(message: Phrase): string {
    return translate(this.editor.language, message);
  }

  private async play({ text, images, files }: Message, signal: AbortSignal): Promise<TurnEnd> {
    const { engine, session } = this;
    const toSend = parseSlash(text) ? await runSlashCommand(this, text) : text;
    if (toSend === undefined) return { outcome: 'answered' };

    // An editor may send its next prompt right behind a cancellation.
    await this.stopping;
    signal.throwIfAborted();

    // The protocol has no queue: each prompt is answered by the end of its own turn.
    if (this.turn || engine.turns.isRunning(session.id)) throw new UserError('error.sessionBusy');
    this.turn = this.send({ text: toSend, images, files }, signal).finally(() => (this.turn = undefined));
    return this.turn;
  }

  private async send(message: Message, signal: AbortSignal): Promise<TurnEnd> {
    const { engine, session } = this;
    const { id } = session;
    const endings = on(engine.turns, 'ended');

    try {
      await engine.call('session.message', { id, ...message });
      // A cancellation that came while the message was on its way found no turn to stop.
      if (signal.aborted) await engine.call('session.stop', { id });

      for await (const [ended, end] of endings) if (ended === session) return end as TurnEnd;
      throw new UserError('error.closing');
    } finally {
      await endings.return?.();
    }
  }

  /** A failure that the protocol has no word for is an error. */
  private stopReasonOf({ outcome, problem }: TurnEnd): StopReason {
    if (outcome === 'stopped' || outcome === 'interrupted') return 'cancelled';
    if (!problem) return 'end_turn';

    const reason = STOP_REASONS[problem.message.key];
    if (!reason && outcome === 'failed') throw errorFor(problem, this.editor.language);

    this.outbox.warn(this.inWords(problem.message));
    return reason ?? 'end_turn';
  }

  /** A turn can add commands, as by writing a skill or by starting a server that has prompts. */
  private async offerCommands(): Promise<void> {
    // Settings that cannot be read leave the list as it is. The next prompt says what is wrong with them.
    const commands = await availableCommands(this).catch(() => undefined);
    if (!commands || JSON.stringify(commands) === this.offered) return;

    this.offered = JSON.stringify(commands);
    this.outbox.send({ sessionUpdate: 'available_commands_update', availableCommands: commands });
  }

  private async warnOfSettings(): Promise<void> {
    const warn = (...parts: Phrase[]): void =>
      this.outbox.warn(parts.map((part) => this.inWords(part)).join(' '));
    const { damagedLines } = this.session.log.progress;
    if (damagedLines > 0) warn(phrase('session.damaged', { count: damagedLines }));

    try {
      const { warnings, untrusted } = await this.engine.loadConfig(this.session.state.workspace);
      for (const warning of warnings) warn(warning);
      if (untrusted) warn(untrusted.message, phrase('acp.trustHint'));
    } catch (error) {
      warn(problemOf(error).message);
    }
  }
}
