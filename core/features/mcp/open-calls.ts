import { EventEmitter, once } from 'node:events';
import type { ElicitRequestParams, ElicitResult } from '@modelcontextprotocol/client';
import { CANCEL, type Asker } from './elicitation';

/** A server mostly asks just after a call has begun, has asked or was answered. Other sessions' calls wait this out. */
const HEAD_START_MS = 1000;

export interface OpenCall {
  /** Fires on Stop, and when the time is up. */
  signal: AbortSignal;
  hasTimedOut: () => boolean;
  /** Starts its time afresh. */
  renew: () => void;
  end: () => void;
}

interface Entry extends Pick<OpenCall, 'renew'> {
  asker: Asker | undefined;
  headStart?: NodeJS.Timeout;
}

/**
 * The requests in progress on one connection, and their clocks. A server's question does not say which call it belongs
 * to, so this works out whose it is, and never guesses between two sessions.
 */
export class OpenCalls {
  private readonly entries = new Set<Entry>();
  private readonly questions = new Set<{ sessionId: string; calls: Entry[]; over: AbortController }>();
  private readonly events = new EventEmitter().setMaxListeners(0);
  /** Set once a question could have been either session's. From then on, sessions take turns. */
  private takesTurns = false;

  async begin(seconds: number, stop?: AbortSignal, asker?: Asker): Promise<OpenCall> {
    const isOthers = (other: Entry): boolean =>
      asker !== undefined && other.asker !== undefined && other.asker.sessionId !== asker.sessionId;
    const mustWait = (): boolean =>
      [...this.entries].some((other) => other.headStart && isOthers(other)) ||
      (this.takesTurns && this.working().some(isOthers));
    while (mustWait()) await once(this.events, 'changed', { signal: stop });
    stop?.throwIfAborted();

    const over = new AbortController();
    const follow = (): void => over.abort(stop?.reason);
    stop?.addEventListener('abort', follow, { once: true });

    let timer: NodeJS.Timeout | undefined;
    const renew = (): void => {
      clearTimeout(timer);
      if (this.entries.has(entry) && this.questionsIn(asker?.sessionId) === 0)
        timer = setTimeout(() => over.abort('Request timed out'), seconds * 1000);
    };
    const entry: Entry = { asker, renew };
    this.entries.add(entry);
    this.giveHeadStart(entry);
    renew();

    const end = (): void => {
      for (const each of [timer, entry.headStart]) clearTimeout(each);
      stop?.removeEventListener('abort', follow);
      this.entries.delete(entry);
      for (const question of this.questions)
        if (!question.calls.some((call) => this.entries.has(call))) question.over.abort();
      this.events.emit('changed');
    };
    return { signal: over.signal, hasTimedOut: () => over.signal.aborted && !stop?.aborted, renew, end };
  }

  /** `withdrawn` fires if the server takes the question back. One that comes outside any call is cancelled. */
  async ask(params: ElicitRequestParams, withdrawn: AbortSignal): Promise<ElicitResult> {
    const working = this.working();
    const calls = working.length > 0 ? working : [...this.entries].filter(({ asker }) => asker);
    const asker = calls.at(-1)?.asker;
    if (!asker || withdrawn.aborted) return CANCEL;

    const { sessionId } = asker;
    if (calls.some((call) => call.asker?.sessionId !== sessionId)) {
      this.takesTurns = true;
      for (const call of calls)
        call.asker?.refuse(
          'two sessions were using the server, and it did not say whose the question was. If this call failed for that, make it again',
        );
      return CANCEL;
    }

    const question = { sessionId, calls, over: new AbortController() };
    withdrawn.addEventListener('abort', () => question.over.abort(), { signal: question.over.signal });
    this.questions.add(question);
    this.changed(sessionId);
    try {
      return await asker.ask(params, question.over.signal);
    } finally {
      question.over.abort();
      this.questions.delete(question);
      this.changed(sessionId);
    }
  }

  /** The calls that could ask now: those of each session that has more calls than open questions. */
  private working(): Entry[] {
    const all = [...this.entries];
    const callsIn = (id: string): number => all.filter(({ asker }) => asker?.sessionId === id).length;
    return all.filter(({ asker }) => asker && callsIn(asker.sessionId) > this.questionsIn(asker.sessionId));
  }

  private questionsIn(sessionId: string | undefined): number {
    return [...this.questions].filter((each) => each.sessionId === sessionId).length;
  }

  /** A session's clocks stand still while its user is asked. */
  private changed(sessionId: string): void {
    for (const entry of this.entries) {
      if (entry.asker?.sessionId !== sessionId) continue;
      entry.renew();
      this.giveHeadStart(entry);
    }
  }

  private giveHeadStart(entry: Entry): void {
    clearTimeout(entry.headStart);
    entry.headStart = setTimeout(() => {
      entry.headStart = undefined;
      this.events.emit('changed');
    }, HEAD_START_MS);
  }
}
