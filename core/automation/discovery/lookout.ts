import { problemOf } from '../../errors/user-error';
import { IDLE_MS, isAgentActive, isRecent, stateOfProject, type ProjectState } from './activity';
import { budgetWait, type Wait } from './budget';
import type { Discovery } from './discovery';
import type { DiscoveryServices } from './discovery-services';
import { isRunning, type Project, type Records, type RecordStore } from './records';
import type { Runs } from './runs';

/** Nothing tells us when the user has gone, so we look. */
const LOOK_MS = 60_000;

/** Starts a run when nothing speaks against one. It has one timer, and none while no project is on. */
export class Lookout {
  /** By project, what the latest look found beyond the budget. */
  readonly waits = new Map<string, Wait | undefined>();

  private readonly seen = new Map<string, ProjectState>();
  private phase: 'new' | 'started' | 'closed' = 'new';
  private looking: Promise<void> = Promise.resolve();
  private isQueued = false;
  private cancelTimer: (() => void) | undefined;

  constructor(
    private readonly services: DiscoveryServices,
    private readonly feature: Discovery,
    private readonly store: RecordStore,
    private readonly runs: Runs,
  ) {}

  start(): void {
    if (this.phase === 'new') this.phase = 'started';
    this.look();
  }

  /** Looks take turns, and any number of calls during one come to a single one after it. */
  readonly look = (): void => {
    if (this.phase !== 'started' || this.isQueued) return;

    this.isQueued = true;
    this.looking = this.looking.then(async () => {
      this.isQueued = false;
      this.cancelTimer?.();
      if (this.phase === 'closed') return;

      // A full disk or a damaged file passes, and whoever opens the tab is told of it.
      const goesOn = await this.survey().catch(() => true);
      if (goesOn) this.cancelTimer = this.services.clock.after(LOOK_MS, this.look);
      this.feature.emit('changed');
    });
  };

  async close(): Promise<void> {
    this.phase = 'closed';
    await this.looking;
    this.cancelTimer?.();
  }

  /** Gives whether there is reason to look again. */
  private async survey(): Promise<boolean> {
    await this.runs.recover();
    const records = await this.store.read();

    for (const project of records.projects) {
      const { folder } = project;
      const wait = await this.consider(records, project).catch((error: unknown): Wait => ({
        reason: 'fault',
        problem: problemOf(error).message,
      }));
      this.waits.set(folder, wait);
    }
    // No file changes when a process dies in the middle of a run.
    return records.projects.some(({ isOn }) => isOn) || records.reports.some(isRunning);
  }

  /** The cheapest checks come first, and git runs only once they have passed. */
  private async consider(records: Records, project: Project): Promise<Wait | undefined> {
    const { services } = this;
    const { userIdleMs } = this.feature;
    if (budgetWait(records, project, services.clock.now())) return undefined;

    await this.runs.checkModel(project.folder);
    if (userIdleMs && userIdleMs() < IDLE_MS) return { reason: 'user' };
    if (await isAgentActive(services)) return { reason: 'agent' };

    const { fingerprint, changedAt } = await this.stateOf(project.folder);
    if (fingerprint === project.asleepAt) return { reason: 'change' };
    if (!userIdleMs && isRecent(changedAt, services.clock.now())) return { reason: 'user' };

    if (this.phase === 'started') await this.runs.claim(project.folder, budgetWait);
    return undefined;
  }

  /** A deleted file or a checkout leaves no time behind, so a change counts from when it was noticed. */
  private async stateOf(folder: string): Promise<ProjectState> {
    const state = await stateOfProject(this.services, folder);
    const known = this.seen.get(folder);
    if (known?.fingerprint === state.fingerprint) return known;

    if (known) state.changedAt = this.services.clock.now();
    this.seen.set(folder, state);
    return state;
  }
}
