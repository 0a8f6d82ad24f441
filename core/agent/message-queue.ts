import { randomBytes } from 'node:crypto';
import { UserError } from '../errors/user-error';
import { hideKeys, knownKeys } from '../model/providers';
import type { QueuedMessage } from '../session/events';
import { storeImages, type GivenImage } from '../session/images';
import type { Session } from '../session/session';
import { parseSlash } from './slash-command';
import { checkMessage, type RunnerServices, type TurnRunner } from './turn-runner';

const MAX_QUEUED = 20;

/**
 * The messages that were typed during a turn. They are in the log, so a crash loses none. Each starts
 * a turn of its own when the one before is answered, unless it is sent to steer.
 */
export class MessageQueue {
  /** The sessions whose queue is to move on as soon as they are free. */
  private readonly due = new WeakSet<Session>();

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

  async add(session: Session, text: string, given: GivenImage[] = [], steers = false): Promise<void> {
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
  }

  async edit(session: Session, id: string, text: string): Promise<void> {
    const masked = await this.masked(text);
    await this.change(session, id, (message) => {
      checkMessage(text, message.images?.length ?? 0);
      return { ...message, text: masked, steers: message.steers && !parseSlash(masked) };
    });
  }

  /** During a turn it steers, and otherwise it starts one. */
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

  /** It is looked up and written in one go, because the turn may take it at any moment. */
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
    await this.turns.startQueued(session, next).catch(() => {});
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
