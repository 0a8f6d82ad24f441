import { app } from 'electron';
import type { Engine } from '../../core/engine';
import type { Notice } from '../../core/view-models/native-window';
import { waitingIn, type Waiting } from '../../core/view-models/waiting';
import { phrase, type Phrase } from '../../resources/translations';
import type { Machine } from './app-window';
import { showNotification, type ShownNotification } from './notification';
import type { Windows } from './windows';
import { hostOf } from './remote/daemon-link';

/** What one machine's sessions want of the user, by session id. */
interface Calls {
  notifications: Map<string, ShownNotification>;
  waiting: Set<string>;
  unseen: Set<string>;
}

/**
 * A session that nobody is looking at says when it has finished or needs an answer. The badge counts those
 * that wait for one, and those that have finished and not been looked at since.
 */
export class Attention {
  private readonly machines = new Map<Machine, Calls>();

  constructor(
    private readonly windows: Windows,
    private readonly say: (message: Phrase) => string,
  ) {
    const onLooked = (): void => {
      for (const [machine, { unseen, notifications }] of this.machines) {
        for (const id of [...unseen, ...notifications.keys()]) {
          if (this.isWatched(machine, id)) this.withdraw(machine, id);
        }
      }
    };
    windows.on('changed', onLooked);
    app.on('browser-window-focus', onLooked);
  }

  /** Follows this computer's sessions. */
  watch(engine: Engine): void {
    const { approvals, discovery, questions, schedules, turns, sessions } = engine;
    const { unseen } = this.callsOf(null);
    for (const source of [approvals, questions])
      source.on('changed', () => this.follow(null, waitingIn(engine)));

    const unanswered = new Set<string>();
    approvals.on('expired', ({ sessionId }) => unanswered.add(sessionId));

    turns.on('ended', ({ id, state }, { outcome, problem }) => {
      const finished = unanswered.delete(id) ? 'automation.unanswered' : 'notify.finished';
      const isUsersDoing = outcome === 'stopped' || outcome === 'interrupted';
      const goesOn =
        turns.isRunning(id) || discovery.owns(id) || (outcome === 'answered' && state.queue.length > 0);
      if (state.parent || state.turn === 0 || isUsersDoing || goesOn || this.isWatched(null, id)) return;

      unseen.add(id);
      this.updateBadge();
      this.notify(null, id, state.title, this.say(problem?.message ?? phrase(finished)));
    });

    discovery.on('reported', ({ id, session = id, status, title, problem }) => {
      const ready = status === 'ready' ? this.say(phrase('discovery.notice')) : undefined;
      const body = problem ? this.say(problem) : ready;
      const notice = { type: 'open-automations', id: 'discovery' } as const;
      if (body) this.notify(null, session, title || this.say(phrase('automations.discovery')), body, notice);
    });

    void schedules.open().then((book) =>
      book.on('misfired', (id, name, why) => {
        const notice = { type: 'open-automations', id: 'schedules' } as const;
        this.notify(null, id, name, this.say(why), notice);
      }),
    );

    // A deleted session can never be looked at.
    sessions.on('changed', (id) => {
      if (unseen.has(id)) sessions.get(id).catch(() => this.withdraw(null, id));
    });
  }

  /** Takes all that now waits on a machine. Several subagents can ask at once, and a session has one notification. */
  follow(machine: Machine, { approvals, questions }: Waiting): void {
    const { waiting } = this.callsOf(machine);
    const asking = [...approvals, ...questions];

    for (const id of waiting) {
      if (asking.some(({ sessionId }) => sessionId === id)) continue;
      waiting.delete(id);
      this.withdraw(machine, id);
    }
    for (const [position, { sessionId: id, sessionTitle }] of asking.entries()) {
      if (waiting.has(id)) continue;
      waiting.add(id);
      this.withdraw(machine, id);

      const body = this.say(phrase(position < approvals.length ? 'notify.waiting' : 'question.waiting'));
      if (!this.isWatched(machine, id)) this.notify(machine, id, sessionTitle, body);
    }
  }

  private callsOf(machine: Machine): Calls {
    const calls = this.machines.get(machine) ?? {
      notifications: new Map(),
      waiting: new Set(),
      unseen: new Set(),
    };
    this.machines.set(machine, calls);
    return calls;
  }

  private isWatched(machine: Machine, id: string): boolean {
    return this.windows.showing(id, machine).some(({ window }) => window.isFocused());
  }

  private updateBadge(): void {
    const ids = [...this.machines.values()].flatMap(({ waiting, unseen }) => [
      ...new Set([...waiting, ...unseen]),
    ]);
    app.setBadgeCount(ids.length);
  }

  private withdraw(machine: Machine, id: string): void {
    const { notifications, unseen } = this.callsOf(machine);
    notifications.get(id)?.close();
    notifications.delete(id);
    unseen.delete(id);
    this.updateBadge();
  }

  private notify(
    machine: Machine,
    id: string,
    session: string,
    body: string,
    notice: Notice = { type: 'open-session', id },
  ): void {
    // Windows has no badge with a number, and lights the taskbar button instead.
    const flashing = this.windows.all.find((each) => each.isOn(id, machine)) ?? this.windows.front;
    if (process.platform === 'win32') flashing?.window.flashFrame(true);

    const { notifications, waiting } = this.callsOf(machine);
    const title = machine ? `${hostOf(machine)}: ${session}` : session;
    const onClick = (): void => this.windows.show(notice, machine);
    notifications.get(id)?.close();
    notifications.set(
      id,
      showNotification({ title, body, isUrgent: waiting.has(id), window: flashing?.window, onClick }),
    );
  }
}
