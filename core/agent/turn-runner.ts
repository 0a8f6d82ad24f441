import { EventEmitter, setMaxListeners } from 'node:events';
import { mkdir, realpath } from 'node:fs/promises';
import { phrase } from '../../resources/translations';
import { problemOf, UserError } from '../errors/user-error';
import { PRIVATE_FOLDER } from '../files/private-modes';
import { hideKeys } from '../model/providers';
import { closingEvents, INTERRUPTED } from '../session/close-turn';
import { emptyConversation, foldConversation } from '../session/conversation';
import type { QueuedMessage, TurnEnd } from '../session/events';
import { storeImages, type GivenImage } from '../session/images';
import type { Session } from '../session/session';
import { hasOpenTurn } from '../session/session-state';
import { firstAnswer } from './feature';
import type { Turn, TurnOptions } from './turn';
import { runLoop } from './loop';
import { settingsAt, type SettingsSources } from './workspace-settings';
import { commandIn, runInline, type Called } from './slash-registry';
import type { Pipeline } from './gate/run-calls';

/** About the largest context window there is. More than this belongs in a file. */
export const MAX_MESSAGE_LENGTH = 2_000_000;

const STOPPED: TurnEnd = {
  outcome: 'stopped',
  problem: { message: phrase('turn.stopped'), remedy: 'retry' },
};

export type RunnerServices = Pipeline & SettingsSources;

export interface StartedTurn {
  /** Never rejects: a failure is one of the ways to end. */
  ended: Promise<TurnEnd>;
}

interface Said {
  text: string | undefined;
  images: GivenImage[];
  queued?: QueuedMessage;
  options?: TurnOptions;
}

interface Running {
  stop: AbortController;
  /** For a subagent, the id of the session that waits for it. */
  parent: string | null;
  /** The ending to log, once the turn has been stopped. */
  stoppedAs?: TurnEnd;
  done?: Promise<unknown>;
}

export function checkMessage(text: string, images: number): void {
  if (text.trim() === '' && images === 0) throw new UserError('error.messageEmpty');
  if (text.length > MAX_MESSAGE_LENGTH)
    throw new UserError('error.messageTooLong', { limit: MAX_MESSAGE_LENGTH });
}

