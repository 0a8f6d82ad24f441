import type { Session } from './session';

/** This many unused sessions stay in memory, and keep what is not stored, such as an approved host. */
export const MAX_IDLE_SESSIONS = 32;

/**
 * The sessions that this process has in memory. There is never a second object for one id, since a turn, a
 * view or a subscription keeps its session here by holding it. The rest are left to the garbage collector.
 */
export class OpenSessions {
  private readonly opening = new Map<string, Promise<Session | undefined>>();
  private readonly open = new Map<string, WeakRef<Session>>();
  /** Those that were written to last, oldest first. A search that reads every session does not push them out. */
  private readonly recent = new Map<string, Session>();
  private readonly collected = new FinalizationRegistry<string>((id) => {
    if (!this.peek(id)) this.open.delete(id);
  });

  get ids(): string[] {
    return [...this.opening.keys(), ...[...this.open.keys()].filter((id) => this.peek(id))];
  }

  peek(id: string): Session | undefined {
    return this.open.get(id)?.deref();
  }

  /** The session, if it is open or being opened. */
  get(id: string): Promise<Session | undefined> | undefined {
    const session = this.peek(id);
    return session ? Promise.resolve(session) : this.opening.get(id);
  }

  add(id: string, opening: Promise<Session | undefined>): void {
    this.opening.set(id, opening);

    const settle = (session?: Session): void => {
      if (this.opening.get(id) !== opening) return;
      this.opening.delete(id);
      if (!session) return;

      this.open.set(id, new WeakRef(session));
      this.collected.register(session, id);
    };
    opening.then(settle, () => settle());
  }

  touch({ root }: Session): void {
    if (this.peek(root.id) !== root) return;

    this.recent.delete(root.id);
    this.recent.set(root.id, root);
    const [oldest = ''] = this.recent.keys();
    if (this.recent.size > MAX_IDLE_SESSIONS) this.recent.delete(oldest);
  }

  delete(id: string): void {
    for (const map of [this.opening, this.open, this.recent]) map.delete(id);
  }
}
