import { once, setMaxListeners } from 'node:events';
import pLimit from 'p-limit';
import { phrase, type Phrase } from '../../../resources/translations';
import { errorText } from '../../errors/user-error';
import { isLocal } from '../../model/base-url';
import { hideKeys, knownKeys } from '../../model/providers';
import type { RemoteModel } from '../../model/remote-model';
import { recordLate } from '../../session/late-events';
import type { Session } from '../../session/session';
import { clip } from '../../workspace/bounded-text';
import { askModel, isOverLimit, limitedBy, type Aside, type Router } from '../routing';
import type { Services } from '../../agent/services';
import type { SessionContext } from '../../agent/turn';

/** More at once could use up a rate limit that the turns need. */
const REMOTE_AT_ONCE = 3;

export type SideServices = Pick<Services, 'env' | 'secrets' | 'sessions' | 'turns' | 'loadConfig'>;

export type SideContext = SessionContext & { workspace: string };

/** A model that is always busy must not make every session wait in memory. A later review reads what one skipped. */
export const MAX_WAITING_ASIDES = 16;

export interface SideRequest {
  /** Called each time that the request is about to go, which can be much later. Nothing means that it need not. */
  write(context: SideContext, model: RemoteModel): Promise<Aside | undefined> | Aside | undefined;
  /** Set for an answer that is no use after the turn, and so is not worth waiting for a local server. */
  isForThisTurn?: boolean;
}

/** Schedules the requests that nobody waits for, so that they hold up neither a reply nor an exit. */
export class SideRequests {
  private readonly closing = new AbortController();
  private readonly jobs = new Set<Promise<unknown>>();
  private readonly local = pLimit(1);
  private readonly remote = pLimit(REMOTE_AT_ONCE);

  constructor(
    private readonly services: SideServices,
    private readonly router: Router,
    /** Whether the process stays after a turn, so that there is time for a slow answer. */
    readonly outlivesTurns: boolean,
  ) {
    setMaxListeners(0, this.closing.signal);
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
    const context = await this.contextOf(session);
    const models = context ? await this.router.modelsFor(context, 'small') : [];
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

  /** The session with its config read afresh. Nothing if it is gone or read-only. */
  async contextOf(session: Session): Promise<SideContext | undefined> {
    const { sessions } = this.services;
    const { workspace, turn: number } = session.state;
    const isThere = (await sessions.get(session.id).catch(() => null)) === session;
    if (!isThere || session.log.progress.isReadOnly) return undefined;

    const { config } = await this.services.loadConfig(workspace);
    const keys = await knownKeys(config, this.services);
    return {
      session,
      number,
      config,
      keys,
      workspace: workspace ?? session.scratchFolder,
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
    const { turns } = this.services;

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
    const context = await this.contextOf(session);
    const aside = context && !isOverLimit(context) ? await request.write(context, model) : undefined;
    if (!context || !aside) return undefined;

    signal.throwIfAborted();
    const text = await askModel(
      context,
      model,
      { ...aside, text: hideKeys(aside.text, context.keys) },
      limitedBy(aside, signal),
      (bill) => recordLate(session, bill),
    );
    return hideKeys(text, context.keys);
  }

  private async report(session: Session, error: unknown): Promise<void> {
    const context = await this.contextOf(session);
    if (context)
      await this.note(
        session,
        phrase('aside.failed', { detail: clip(hideKeys(errorText(error), context.keys), 200) }),
      );
  }
}
