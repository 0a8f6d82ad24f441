import { problemOf } from '../../errors/user-error';
import { MAX_WAIT_MS, Poller } from '../automation';
import { IDLE_MS, isAgentActive, isRecent, stateOfProject, type ProjectState } from './activity';
import { budgetWait, type Wait } from './budget';
import type { Discovery, DiscoveryServices } from './discovery';
import { isRunning, type Project, type Records, type RecordStore } from './records';
import type { Runs } from './runs';

/** Starts a run when nothing speaks against one. It has one timer, and none while no project is on. */
export class DiscoveryScheduler {
  /** By project, what the latest look found beyond the budget. */
  readonly waits = new Map<string, Wait | undefined>();

  private readonly seen = new Map<string, ProjectState>();
  private readonly poller: Poller;

  constructor(
    private readonly services: DiscoveryServices,
    private readonly feature: Discovery,
    private readonly store: RecordStore,
    private readonly runs: Runs,
  ) {
    this.poller = new Poller(services.clock, () => this.survey().finally(() => feature.emit('changed')));
  }

  start(): void {
    this.poller.start();
  }

  readonly look = (): void => this.poller.look();

  close(): Promise<void> {
    return this.poller.close();
  }

  private async survey(): Promise<number | null> {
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
    // Nothing tells us when the user has gone, or when a process has died in the middle of a run.
    const goesOn = records.projects.some(({ isOn }) => isOn) || records.reports.some(isRunning);
    return goesOn ? MAX_WAIT_MS : null;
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

    if (!this.poller.isClosed) await this.runs.claim(project.folder, budgetWait);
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