/** Starts and stops turns: one at a time in a session, and any number of sessions at once. */
export class TurnRunner extends EventEmitter<{
  changed: [sessionId: string];
  ended: [session: Session, end: TurnEnd];
}> {
  private readonly running = new Map<string, Running>();
  private readonly held = new Set<string>();
  /** Set once the engine is closing, and starts no more turns. */
  isClosed = false;

  constructor(private readonly services: RunnerServices) {
    super();
    this.setMaxListeners(0);
  }

  /** How many turns are running. Subagents are part of their parent's. */
  get count(): number {
    return [...this.running.values()].filter(({ parent }) => parent === null).length;
  }

  /** How many agents are at work, subagents included, and not just waiting for theirs. */
  get workerCount(): number {
    return [...this.running.keys()].filter((id) => this.descendantsOf(id).length === 0).length;
  }

  get sessionIds(): string[] {
    return [...this.running.keys()];
  }

  isRunning(sessionId: string): boolean {
    return this.running.has(sessionId);
  }

  /** Whether a session is the other one, or a subagent at any depth that is at work for it. */
  worksFor(sessionId: string, other: string): boolean {
    const parent = this.running.get(sessionId)?.parent;
    return sessionId === other || (typeof parent === 'string' && this.worksFor(parent, other));
  }

  /**
   * Starts a turn, or with no text continues the last. It resolves once the message is safely in the
   * log. If it rejects, the message was not taken, and the caller still has it.
   */
  async start(
    session: Session,
    text?: string,
    images: GivenImage[] = [],
    options?: TurnOptions,
  ): Promise<StartedTurn> {
    if (text !== undefined || session.state.turn === 0) checkMessage(text ?? '', images.length);
    return this.begin(session, { text, images, options });
  }

  /** Starts a turn with a message from the session's queue, which leaves the queue in the same write. */
  startQueued(session: Session, queued: QueuedMessage): Promise<StartedTurn> {
    return this.begin(session, { text: queued.text, images: [], queued });
  }

  private async begin(session: Session, said: Said): Promise<StartedTurn> {
    if (this.isClosed) throw new UserError('error.closing');
    if (this.running.has(session.id) || this.held.has(session.id)) throw new UserError('error.sessionBusy');

    const { parent } = session.state;
    const delegation = said.options?.delegation;
    if (parent && !delegation) throw new UserError('error.subagentSession', { id: parent }, 'settings');
    delegation?.parent.signal.throwIfAborted();

    const running: Running = { stop: new AbortController(), parent: delegation?.parent.session.id ?? null };
    setMaxListeners(0, running.stop.signal);
    this.running.set(session.id, running);
    this.emit('changed', session.id);

    return new Promise((resolve, reject) => {
      const ended = session
        .withLock(() => this.play(session, said, running, () => resolve({ ended })))
        .catch((error: unknown): TurnEnd => {
          reject(error);
          return { outcome: 'failed', problem: problemOf(error) };
        })
        .finally(() => {
          this.running.delete(session.id);
          this.emit('changed', session.id);
        });
      running.done = ended.then((end) => this.emit('ended', session, end));
    });
  }

  /** Runs work that no turn may overlap, such as a rewind, holding the session's lock. */
  async whileIdle<T>(session: Session, work: () => Promise<T>): Promise<T> {
    if (session.state.parent)
      throw new UserError('error.subagentSession', { id: session.state.parent }, 'settings');
    if (this.running.has(session.id) || this.held.has(session.id)) throw new UserError('error.sessionBusy');

    this.held.add(session.id);
    return session.withLock(work).finally(() => this.held.delete(session.id));
  }

  /** Resolves when the turn has ended. A caller that enforces its own limit passes the `end` to log. */
  async stop(session: Session, end: TurnEnd = STOPPED): Promise<void> {
    const running = this.running.get(session.id);
    if (running) {
      await Promise.all([running, ...this.descendantsOf(session.id)].map((each) => this.halt(each, end)));
      return;
    }

    await session.log.catchUp();
    await session.recover();
    if (hasOpenTurn(session.state) && !session.lastEnd) throw new UserError('error.sessionElsewhere');
  }

  /** Interrupts every turn, and starts no more. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.running.values()].map((running) => this.halt(running, INTERRUPTED)));
  }

  private descendantsOf(sessionId: string): Running[] {
    return [...this.running].flatMap(([id, running]) =>
      running.parent === sessionId ? [running, ...this.descendantsOf(id)] : [],
    );
  }

  private async halt(running: Running, end: TurnEnd): Promise<void> {
    running.stoppedAs ??= end;
    running.stop.abort();
    await running.done;
  }

  private async play(
    session: Session,
    { text, images: given, queued, options = {} }: Said,
    running: Running,
    onTaken: () => void,
  ): Promise<TurnEnd> {
    const { features } = this.services;
    const turn = await this.prepare(session, text, options, running.stop.signal);
    const unfollow = await session.log.follow((event) => foldConversation(turn.conversation, event));

    try {
      if (text === undefined)
        turn.script ??= await firstAnswer(features, (feature) => feature.continues?.(turn));

      // A command that was cut short before it was filled in starts over when the turn is continued.
      const typed = turn.text ?? turn.conversation.untouchedRequest;
      // Only the user's own messages can be slash commands, and not a subagent's or a script's.
      const isUsers = turn.isUsersMessage ?? (!turn.delegation && !turn.script);
      const called = isUsers ? await commandIn(typed, features, turn) : undefined;
      if (called?.command.kind === 'action')
        throw new UserError('slash.notMessage', { name: called.command.name });

      const isCommand = called?.command.kind === 'turn' || undefined;
      for (const feature of isCommand ? [] : features) await feature.beforeTurn?.(turn);
      if (turn.text !== undefined && !isCommand && isUsers)
        for (const feature of features) await feature.beforeMessage?.(turn, turn.text);

      const images = given.length > 0 ? await storeImages(session, given) : queued?.images;
      const origin = { isCommand, queued: queued?.id };
      session.log.append({ type: 'turn.started', turn: turn.number, text: turn.text, images, ...origin });
      await session.log.saveCache();
      onTaken();

      const end = await this.run(turn, called).catch(
        (error: unknown): TurnEnd => running.stoppedAs ?? { outcome: 'failed', problem: problemOf(error) },
      );
      return await this.finish(turn, end);
    } finally {
      unfollow();
    }
  }

  private async run(turn: Turn, called: Called | undefined): Promise<TurnEnd> {
    const pipeline = { ...this.services, tools: turn.tools };
    const { command, argument = '' } = called ?? {};
    if (command?.kind === 'turn') return command.run(turn, argument);

    if (command?.kind === 'prompt') {
      const text = await command.expand(turn, argument, (calls) =>
        runInline(turn, command.name, calls, pipeline),
      );
      turn.text = hideKeys(text, turn.keys);
      turn.session.log.append({ type: 'turn.expanded', turn: turn.number, text: turn.text });
    }
    return turn.script ? turn.script(turn) : runLoop(turn, pipeline);
  }

  private async prepare(
    session: Session,
    text: string | undefined,
    options: TurnOptions,
    signal: AbortSignal,
  ): Promise<Turn> {
    const { features, tools } = this.services;
    const { parent, config } = options.delegation ?? {};
    const { folder, gitHelpers, extensions, keys, ...rest } =
      parent ?? (await settingsAt(this.services, session.state.workspace));
    if (session.state.workspace === null)
      await mkdir(session.scratchFolder, { recursive: true, mode: PRIVATE_FOLDER });

    const { copy } = session.state;
    const workspace = copy ?? parent?.workspace ?? folder ?? (await realpath(session.scratchFolder));
    const settings = {
      folder: folder && (copy ?? folder),
      workspace,
      config: config ?? rest.config,
      gitHelpers,
      extensions,
      keys,
      sessionId: session.root.id,
    };
    const sets = await Promise.all(features.map(async (feature) => feature.toolSets?.(settings) ?? []));

    const turn: Turn = {
      ...options,
      ...settings,
      session,
      text: text && hideKeys(text, keys),
      number: session.state.turn + 1,
      conversation: emptyConversation(),
      tools: tools.forTurn(
        sets.flat(),
        (tool) => features.every((feature) => feature.offers?.(turn, tool) ?? true),
        (tool) => tool.isSetUp?.(settings.config, session) ?? true,
      ),
      grants: parent?.grants ?? [],
      limits: parent?.limits ?? { ask: [], deny: [] },
      isUnattended: (parent ?? options).isUnattended,
      signal,
    };
    return turn;
  }

  /** Closes the log and tells every feature. A fault in one of these does not keep the rest from happening. */
  private async finish(turn: Turn, reached: TurnEnd): Promise<TurnEnd> {
    const { state, log } = turn.session;
    let end = reached;

    const attempt = async (work: () => Promise<void> | void): Promise<void> => {
      try {
        await work();
      } catch (error) {
        end = { outcome: 'failed', problem: problemOf(error) };
        turn.session.unloggedEnd = { turn: turn.number, end };
      }
    };

    await attempt(() => {
      for (const event of closingEvents(state, end)) log.append(event);
      return log.sync();
    });
    for (const feature of this.services.features) await attempt(() => feature.afterTurn?.(turn, end));
    return end;
  }
}
