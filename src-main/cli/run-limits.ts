import type { TurnRunner } from '../../core/agent/turn-runner';
import type { TurnEnd } from '../../core/session/events';
import type { Session } from '../../core/session/session';
import { phrase, type Phrase } from '../../resources/translations';
import { interruptSignal } from './interrupt';

export interface LimitFlags {
  /** In milliseconds, from the start of the command. */
  timeout?: number;
  failOnDenied?: boolean;
}

/** Whatever ends a run from outside the engine: Ctrl-C, `--timeout` and `--fail-on-denied`. The first one counts. */
export class RunLimits {
  /** How the run is to end, once something has ended it. */
  end: TurnEnd | undefined;

  private readonly controller = new AbortController();
  readonly signal = this.controller.signal;

  constructor(private readonly flags: LimitFlags) {
    const { timeout } = flags;

    interruptSignal().addEventListener('abort', () => this.stop('stopped', phrase('turn.stopped')));
    if (timeout)
      setTimeout(() => this.stop('limit', phrase('cli.run.timeout', { seconds: timeout / 1000 })), timeout);
  }

  /** Call this as soon as the turn has been asked to start. */
  enforce(turns: TurnRunner, session: Session): void {
    const stopTurn = (): void => {
      if (turns.isRunning(session.id)) void turns.stop(session, this.end);
    };
    if (this.end) stopTurn();
    this.signal.addEventListener('abort', stopTurn);
  }

  /** Call this for each denial, in the session or in a subagent. */
  onDenied(): void {
    if (this.flags.failOnDenied) this.stop('limit', phrase('cli.run.stoppedByDenial'));
  }

  private stop(outcome: TurnEnd['outcome'], message: Phrase): void {
    this.end ??= { outcome, problem: { message, remedy: 'retry' } };
    this.controller.abort();
  }
}
