import type { ContentBlock, SessionUpdate } from '@agentclientprotocol/sdk';
import { isGoalMet } from '../../../core/features/goals';
import { textOf, type Image } from '../../../core/model/protocol';
import type { EventOf, LoggedEvent } from '../../../core/session/events';
import { readImage } from '../../../core/session/images';
import { standingEvents } from '../../../core/session/standing-events';
import { continuesReply } from '../../../core/session/turn-summary';
import { phrase } from '../../../resources/translations';
import type { Thread } from './thread';

const CHUNKS = { reasoning: 'agent_thought_chunk', text: 'agent_message_chunk' } as const;
const KINDS = ['reasoning', 'text'] as const;
type Kind = (typeof KINDS)[number];

/** Turns a session's log into the updates from which an editor draws it. */
export class Transcript {
  /** By session: the thread's own, and those of its subagents. */
  private readonly subscriptions = new Map<string, () => void>();
  private isLive = false;
  private isStopped = false;
  /** What has been streamed of the step in progress. A replay holds it back, since the reply has all of it. */
  private streamed: Record<Kind, string> = { reasoning: '', text: '' };
  private messageId = '';
  private joinsNextStep = false;
  /** By kind, the latest update that tells a state and not an event. */
  private readonly states = new Map<string, string>();

  constructor(private readonly thread: Thread) {}

  async follow(replays: boolean): Promise<void> {
    const { session, outbox } = this.thread;

    // Another process may be adding to the log, so this goes on until nothing is left.
    for (let from = replays ? 0 : Infinity; from < session.log.progress.offset;) {
      const to = session.log.progress.offset;
      for await (const events of standingEvents(session, from, to)) {
        for (const event of events) this.take(event);
        await outbox.sent();
      }
      from = to;
    }
    if (this.isStopped) return;

    this.releaseStreamed();
    this.isLive = true;
    // The response names the mode, and an editor starts with no plan.
    this.states.set('current_mode_update', JSON.stringify(this.modeUpdate()));
    this.states.set('plan', JSON.stringify({ sessionUpdate: 'plan', entries: [] }));
    this.sendStates();

    const listen = (event: LoggedEvent): void => {
      this.take(event);
      if (event.type !== 'step.streamed') this.sendStates();
    };
    this.subscriptions.set(session.id, session.log.subscribe(listen));
  }

  stop(): void {
    this.isStopped = true;
    for (const unsubscribe of this.subscriptions.values()) unsubscribe();
  }

  private take(event: LoggedEvent): void {
    const { session, outbox, calls } = this.thread;
    this.joinsNextStep = continuesReply(event, this.joinsNextStep);

    switch (event.type) {
      case 'turn.started':
      case 'turn.steered':
        // The editor shows its own prompts. Any other was sent earlier, or by another process.
        if (!this.isLive || !session.log.isWriting) this.showUser(event);
        break;
      case 'step.started':
        if (!this.joinsNextStep) this.messageId = String(event.seq);
        this.joinsNextStep = false;
        this.streamed = { reasoning: '', text: '' };
        break;
      case 'step.streamed':
        this.streamed[event.kind] += event.text;
        if (this.isLive) this.showAgent(event.kind, event.text);
        break;
      case 'step.replied':
        this.finishReply(event);
        break;
      case 'turn.ended':
        if (!this.isLive) this.releaseStreamed();
        this.streamed = { reasoning: '', text: '' };
        break;
      case 'turn.notice':
        if (
          this.isLive &&
          (event.level === 'warning' || event.waitMs !== undefined || isGoalMet(event.message))
        )
          outbox.warn(this.thread.inWords(event.message));
        break;
      case 'context.compacted':
        if (this.isLive) outbox.warn(this.thread.inWords(phrase(`compacted.${event.method}`)));
        break;
      case 'agent.started':
        // One that cannot be opened still has its report shown, as the result of its call.
        if (this.isLive) this.followSubagent(event.session).catch(() => {});
        break;
      default:
    }
    calls.take(session, event);
  }

  /** Its session is open already, so this is done before its turn can begin. Only its calls are shown. */
  private async followSubagent(id: string): Promise<void> {
    const child = await this.thread.engine.sessions.get(id);
    const unsubscribe = child.log.subscribe((event) => {
      this.thread.calls.take(child, event);
      if (event.type === 'agent.started') this.followSubagent(event.session).catch(() => {});
      if (event.type !== 'turn.ended') return;

      unsubscribe();
      this.subscriptions.delete(id);
    });
    this.subscriptions.set(id, unsubscribe);
  }

  private showUser({ seq, text, images = [] }: EventOf<'turn.started' | 'turn.steered'>): void {
    const { session, outbox } = this.thread;
    const chunkOf = (content: ContentBlock): SessionUpdate => ({
      sessionUpdate: 'user_message_chunk',
      messageId: String(seq),
      content,
    });
    const contentOf = async (image: Image): Promise<ContentBlock> => {
      const data = await readImage(session, image).catch(() => undefined);
      return data ? { type: 'image', data, mimeType: image.mediaType } : { type: 'text', text: image.name };
    };

    if (text) outbox.send(chunkOf({ type: 'text', text }));
    for (const image of images) outbox.send(contentOf(image).then(chunkOf));
  }

  private showAgent(kind: Kind, text: string): void {
    if (text === '') return;

    const messageId = `${this.messageId}-${kind}`;
    this.thread.outbox.send({ sessionUpdate: CHUNKS[kind], messageId, content: { type: 'text', text } });
  }

  /** Sends what the editor does not have yet. What it has cannot be taken back, and is not repeated. */
  private finishReply({ blocks }: EventOf<'step.replied'>): void {
    for (const kind of KINDS) {
      const [whole, shown] = [textOf(blocks, kind), this.isLive ? this.streamed[kind] : ''];
      if (whole.startsWith(shown)) this.showAgent(kind, whole.slice(shown.length));
    }
    this.streamed = { reasoning: '', text: '' };
  }

  /** For a step that has got no further than this. */
  private releaseStreamed(): void {
    for (const kind of KINDS) this.showAgent(kind, this.streamed[kind]);
  }

  private modeUpdate(): SessionUpdate {
    return { sessionUpdate: 'current_mode_update', currentModeId: this.thread.session.state.mode };
  }

  /** Many events can change these, a rewind among them, so they are read from the state. */
  private sendStates(): void {
    const { todos, title, context, spend } = this.thread.session.state;
    const entries = todos.map(({ content, status }) => ({ content, status, priority: 'medium' as const }));
    const updates: SessionUpdate[] = [this.modeUpdate(), { sessionUpdate: 'plan', entries }];

    if (title) updates.push({ sessionUpdate: 'session_info_update', title });
    if (context?.window) {
      const used = Math.round(context.system + context.tools + context.messages + context.results);
      const cost = spend.cost > 0 ? { amount: spend.cost, currency: 'USD' } : undefined;
      updates.push({ sessionUpdate: 'usage_update', used, size: context.window, cost });
    }

    for (const update of updates) {
      const text = JSON.stringify(update);
      if (this.states.get(update.sessionUpdate) !== text) this.thread.outbox.send(update);
      this.states.set(update.sessionUpdate, text);
    }
  }
}
