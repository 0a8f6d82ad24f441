import { join } from 'node:path';
import { UserError } from '../errors/user-error';
import { takeLock, type Unlock } from '../files/file-lock';
import { closingEvents, INTERRUPTED } from './close-turn';
import type { NewEvent, TurnEnd } from './events';
import { LiveDraft } from './live-draft';
import type { SessionLog } from './session-log';
import { hasOpenTurn, type SessionState } from './session-state';

/** How long to wait for the lock: enough for another process to append one event, but not to finish a turn. */
const LOCK_PATIENCE_MS = 400;

/** A session: its log, and the right to write to it. */
export class Session {
  /** A turn's ending that could not be logged, as on a full disk. It is written once that is possible. */
  unloggedEnd: { turn: number; end: TurnEnd } | undefined;

  readonly draft = new LiveDraft();

  private holders = 0;
  private lock: Promise<Unlock> | null = null;
  private releasing: Promise<unknown> = Promise.resolve();

  constructor(
    readonly id: string,
    readonly folder: string,
    readonly log: SessionLog,
    private readonly parent?: Session,
  ) {}

  /** The session that the user sees: this one, or for a subagent its parent. Rights and limits are the root's. */
  get root(): Session {
    return this.parent ?? this;
  }

  /** The session whose files these are: the root, or an attempt, which has a copy of its own. */
  get owner(): Session {
    return this.state.copy ? this : this.root;
  }

  get state(): SessionState {
    return this.log.progress.state;
  }

  /** Whether the log has an open turn that this process is not running. */
  get isOpenElsewhere(): boolean {
    return hasOpenTurn(this.state) && !this.log.isWriting && !this.log.progress.isReadOnly;
  }

  /** How the latest turn ended, also where the log does not have that. `null` while it is open. */
  get lastEnd(): TurnEnd | null {
    return this.unloggedEnd?.turn === this.state.turn ? this.unloggedEnd.end : this.state.ended;
  }

  /** Where a session with no folder works. */
  get scratchFolder(): string {
    return this.state.copy ?? join(this.root.folder, 'workspace');
  }

  /** Where long outputs are kept whole. The model may read these without asking. */
  get outputFolder(): string {
    return join(this.folder, 'output');
  }

  /** Where the files that came with messages are kept. The model may read these without asking. */
  get attachmentFolder(): string {
    return join(this.root.folder, 'attachments');
  }

  /**
   * Runs `work` as the only process that writes this session. Callers in this process share the
   * lock, so a rename goes through during a turn. A turn that a dead owner left open is closed first.
   */
  async withLock<T>(work: () => Promise<T>, patienceMs = LOCK_PATIENCE_MS): Promise<T> {
    this.holders++;
    const lock = (this.lock ??= this.acquire(patienceMs));

    try {
      await lock;
      return await work();
    } finally {
      if (--this.holders === 0) {
        this.lock = null;
        const released = lock.then(
          (unlock) => unlock(),
          () => {},
        );
        this.releasing = released.catch(() => {});
        await released;
      }
    }
  }

  /** Appends one event durably, during a turn or outside one. */
  record(event: NewEvent): Promise<void> {
    return this.withLock(() => {
      this.log.append(event);
      return this.log.sync();
    });
  }

  /** Closes an open turn if its process has died. Where it cannot, the turn stays open for the next try. */
  async recover(): Promise<void> {
    if (!this.isOpenElsewhere || this.holders > 0) return;

    try {
      await this.withLock(() => this.log.sync(), 0);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  }

  private async acquire(patienceMs: number): Promise<Unlock> {
    await this.releasing;
    this.refuseIfReadOnly();

    const unlock = await takeLock(join(this.folder, 'lock'), patienceMs);
    if (!unlock) throw new UserError('error.sessionElsewhere');
    const release = (): Promise<void> => this.log.stopWriting().finally(unlock);

    try {
      await this.log.startWriting();
      this.refuseIfReadOnly();
      if (hasOpenTurn(this.state))
        for (const event of closingEvents(this.state, this.lastEnd ?? INTERRUPTED)) this.log.append(event);
    } catch (error) {
      await release();
      throw error;
    }
    return release;
  }

  private refuseIfReadOnly(): void {
    if (this.log.progress.isReadOnly) throw new UserError('error.sessionNewer');
  }
}
