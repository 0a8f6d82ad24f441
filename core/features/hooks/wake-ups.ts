import type { Services } from '../../agent/services';
import type { Turn } from '../../agent/turn';
import type { Session } from '../../session/session';

/** With no message from the user in between. A hook that always objects would otherwise spend money for ever. */
const MAX_WAKE_UPS = 8;

interface Sleeper {
  isDue: boolean;
  count: number;
  /** Whether a new turn may start. Not after a schedule's run, which has been reported as over. */
  mayStart: boolean;
}

/** Sends the model back to work for an `asyncRewake` hook: in the running turn, or else in a new one. */
export class WakeUps {
  private readonly sleepers = new WeakMap<Session, Sleeper>();

  constructor(
    private readonly services: Pick<Services, 'turns'>,
    /** A host that ends with its turn cannot see another through. */
    private readonly outlivesTurns: boolean,
  ) {
    services.turns.on('ended', (session) => this.startIfDue(session));
  }

  beforeTurn({ session, text, isUnattended }: Turn): void {
    const count = text === undefined ? (this.sleepers.get(session)?.count ?? 0) : 0;
    this.sleepers.set(session, { isDue: false, count, mayStart: this.outlivesTurns && !isUnattended });
  }

  forget(session: Session): void {
    this.sleepers.delete(session);
  }

  wake(session: Session): void {
    const sleeper = this.sleepers.get(session);
    if (sleeper) sleeper.isDue = true;
    this.startIfDue(session);
  }

  /** The model is about to read what the hooks have said. */
  heard(session: Session): void {
    const sleeper = this.sleepers.get(session);
    if (sleeper) sleeper.isDue = false;
  }

  /** Whether the model must go back to work now. */
  takes(session: Session): boolean {
    const sleeper = this.sleepers.get(session);
    if (!sleeper?.isDue || sleeper.count >= MAX_WAKE_UPS) return false;

    sleeper.isDue = false;
    sleeper.count++;
    return true;
  }

  hasWoken(session: Session): boolean {
    return (this.sleepers.get(session)?.count ?? 0) > 0;
  }

  /** After a stop or a failure, the user decides what comes next. */
  private startIfDue(session: Session): void {
    const { turns } = this.services;
    const isAtRest = !turns.isRunning(session.id) && session.lastEnd?.outcome === 'answered';
    if (!this.sleepers.get(session)?.mayStart || !isAtRest || !this.takes(session)) return;

    // If no turn can start, the hook's words wait for the next one.
    turns.start(session).catch(() => {});
  }
}
