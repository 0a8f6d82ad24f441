import { UserError } from '../errors/user-error';

export interface Pooled {
  readonly hasEnded: boolean;
  /** Resolves when it has gone. */
  stop(): Promise<unknown>;
}

interface Slot<T> {
  member: T;
  version: string;
  users: number;
  idle?: NodeJS.Timeout;
}

/** Processes that start on first use and are shared. One is replaced when it has ended or its version has changed. */
export class ProcessPool<T extends Pooled> {
  private readonly current = new Map<string, Slot<T>>();
  /** Also those that were replaced, and are finishing their work. */
  private readonly living = new Set<Slot<T>>();
  private readonly starting = new Map<string, Promise<unknown>>();
  private isClosed = false;

  constructor(private readonly idleMs: number) {}

  running(key: string): T | undefined {
    const member = this.current.get(key)?.member;
    return member?.hasEnded ? undefined : member;
  }

  async use<R>(
    key: string,
    version: string,
    start: () => T | Promise<T>,
    work: (member: T) => Promise<R>,
  ): Promise<R> {
    while (this.starting.has(key)) await this.starting.get(key);
    if (this.isClosed) throw new UserError('error.closing');

    let slot = this.current.get(key);
    if (!slot || slot.member.hasEnded || slot.version !== version) {
      if (slot?.users === 0) void this.end(slot);
      const adding = this.add(key, version, start).finally(() => this.starting.delete(key));
      this.starting.set(key, Promise.allSettled([adding]));
      slot = await adding;
    }

    clearTimeout(slot.idle);
    slot.users++;
    try {
      return await work(slot.member);
    } finally {
      if (--slot.users === 0) this.rest(key, slot);
    }
  }

  async stopWhere(isMeant: (member: T) => boolean): Promise<void> {
    await Promise.all([...this.living].filter(({ member }) => isMeant(member)).map((slot) => this.end(slot)));
  }

  /** Like `stopWhere`, but one that is at work finishes that first. */
  retireWhere(isMeant: (member: T) => boolean): void {
    for (const [key, slot] of this.current) {
      if (!isMeant(slot.member)) continue;
      this.current.delete(key);
      if (slot.users === 0) void this.end(slot);
    }
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.starting.values());
    await this.stopWhere(() => true);
  }

  private async add(key: string, version: string, start: () => T | Promise<T>): Promise<Slot<T>> {
    const slot = { member: await start(), version, users: 0 };
    this.current.set(key, slot);
    this.living.add(slot);
    return slot;
  }

  private rest(key: string, slot: Slot<T>): void {
    if (this.current.get(key) === slot)
      slot.idle = setTimeout(() => void this.end(slot), this.idleMs).unref();
    else void this.end(slot);
  }

  private async end(slot: Slot<T>): Promise<void> {
    clearTimeout(slot.idle);
    for (const [key, each] of this.current) if (each === slot) this.current.delete(key);
    await slot.member.stop();
    this.living.delete(slot);
  }
}
