import { mkdir } from 'node:fs/promises';
import { repositoryAt } from '../worktrees';
import { UserError } from '../../errors/user-error';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { watchFolder } from '../../files/watch-folder';
import { realFolder } from '../../workspace/folder';
import { budgetWait, costOf, firmWait, runsOfDay, type Wait } from './budget';
import type { Discovery, DiscoveryServices } from './discovery';
import { DiscoveryScheduler } from './discovery-scheduler';
import {
  choicesSchema,
  isRunning,
  projectIn,
  RECORDS_FILE,
  RecordStore,
  type Choices,
  type Project,
  type Records,
  type Report,
} from './records';
import { Review } from './review';
import { Runs } from './runs';

export interface ProjectCard extends Omit<Project, 'asleepAt'> {
  wait: Wait | null;
  /** In the last 24 hours. */
  runs: number;
  cost: number;
}

export interface Overview {
  projects: ProjectCard[];
  reports: Report[];
}

/** Everything that a window or the API can ask of discovery. */
export class DiscoveryDesk {
  readonly scheduler: DiscoveryScheduler;
  readonly review: Review;
  private readonly store: RecordStore;
  private readonly runs: Runs;
  private stopWatching: (() => void) | undefined;

  private constructor(
    private readonly services: DiscoveryServices,
    private readonly feature: Discovery,
  ) {
    this.store = new RecordStore(services.home, this.onChange);
    this.runs = new Runs(services, feature, this.store);
    this.review = new Review(services, this.store, this.runs);
    this.scheduler = new DiscoveryScheduler(services, feature, this.store, this.runs);
  }

  static async open(services: DiscoveryServices, feature: Discovery): Promise<DiscoveryDesk> {
    const desk = new DiscoveryDesk(services, feature);
    const { folder } = desk.store;

    // On a full disk, the first write says so.
    await mkdir(folder, { recursive: true, mode: PRIVATE_FOLDER }).catch(() => {});
    desk.stopWatching = watchFolder(folder, async (name) => name === RECORDS_FILE && desk.onChange());
    // A key or the trust that a project waits for may have come.
    services.settings.on('changed', desk.scheduler.look);
    return desk;
  }

  async overview(): Promise<Overview> {
    const records = await this.store.read();
    const now = this.services.clock.now();

    const projects = records.projects.map((project): ProjectCard => {
      const { asleepAt: _asleepAt, ...shown } = project;
      const runs = runsOfDay(records, project.folder, now);
      const wait = budgetWait(records, project, now) ?? this.scheduler.waits.get(project.folder) ?? null;
      return { ...shown, wait, runs: runs.length, cost: costOf(runs) };
    });
    const isShown = ({ folder }: Report): boolean => projects.some((project) => project.folder === folder);
    return { projects, reports: records.reports.filter(isShown) };
  }

  /** Turns it on for a project, or changes the choices that are given. */
  async set(given: string, changes: Partial<Choices>, { isNew = false } = {}): Promise<void> {
    const named = await this.folderOf(given);
    const isKnown = (await this.store.read()).projects.some(({ folder }) => folder === named);
    const folder = isKnown ? named : (await repositoryAt(this.services, await realFolder(named))).folder;
    const chosen = Object.fromEntries(
      Object.entries<unknown>(changes).filter(([, value]) => value !== undefined),
    );

    await this.store.update((records) => {
      const known = records.projects.find((project) => project.folder === folder);
      if (known && isNew) throw new UserError('discovery.listed', { folder });
      const choices = choicesSchema.parse({ ...known, ...chosen });

      // With another focus or mode there may be something to find.
      const staysAsleep = choices.focus === known?.focus && choices.mode === known.mode;
      if (known) Object.assign(known, choices, staysAsleep ? {} : { asleepAt: undefined });
      else records.projects.push({ folder, ...choices });
      if (changes.isOn === false) askToStop(records, folder);
    });
  }

  /** Its reports stay on record, so that adding it again starts no new day's budget. */
  async remove(given: string): Promise<void> {
    const folder = await this.folderOf(given);

    await this.store.update((records) => {
      const project = projectIn(records, folder);
      const isOpen = (report: Report): boolean => report.status === 'ready' || isRunning(report);
      if (records.reports.some((report) => report.folder === folder && isOpen(report)))
        throw new UserError('discovery.hasReports');
      records.projects = records.projects.filter((each) => each !== project);
    });
  }

  /** Gives the id of the run's report. */
  async runNow(given: string): Promise<string> {
    const { folder } = projectIn(await this.store.read(), await this.folderOf(given));
    await this.runs.checkModel(folder);

    const claimed = await this.runs.claim(folder, firmWait);
    if (typeof claimed === 'string') return claimed;
    if (claimed.reason === 'cost' || claimed.reason === 'review')
      throw new UserError(`discovery.refused.${claimed.reason}`);
    throw new UserError('discovery.refused.running');
  }

  async stop(given: string): Promise<void> {
    const folder = await this.folderOf(given);
    await this.store.update((records) => askToStop(records, projectIn(records, folder).folder));
    await this.runs.recover();
  }

  async hasPlans(): Promise<boolean> {
    const records = await this.store.read().catch(() => undefined);
    return this.runs.isBusy || (records?.projects.some(({ isOn }) => isOn) ?? false);
  }

  async close(): Promise<void> {
    this.stopWatching?.();
    this.services.settings.off('changed', this.scheduler.look);
    await this.scheduler.close();
    await this.runs.settled();
  }

  /** A project whose folder has gone can still be turned off and removed. */
  private folderOf(given: string): Promise<string> {
    return realFolder(given).catch(() => given);
  }

  private readonly onChange = (): void => {
    // If this fails, the run's next step reads the same request.
    this.runs.heedStop().catch(() => {});
    this.scheduler.look();
    this.feature.emit('changed');
    this.services.planEvents.emit('changed');
  };
}

function askToStop({ reports }: Records, folder: string): void {
  for (const report of reports) if (report.folder === folder && isRunning(report)) report.isStopping = true;
}
