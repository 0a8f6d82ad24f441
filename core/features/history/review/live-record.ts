import { sep } from 'node:path';
import { UserError } from '../../../errors/user-error';
import { realLocation } from '../../../files/real-path';
import type { LoggedEvent } from '../../../session/events';
import type { Session } from '../../../session/session';
import { changeFolder, emptyRecord, type ChangeRecord } from '../change-record';
import { changesIn, type ChangedPath } from './changed-files';

const open = new WeakMap<Session, LiveRecord>();

/** A session's change record, read once and kept up to date for as long as a view or a command holds it. */
export class LiveRecord {
  private readonly holders = new Set<{ onChange?: () => void }>();
  private readonly lists = new Map<number, ChangedPath[]>();
  private readonly unsubscribe: () => void;
  private following: Promise<{ record: ChangeRecord; stop: () => void }>;
  private isTelling = false;

  private constructor(readonly session: Session) {
    this.following = this.follow();
    this.following.catch(() => {});
    this.unsubscribe = session.log.subscribe(({ type }) => {
      if (type !== 'session.rewound' && type !== 'rewind.undone') return;

      // A rewind changes which of the old turns count.
      this.following = this.stopFollowing().then(() => this.follow());
      this.following.catch(() => {});
      this.changed();
    });
  }

  static hold(session: Session, onChange?: () => void): { live: LiveRecord; release: () => void } {
    const live = open.get(session) ?? new LiveRecord(session);
    open.set(session, live);
    return { live, release: live.retain(onChange) };
  }

  static borrow<T>(session: Session, work: (live: LiveRecord) => Promise<T>): Promise<T> {
    const { live, release } = LiveRecord.hold(session);
    return work(live).finally(release);
  }

  async record(): Promise<ChangeRecord> {
    return (await this.following).record;
  }

  /** The files that a turn changed, or with 0 the session, by path. A turn that has been rewound has none. */
  async files(turn: number): Promise<ChangedPath[]> {
    const record = await this.record();
    if (turn !== 0 && !record.turns.some((mark) => mark.turn === turn)) return [];

    const files =
      this.lists.get(turn) ?? changesIn(record, turn || undefined).sort((a, b) => (a.path < b.path ? -1 : 1));
    this.lists.set(turn, files);
    return files;
  }

  async file(turn: number, path: string): Promise<ChangedPath> {
    const change = (await this.files(turn)).find((each) => each.path === path);
    if (!change) throw new UserError('changes.noLongerChanged', { path });
    return change;
  }

  /** Keeps it open until the returned function is called. */
  retain(onChange?: () => void): () => void {
    const holder = { onChange };
    this.holders.add(holder);
    return () => {
      if (this.holders.delete(holder) && this.holders.size === 0) this.close();
    };
  }

  private close(): void {
    open.delete(this.session);
    this.unsubscribe();
    void this.stopFollowing();
  }

  private async follow(): Promise<{ record: ChangeRecord; stop: () => void }> {
    const record = emptyRecord();
    const fold = changeFolder();

    const stop = await this.session.log.follow((event: LoggedEvent) => {
      fold(record, event);
      if (/^files\.|^turn\.(started|ended)$|^session\.changed$|^user\.edited$/.test(event.type))
        this.changed();
    });
    return { record, stop };
  }

  private stopFollowing(): Promise<void> {
    return this.following.then(
      ({ stop }) => stop(),
      () => {},
    );
  }

  /** One command's changes come as many events, and cost one refresh. */
  private changed(): void {
    this.lists.clear();
    if (this.isTelling) return;

    this.isTelling = true;
    const tell = (): void => {
      this.isTelling = false;
      for (const { onChange } of this.holders) onChange?.();
    };
    this.following.then(tell, tell);
  }
}

/** The real path of the folder that a session works in. */
export function folderOf(session: Session): Promise<string> {
  return realLocation(session.state.workspace ?? session.scratchFolder);
}

/** A recorded path as a person would name it. Those are real already, so this is cheap enough for every row. */
export function nameIn(folder: string, path: string): string {
  return path.startsWith(folder + sep) ? path.slice(folder.length + 1) : path;
}
