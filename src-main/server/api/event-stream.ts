import type { Question } from '../../../core/agent/question-broker';
import type { Engine } from '../../../core/engine';
import { unlessAborted } from '../../../core/errors/unless-aborted';
import { UserError } from '../../../core/errors/user-error';
import type { ApprovalRequest } from '../../../core/permissions/approval-broker';
import { feedEvents } from '../../../core/session/event-feed';
import type { Session } from '../../../core/session/session';
import { matchPath } from './route-parts';

export const EVENTS_PATH = '/sessions/{id}/events';

/** A client this far behind is dropped. It resumes from its last number, so it loses nothing. */
const MAX_UNSENT_BYTES = 8 * 1024 * 1024;

/** Old events wait for a client to read. One that reads nothing for this long is dropped too. */
const MAX_STALL_MS = 30_000;

/** Keeps proxies from closing a quiet stream, and lets a client tell quiet from dead. */
const PING_MS = 10_000;

/** One client's connection, over SSE or a WebSocket. */
export interface Outlet {
  /** Calls `onSent` when the text has left this process. */
  send(json: string, seq: number | undefined, onSent: () => void): void;
  ping(): void;
  unsentBytes(): number;
  /** Ends the stream once all has been sent. */
  end(): void;
  drop(): void;
  /** Aborts when the connection has closed. */
  closed: AbortSignal;
}

export interface WantedEvents {
  session: Session;
  after: number;
}

export function isForEvents({ pathname }: URL): boolean {
  return matchPath(EVENTS_PATH, pathname) !== undefined;
}

/** An `EventSource` that reconnects keeps its URL, so the header is the later word. */
export async function wantedEvents(engine: Engine, url: URL, lastEventId: unknown): Promise<WantedEvents> {
  const after = (typeof lastEventId === 'string' && lastEventId) || url.searchParams.get('after') || '0';
  const session = await engine.sessions.get(matchPath(EVENTS_PATH, url.pathname)?.id ?? '');
  await session.log.catchUp();

  const { seq } = session.log.progress;
  if (!/^\d+$/.test(after) || Number(after) > seq) throw new UserError('api.badSeq', { seq });
  return { session, after: Number(after) };
}

/** Sends a session's numbered events, and between them what is only of the moment: deltas, approvals and questions. */
export function streamEvents(engine: Engine, { session, after }: WantedEvents, outlet: Outlet): void {
  const { sessions, approvals, questions } = engine;
  const { id, log } = session;
  const { closed } = outlet;
  let sent = Promise.resolve();

  const send = (event: object, seq?: number): void => {
    if (outlet.unsentBytes() > MAX_UNSENT_BYTES) outlet.drop();
    else sent = new Promise((resolve) => outlet.send(JSON.stringify(event), seq, resolve));
  };

  const isReady = async (): Promise<void> => {
    const timer = setTimeout(() => outlet.drop(), MAX_STALL_MS);
    await unlessAborted(sent, closed).finally(() => clearTimeout(timer));
  };

  const onApproval = (request: ApprovalRequest): void => {
    if (request.sessionId === id) send({ type: 'approval', request });
  };
  const onQuestion = (question: Question): void => {
    if (question.sessionId === id) send({ type: 'question', question });
  };
  // A session that was deleted and restored is another object, whose events this log would never hear of.
  const onChanged = (changed: string): void => {
    if (changed !== id) return;
    sessions.get(id).then(
      (current) => current === session || outlet.end(),
      () => outlet.end(),
    );
  };

  const onLive = (): void => {
    for (const { request } of approvals.pending(id)) onApproval(request);
    for (const question of questions.pending(id)) onQuestion(question);

    approvals.on('asked', onApproval);
    questions.on('asked', onQuestion);
    sessions.on('changed', onChanged);
    const pings = setInterval(() => outlet.ping(), PING_MS);
    const unsubscribe = log.subscribe((event) => {
      if (event.type === 'step.streamed')
        send({ type: 'delta', turn: event.turn, step: event.step, kind: event.kind, text: event.text });
    });

    closed.addEventListener('abort', () => {
      approvals.off('asked', onApproval);
      questions.off('asked', onQuestion);
      sessions.off('changed', onChanged);
      clearInterval(pings);
      unsubscribe();
    });
  };

  feedEvents(
    log,
    after,
    { onEvent: (event) => send({ ...event, offset: undefined }, event.seq), isReady, onLive },
    closed,
  )
    // The client has gone or the log has. In the second case its next request is told why.
    .catch(() => outlet.drop());
}
