import { setTimeout as delay } from 'node:timers/promises';
import type { EventSourceMessage } from 'eventsource-parser';
import { phrase, translate, type Phrase } from '../../../resources/translations';
import type { QuestionAnswer } from '../../agent/question-broker';
import type { Config } from '../../config/schema';
import { unlessAborted } from '../../errors/unless-aborted';
import type { Resolution } from '../../permissions/approval-broker';
import type { ToolContext } from '../../tools/tool';
import { oneLine } from '../../workspace/bounded-text';
import { RemoteError, type Connection } from './connection';
import { followStream } from './event-stream';
import type { RemoteQuestion, RemoteRequest, RemoteTask, Standing } from './remote-task';

const MAX_BACKOFF_MS = 32_000;
const MAX_POLL_MS = 5000;

/** Whatever a stream says, the remote is not asked more often than this. */
const MIN_LOOK_GAP_MS = 20;

/** How much of the text that is being written fits a call's line. */
const DRAFT_SHOWN = 80;

/** A key is masked before the draft is cut to what is shown, so the part that is kept must hold a whole one. */
const DRAFT_KEPT = 2000;

/** More at once than a daemon's parallel subagents could ask. The rest wait their turn. */
const MAX_OPEN_REQUESTS = 20;

export interface WatchServices extends Pick<ToolContext, 'progress' | 'hideKeys'> {
  connection: Connection;
  retry: Config['retry'];
  approve(request: RemoteRequest, signal: AbortSignal): Promise<Resolution>;
  ask(question: RemoteQuestion, signal: AbortSignal): Promise<QuestionAnswer | undefined>;
}

type Ending = Exclude<Standing, { state: 'running' }>;

/**
 * Follows one task to its end. The stream gives progress and says when to look; only a look settles
 * anything. So a task goes on in the same way, more slowly, when its stream is lost for good.
 */
export class TaskWatch {
  private readonly over = new AbortController();
  private readonly open = new Map<string, AbortController>();
  private readonly answered = new Set<string>();
  private wake = new AbortController();
  private isStreaming = true;
  private reports = 0;
  private draft = '';

  constructor(
    private readonly task: RemoteTask,
    private readonly services: WatchServices,
  ) {}

  /** Nothing of it is left running when this settles, and no request stays before the user. */
  async toEnd(signal: AbortSignal): Promise<Ending> {
    this.tell(phrase('remote.started', { name: this.services.connection.remote.name }));
    this.stream().catch((error: unknown) => this.over.abort(error));

    try {
      return await unlessAborted(unlessAborted(this.lookUntilEnd(), this.over.signal), signal);
    } finally {
      for (const each of [this.over, this.wake, ...this.open.values()]) each.abort();
    }
  }

  private async stream(): Promise<void> {
    const { signal } = this.over;
    const follower = {
      onFrame: (frame: EventSourceMessage) => this.take(frame),
      beforeReconnect: (count: number) => {
        if (count === 1) this.tell(phrase('remote.reconnecting'));
        return delay(this.backoff(count), undefined, { signal });
      },
    };

    const isWhole = await followStream(this.services.connection, this.task.streamPath, follower, signal);
    if (!isWhole) this.tell(phrase('remote.polling'));
    this.isStreaming = false;
    this.wake.abort();
  }

  private take(frame: EventSourceMessage): boolean {
    const { progress, hideKeys } = this.services;
    const { milestone, text, isWorthALook, isLast = false } = this.task.read(frame);

    if (milestone) {
      this.draft = '';
      progress({ done: ++this.reports, message: oneLine(milestone), isMilestone: true });
    }
    if (text) {
      this.draft = (this.draft + text).slice(-DRAFT_KEPT);
      const message = Array.from(oneLine(hideKeys(this.draft)))
        .slice(-DRAFT_SHOWN)
        .join('');
      progress({ done: ++this.reports, message });
    }
    if (isWorthALook) this.wake.abort();
    return isLast;
  }

  private async lookUntilEnd(): Promise<Ending> {
    const { signal } = this.over;

    for (let polls = 0; ;) {
      const wait = this.isStreaming ? this.task.lookIntervalMs : Math.min(this.backoff(++polls), MAX_POLL_MS);
      await delay(wait, undefined, { signal: this.wake.signal }).catch(() => signal.throwIfAborted());
      this.wake = new AbortController();

      const standing = await this.persist(() => this.task.look(this.isStreaming, signal));
      if (standing.state !== 'running') return standing;

      this.relay(standing.requests);
      await delay(MIN_LOOK_GAP_MS, undefined, { signal });
    }
  }

  /** Puts new requests to the user, and takes back those that have expired or been answered over there. */
  private relay(requests: (RemoteRequest | RemoteQuestion)[]): void {
    this.over.signal.throwIfAborted();
    for (const [id, asking] of this.open) if (!requests.some((each) => each.id === id)) asking.abort();

    for (const request of requests) {
      const { id } = request;
      if (this.open.has(id) || this.answered.has(id) || this.open.size >= MAX_OPEN_REQUESTS) continue;

      const asking = new AbortController();
      this.open.set(id, asking);
      void ('question' in request ? this.ask(request, asking.signal) : this.approve(request, asking.signal))
        .catch((error: unknown) => asking.signal.aborted || this.over.abort(error))
        .finally(() => this.open.delete(id));
    }
  }

  private async approve(request: RemoteRequest, signal: AbortSignal): Promise<void> {
    this.tell(phrase('remote.waiting'));
    const answer = await this.services.approve(request, signal);
    const isAllowed = answer.decision === 'allow';

    this.answered.add(request.id);
    this.tell(phrase(isAllowed ? 'remote.allowed' : 'remote.denied'));
    await this.persist(() =>
      request.answer(isAllowed, this.services.hideKeys(whyNot(answer)), this.over.signal),
    );
  }

  private async ask(question: RemoteQuestion, signal: AbortSignal): Promise<void> {
    this.tell(phrase('remote.asks'));
    const answer = (await this.services.ask(question, signal)) ?? {};

    this.answered.add(question.id);
    await this.persist(() => question.answer(answer, this.over.signal));
  }

  /** For requests that do no harm if they arrive twice. */
  private async persist<T>(work: () => Promise<T>): Promise<T> {
    const { retry, connection } = this.services;

    for (let attempt = 1; ; attempt++) {
      try {
        return await work();
      } catch (error) {
        this.over.signal.throwIfAborted();
        if (!(error instanceof RemoteError && error.mayPass) || attempt >= retry.attempts) throw error;
        if (attempt === 1) this.tell(phrase('remote.retrying', { name: connection.remote.name }));
        await delay(this.backoff(attempt), undefined, { signal: this.over.signal });
      }
    }
  }

  private backoff(attempt: number): number {
    return Math.min(this.services.retry.firstDelaySeconds * 1000 * 2 ** (attempt - 1), MAX_BACKOFF_MS);
  }

  private tell(words: Phrase): void {
    const message = translate('en', words);
    this.services.progress({ done: ++this.reports, message, phrase: words, isMilestone: true });
  }
}

/** The remote knows only yes and no, and must not take silence for the user's own word. */
function whyNot(answer: Resolution): string {
  if (answer.decision === 'allow') return '';
  if (answer.decision === 'deny') return answer.message ?? '';
  return translate('en', phrase(answer.decision === 'timeout' ? 'reason.byTimeout' : 'reason.byNobody'));
}
