import { once, setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { phrase, type Phrase } from '../../../resources/translations';
import type { LoadedConfig } from '../../config/layers';
import { errorText } from '../../errors/user-error';
import { isLocal } from '../../model/base-url';
import { hideKeys, knownKeys, type KeySources } from '../../model/providers';
import type { RemoteModel } from '../../model/remote-model';
import { emptyConversation } from '../../session/conversation';
import { recordLate, takeInLateEvents } from '../../session/late-events';
import type { Session } from '../../session/session';
import { SPENDING_PAUSE } from '../../session/session-state';
import type { SessionStore } from '../../session/session-store';
import { ToolRegistry } from '../../tools/registry';
import { clip } from '../../workspace/bounded-text';
import { askModel, type Aside, type Router } from '../routing';
import type { Feature, Turn } from '../../agent/feature';
import type { TurnRunner } from '../../agent/turn-runner';

/** More at once could use up a rate limit that the turns need. */
const REMOTE_AT_ONCE = 3;

interface SideServices extends KeySources {
  router: Router;
  sessions: SessionStore;
  turns: () => TurnRunner;
  loadConfig: (folder: string | null) => Promise<LoadedConfig>;
  outlivesTurns: boolean;
}

/** A model that is always busy must not make every session wait in memory. A later review reads what one skipped. */
export const MAX_WAITING_ASIDES = 16;

export interface SideRequest {
  /** Called each time that the request is about to go, which can be much later. Nothing means that it need not. */
  write(turn: Turn, model: RemoteModel): Promise<Aside | undefined> | Aside | undefined;
  /** Set for an answer that is no use after the turn, and so is not worth waiting for a local server. */
  isForThisTurn?: boolean;
}

/** Schedules the requests that nobody waits for, so that they hold up neither a reply nor an exit. */
export class SideRequests implements Feature {
  private readonly closing = new AbortController();
  private readonly jobs = new Set<Promise<unknown>>();
  private readonly local = pLimit(1);
  private readonly remote = pLimit(REMOTE_AT_ONCE);

  constructor(private readonly services: SideServices) {
    setMaxListeners(0, this.closing.signal);
  }

  get outlivesTurns(): boolean {
    return this.services.outlivesTurns;
  }

  /** What cannot be taken in now stays in its file for the next try, and is no reason to fail a turn. */
  beforeTurn({ session }: Turn): Promise<void> {
    return takeInLateEvents(session).catch(() => {});
  }

  afterTurn(turn: Turn): Promise<void> {
    return this.beforeTurn(turn);
  }

  /** Runs work in the background. A failure is noted in the session's trajectory, and nowhere else. */
  start(session: Session, work: () => Promise<void>): void {
    if (this.closing.signal.aborted) return;

    const job = work()
      .catch((error: unknown) => (this.closing.signal.aborted ? undefined : this.report(session, error)))
      // A session that has been deleted, or has no room for its log, has nowhere to say so.
      .catch(() => {})
      .finally(() => this.jobs.delete(job));
    this.jobs.add(job);
  }

  /** The small model's answer, or nothing if it was not asked. Call this inside `start`. */
  async ask(session: Session, request: SideRequest): Promise<string | undefined> {
    const turn = await this.turnOf(session);
    const models = turn ? await this.services.router.modelsFor(turn, 'small') : [];
    let failure: unknown;

    for (const model of models) {
      const mustWait = isLocal(model.endpoint.baseUrl);
      if (mustWait && (request.isForThisTurn || !this.outlivesTurns)) break;
      if ((mustWait ? this.local : this.remote).pendingCount >= MAX_WAITING_ASIDES) break;

      try {
        return await (mustWait
          ? this.local(() => this.sendWhenIdle(session, model, request))
          : this.remote(() => this.send(session, model, request, this.closing.signal)));
      } catch (error) {
        this.closing.signal.throwIfAborted();
        failure = error;
      }
    }
    if (failure) throw failure;
    return undefined;
  }

  /** The session as a turn would see it now, with the config read afresh. Nothing if it is gone or read-only. */
  async turnOf(session: Session): Promise<Turn | undefined> {
    const { sessions } = this.services;
    const { workspace, turn: number } = session.state;
    const isThere = (await sessions.get(session.id).catch(() => null)) === session;
    if (!isThere || session.log.progress.isReadOnly) return undefined;

    const { config, gitHelpers, extensions } = await this.services.loadConfig(workspace);
    return {
      session,
      number,
      config,
      gitHelpers,
      extensions,
      folder: workspace,
      text: undefined,
      workspace: workspace ?? session.scratchFolder,
      conversation: emptyConversation(),
      tools: new ToolRegistry(),
      grants: [],
      keys: await knownKeys(config, this.services),
      signal: this.closing.signal,
    };
  }

  note(session: Session, message: Phrase): Promise<void> {
    return recordLate(session, { type: 'turn.notice', turn: session.state.turn, level: 'info', message });
  }

  /** Resolves when no background work is left. */
  async settled(): Promise<void> {
    while (this.jobs.size > 0) await Promise.all(this.jobs);
  }

  /** Drops every request, and waits only for what is being written. */
  close(): Promise<void> {
    this.closing.abort();
    return this.settled();
  }

  /** A local server answers one request at a time, so this one gives way to any turn and tries again after it. */
  private async sendWhenIdle(
    session: Session,
    model: RemoteModel,
    request: SideRequest,
  ): Promise<string | undefined> {
    const turns = this.services.turns();

    for (;;) {
      while (turns.count > 0) await once(turns, 'changed', { signal: this.closing.signal });

      const attempt = new AbortController();
      const giveWay = (): void => attempt.abort();
      turns.on('changed', giveWay);
      try {
        return await this.send(
          session,
          model,
          request,
          AbortSignal.any([attempt.signal, this.closing.signal]),
        );
      } catch (error) {
        if (!attempt.signal.aborted || this.closing.signal.aborted) throw error;
      } finally {
        turns.off('changed', giveWay);
      }
    }
  }

  private async send(
    session: Session,
    model: RemoteModel,
    request: SideRequest,
    signal: AbortSignal,
  ): Promise<string | undefined> {
    signal.throwIfAborted();
    const turn = await this.turnOf(session);
    const aside = turn && !isOverLimit(turn) ? await request.write(turn, model) : undefined;
    if (!turn || !aside) return undefined;

    signal.throwIfAborted();
    const limited = AbortSignal.any([signal, AbortSignal.timeout(aside.timeoutMs)]);
    const { text, bill } = await askModel(
      turn,
      model,
      { ...aside, text: hideKeys(aside.text, turn.keys) },
      limited,
    );
    await recordLate(session, bill);
    return hideKeys(text, turn.keys);
  }

  private async report(session: Session, error: unknown): Promise<void> {
    const turn = await this.turnOf(session);
    if (turn)
      await this.note(
        session,
        phrase('aside.failed', { detail: clip(hideKeys(errorText(error), turn.keys), 200) }),
      );
  }
}

/** A pause at the limit allows as much again, but only once the user has gone on. */
function isOverLimit({ config: { maxCost }, session: { state } }: Turn): boolean {
  if (maxCost === undefined) return false;
  return (
    state.spend.cost - state.costAtPause >= maxCost || state.ended?.problem?.message.key === SPENDING_PAUSE
  );
}
