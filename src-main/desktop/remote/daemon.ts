import { EventEmitter, once } from 'node:events';
import type { Problem } from '../../../core/errors/user-error';
import { MIRROR_VERSION, type ClientMessage } from '../../../core/mirror/protocol';
import type { ApprovalRequest, Approve } from '../../../core/permissions/approval-broker';
import type { DaemonState } from '../../../core/view-models/remote';
import type { Waiting } from '../../../core/view-models/waiting';
import type { BoundPort } from '../../../core/workspace/bound-port';
import { phrase } from '../../../resources/translations';
import { hostOf, type DaemonLink } from './daemon-link';
import { readFrame } from './daemon-messages';
import { DaemonSocket } from './daemon-socket';
import { relayPreviews } from './preview-relay';

/** The main process parses what it watches, and only passes on what is for the page. */
const MAX_WATCHED_BYTES = 16 * 1024 * 1024;
const MAX_PAGE_BYTES = 64 * 1024 * 1024;

/** However fast a daemon says that things have changed, it is asked no more often than this. */
const REFRESH_MS = 100;
const WELCOME_MS = 15_000;

const NOTHING: Waiting = { approvals: [], questions: [] };

/** A daemon on another machine: whether it can be reached, and what waits there for the user. */
export class Daemon extends EventEmitter<{ changed: [] }> {
  state: DaemonState;
  waiting = NOTHING;

  private readonly socket: DaemonSocket;
  private readonly asking = new Map<string, AbortController>();
  private refresh: NodeJS.Timeout | undefined;
  private relay: Promise<BoundPort> | undefined;
  private wantsSnapshot = false;

  constructor(
    private readonly link: DaemonLink,
    private readonly approve: Approve,
  ) {
    super();
    this.state = { address: link.address, isConnected: false, problem: null };
    this.socket = new DaemonSocket(link, {
      maxFrameBytes: MAX_WATCHED_BYTES,
      onFrame: (text) => this.receive(text),
      onLost: (problem) => this.report(problem),
    });
  }

  /** Waits for the first try, and gives why it failed, if it did. */
  async firstTry(): Promise<Problem | null> {
    await once(this, 'changed', { signal: AbortSignal.timeout(WELCOME_MS) }).catch(() =>
      this.report(this.problem('remote.notCairn', 'timeout')),
    );
    return this.state.problem;
  }

  /** A connection of the page's own. `deliver` gets each frame as it came, and `null` when the daemon is lost. */
  carry(deliver: (frame: string | null) => void): { send(message: ClientMessage): void; close(): void } {
    return new DaemonSocket(this.link, {
      maxFrameBytes: MAX_PAGE_BYTES,
      onFrame: deliver,
      onLost: () => deliver(null),
    });
  }

  async previewPort(): Promise<number> {
    this.relay ??= relayPreviews(this.link).catch((error: unknown) => {
      this.relay = undefined;
      throw error;
    });
    return (await this.relay).port;
  }

  close(): void {
    this.relay?.then((relay) => relay.close()).catch(() => {});
    clearTimeout(this.refresh);
    this.socket.close();
    this.follow(NOTHING);
  }

  private receive(text: string): void {
    const message = readFrame(text);

    if (message?.type === 'welcome') {
      const isSame = message.version === MIRROR_VERSION;
      this.report(isSame ? null : this.problem('remote.otherVersion', String(message.version)));
      if (isSame) this.askForSnapshot();
    } else if (message?.type === 'patches') this.askForSnapshot();
    else if (message?.type === 'snapshot' && this.wantsSnapshot) {
      this.wantsSnapshot = false;
      this.follow(message.state);
    }
  }

  private askForSnapshot(): void {
    this.refresh ??= setTimeout(() => {
      this.refresh = undefined;
      this.wantsSnapshot = true;
      this.socket.send({ type: 'subscribe', id: 1, kind: 'waiting', key: '' });
    }, REFRESH_MS);
  }

  /** An answer could not reach a daemon that is lost, so its dialogs close. They open again when it is back. */
  private report(problem: Problem | null): void {
    this.state = { ...this.state, isConnected: problem === null, problem };
    this.follow(problem ? NOTHING : this.waiting);
  }

  private follow(waiting: Waiting): void {
    this.waiting = waiting;

    for (const [id, asking] of this.asking) {
      if (waiting.approvals.some((request) => request.id === id)) continue;
      asking.abort();
      this.asking.delete(id);
    }
    for (const request of waiting.approvals) if (!this.asking.has(request.id)) this.ask(request);
    this.emit('changed');
  }

  private ask(request: ApprovalRequest): void {
    const asking = new AbortController();
    this.asking.set(request.id, asking);

    // Whatever goes wrong here leaves the request to its card, which the page shows meanwhile.
    this.approve(request, asking.signal).then(
      (answer) => {
        if (answer.decision === 'defer' || asking.signal.aborted) return;
        this.socket.send({ type: 'call', id: 2, name: 'approval.answer', args: { id: request.id, answer } });
      },
      () => {},
    );
  }

  private problem(key: 'remote.notCairn' | 'remote.otherVersion', detail: string): Problem {
    const values = { host: hostOf(this.link.address), detail, own: MIRROR_VERSION };
    return { message: phrase(key, values), remedy: 'retry' };
  }
}
