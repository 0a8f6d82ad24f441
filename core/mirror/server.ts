import { autorun } from 'mobx';
import { z } from 'zod';
import { diff } from './patches';
import { MIRROR_VERSION, type ClientMessage, type ServerMessage, type Surface, type View } from './protocol';
import { snapshotOf } from './snapshot';

/** Changes within one frame travel together. */
const FRAME_MS = 16;

/** A window shows a few dozen views. Far more than that is a runaway client. */
const MAX_SUBSCRIPTIONS = 1000;

const messageSchema: z.ZodType<ClientMessage> = z.discriminatedUnion('type', [
  z.object({ type: z.literal('hello'), version: z.number() }),
  z.object({ type: z.literal('subscribe'), id: z.int(), kind: z.string(), key: z.string() }),
  z.object({ type: z.literal('unsubscribe'), id: z.int() }),
  z.object({ type: z.literal('call'), id: z.int(), name: z.string(), args: z.unknown().optional() }),
]);

/** The engine's end of one connection. A transport feeds `receive`, and carries what `send` is given. */
export class MirrorServer {
  private readonly subscriptions = new Map<number, { close(): void }>();
  /** Stands for the page that said hello. The next page counts its ids from 1 again. */
  private page: symbol | null = null;

  private whole?: Promise<Surface>;

  /** `surface` has what the first screen needs. `loadWhole` is called once anything else is wanted. */
  constructor(
    private readonly surface: Surface,
    private readonly send: (message: ServerMessage) => void,
    private readonly describeError: (error: unknown) => unknown,
    private readonly loadWhole = async (): Promise<Surface> => surface,
  ) {}

  /** Takes anything. What is not a message of ours has no id to answer to, and is dropped. */
  receive(data: unknown): void {
    const message = messageSchema.safeParse(data).data;

    if (message?.type === 'hello') {
      // A page that has reloaded starts afresh.
      this.close();
      if (message.version === MIRROR_VERSION) this.page = Symbol('page');
      this.send({ type: 'welcome', version: MIRROR_VERSION });
    } else if (message && this.page) {
      const { page } = this;
      const answer = (reply: ServerMessage): void => {
        if (this.page === page) this.send(reply);
      };
      this.handle(message, answer).catch((error: unknown) =>
        answer({ type: 'failed', id: message.id, failure: this.describeError(error) }),
      );
    }
  }

  /** Closes every view. Nothing more is sent or done until the next hello. */
  close(): void {
    this.page = null;
    for (const id of this.subscriptions.keys()) this.unsubscribe(id);
  }

  private async handle(
    message: Exclude<ClientMessage, { type: 'hello' }>,
    answer: (reply: ServerMessage) => void,
  ): Promise<void> {
    if (message.type === 'subscribe') return this.subscribe(message.id, message.kind, message.key);
    if (message.type === 'unsubscribe') return this.unsubscribe(message.id);

    // Once one command has had to wait, all do, so that they start in the order in which they were sent.
    const isAtHand = !this.whole && Object.hasOwn(this.surface.commands, message.name);
    const { commands } = isAtHand ? this.surface : await (this.whole ??= this.loadWhole());
    const command = lookUp(commands, message.name);
    const value = await command.run(command.schema.parse(message.args));
    answer({ type: 'result', id: message.id, value });
  }

  private async subscribe(id: number, kind: string, key: string): Promise<void> {
    this.unsubscribe(id);
    if (this.subscriptions.size >= MAX_SUBSCRIPTIONS)
      throw new Error(`more than ${MAX_SUBSCRIPTIONS} subscriptions`);

    const subscription = { close: (): void => {} };
    this.subscriptions.set(id, subscription);
    const { views } = Object.hasOwn(this.surface.views, kind)
      ? this.surface
      : await (this.whole ??= this.loadWhole());
    const view = await lookUp(views, kind)(key);

    if (this.subscriptions.get(id) === subscription) subscription.close = this.mirror(id, view);
    else view.close();
  }

  private unsubscribe(id: number): void {
    this.subscriptions.get(id)?.close();
    this.subscriptions.delete(id);
  }

  private mirror(id: number, view: View): () => void {
    let sent: unknown;
    let seq = 0;

    const publish = (): void => {
      const state = snapshotOf(view.state);
      const patches = sent === undefined ? undefined : diff(sent, state);
      sent = state;

      if (!patches) this.send({ type: 'snapshot', id, state });
      else if (patches.length > 0) this.send({ type: 'patches', id, seq: ++seq, patches });
    };

    const stop = autorun(publish, {
      scheduler: (run) => (sent === undefined ? run() : setTimeout(run, FRAME_MS)),
    });
    return () => {
      stop();
      view.close();
    };
  }
}

function lookUp<T>(table: Record<string, T>, name: string): T {
  const entry = Object.hasOwn(table, name) ? table[name] : undefined;
  if (entry === undefined) throw new Error(`"${name}" is not offered`);
  return entry;
}
