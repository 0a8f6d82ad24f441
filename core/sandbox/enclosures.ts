import type { Enclosure } from './backend';

interface Share {
  opening: Promise<Enclosure>;
  users: number;
}

export interface Stay {
  enclosure: Enclosure;
  /** Call this once. The last to leave closes the enclosure. */
  leave: () => Promise<void>;
}

/** Gives a session's running commands one enclosure, so that an idle session holds no processes. */
export class Enclosures {
  private readonly shares = new Map<string, Share>();

  constructor(private readonly open: (sessionId: string) => Promise<Enclosure>) {}

  async enter(sessionId: string): Promise<Stay> {
    const existing = this.shares.get(sessionId);
    const share = existing ?? { opening: this.open(sessionId), users: 0 };
    this.shares.set(sessionId, share);
    share.users++;

    const enclosure = await share.opening.catch((error: unknown) => {
      this.forget(sessionId, share);
      throw error;
    });
    const leave = async (): Promise<void> => {
      if (--share.users > 0) return;
      this.forget(sessionId, share);
      await enclosure.close();
    };
    if (enclosure.isOpen || !existing) return { enclosure, leave };

    // It has broken down under a command that still runs.
    this.forget(sessionId, share);
    await leave();
    return this.enter(sessionId);
  }

  async of(sessionId: string): Promise<Enclosure | undefined> {
    return this.shares.get(sessionId)?.opening.catch(() => undefined);
  }

  private forget(sessionId: string, share: Share): void {
    if (this.shares.get(sessionId) === share) this.shares.delete(sessionId);
  }
}
