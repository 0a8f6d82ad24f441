import { randomBytes } from 'node:crypto';
import { UserError } from '../errors/user-error';
import { hideKeys, knownKeys } from '../model/providers';
import type { QueuedMessage } from '../session/events';
import { storeImages, type GivenImage } from '../session/images';
import type { Session } from '../session/session';
import { parseSlash } from './slash-command';
import { checkMessage, type RunnerServices, type TurnRunner } from './turn-runner';

const MAX_QUEUED = 20;

/** What became of a message: the turn that it started, or its id in the queue, which `turn.started` or `turn.steered` repeats. */
export type Delivery = { turn: number } | { queued: string };

/**
 * The messages that were typed during a turn. They are in the log, so a crash loses none. Each starts
 * a turn of its own when the one before is answered, unless it is sent to steer.
 */
export class MessageQueue {
  /** The sessions whose next queued message starts as soon as they are idle. */
  private readonly due = new WeakSet<Session>();
  private readonly arrivals = new WeakMap<Session, Promise<unknown>>();

  constructor(
    private readonly turns: TurnRunner,
    private readonly services: Pick<RunnerServices, 'loadConfig' | 'env' | 'secrets'>,
  ) {
    turns.on('ended', (session, { outcome }) => {
      // After a stop or a failure, the user decides what comes next.
      if (outcome !== 'answered') this.due.delete(session);
      else if (this.due.has(session)) void this.advance(session);
    });
  }

  /** Starts a turn if the session is free, and otherwise queues. Messages that come at once keep their order. */
  deliver(session: Session, text: string, images: GivenImage[] = [], steers = false): Promise<Delivery> {
    const take = async (): Promise<Delivery> => {
      const isNext = this.due.has(session) && session.state.queue.length > 0;
      if (isNext || this.turns.isRunning(session.id))
        return { queued: await this.add(session, text, images, steers) };

      await this.turns.start(session, text, images);
      return { turn: session.state.turn };
    };

    const delivery = (this.arrivals.get(session) ?? Promise.resolve()).then(take, take);
    this.arrivals.set(session, delivery);
    return delivery;
  }

  /** Goes on with a turn that was stopped or failed. The messages that waited behind it then get their turns. */
  async resume(session: Session): Promise<void> {
    await this.turns.start(session);
    this.due.add(session);
  }

  /** Gives the message's id. */
  async add(session: Session, text: string, given: GivenImage[] = [], steers = false): Promise<string> {
    checkMessage(text, given.length);
    if (session.state.queue.length >= MAX_QUEUED)
      throw new UserError('error.queueFull', { limit: MAX_QUEUED });

    const images = given.length > 0 ? await storeImages(session, given) : undefined;
    const message = {
      id: randomBytes(4).toString('hex'),
      text: await this.masked(text),
      images,
      steers: steers && !parseSlash(text),
    };
    await session.record({ type: 'queue.put', message });

    // The turn may have ended while this was on its way.
    this.due.add(session);
    if (!this.turns.isRunning(session.id) && session.lastEnd?.outcome === 'answered')
      await this.advance(session);
    return message.id;
  }

  async edit(session: Session, id: string, text: string): Promise<void> {
    const masked = await this.masked(text);
    await this.change(session, id, (message) => {
      checkMessage(text, message.images?.length ?? 0);
      return { ...message, text: masked, steers: message.steers && !parseSlash(masked) };
    });
  }

  /** Sends a queued message now: it steers the running turn, or starts a new one. */
  async sendNow(session: Session, id: string): Promise<void> {
    this.due.add(session);
    if (this.turns.isRunning(session.id))
      await this.change(session, id, (message) => ({
        ...message,
        steers: !parseSlash(message.text),
      }));
    else await this.turns.startQueued(session, find(session, id));
  }

  remove(session: Session, id: string): Promise<void> {
    return session.withLock(() => session.record({ type: 'queue.removed', id: find(session, id).id }));
  }

  /** Finds and changes a message without yielding, because the turn may take it at any moment. */
  private change(
    session: Session,
    id: string,
    update: (message: QueuedMessage) => QueuedMessage,
  ): Promise<void> {
    return session.withLock(() => {
      session.log.append({ type: 'queue.put', message: update(find(session, id)) });
      return session.log.sync();
    });
  }

  private async advance(session: Session): Promise<void> {
    const [next] = session.state.queue;
    if (!next) return void this.due.delete(session);

    // A message that cannot start stays in the queue, and sending it by hand says why.
    await this.turns.startQueued(session, next).catch(() => {
      if (!this.turns.isRunning(session.id)) this.due.delete(session);
    });
  }

  private async masked(text: string): Promise<string> {
    const { config } = await this.services.loadConfig(null);
    return hideKeys(text, await knownKeys(config, this.services));
  }
}

function find({ state }: Session, id: string): QueuedMessage {
  const message = state.queue.find((each) => each.id === id);
  if (!message) throw new UserError('error.alreadySent');
  return message;
}
