import { randomBytes } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { phrase } from '../../../resources/translations';
import { dropWorktree } from '../worktrees';
import { takeLock, type Unlock } from '../../files/file-lock';
import { realFolder } from '../../workspace/folder';
import { DAY_MS, type budgetWait, type Wait } from './budget';
import type { Discovery, DiscoveryServices } from './discovery';
import { isRunning, projectIn, reportIn, reportSchema, type RecordStore, type Report } from './records';
import { accountOf, Run, worktreeName } from './run';

/** For each project. Unreviewed reports, and those that count towards the day's budget, stay beyond it. */
const KEPT_REPORTS = 40;

const needsTidying = (report: Report): boolean => report.hasWorktree && report.status !== 'ready';

/** One run at a time on a home. Whoever holds the lock has the run, and a running report without one is a dead process's. */
export class Runs {
  private run: Run | undefined;
  private readonly going = new Set<Promise<unknown>>();

  constructor(
    private readonly services: DiscoveryServices,
    private readonly feature: Discovery,
    private readonly store: RecordStore,
  ) {}

  get isBusy(): boolean {
    return this.run !== undefined;
  }

  async settled(): Promise<void> {
    await Promise.all(this.going);
  }

  /** Throws in a host that cannot ask the model. Keys differ between the app and a daemon, so another might. */
  async checkModel(folder: string): Promise<void> {
    const { config } = await this.services.loadConfig(await realFolder(folder));
    await this.services.openModel(config, null);
  }

  /** Starts a run and gives its report's id, unless `waitOf` objects once nobody else can start one. */
  async claim(folder: string, waitOf: typeof budgetWait): Promise<string | Wait> {
    const unlock = await this.lock();
    if (!unlock) return { reason: 'otherRun' };

    let isHandedOver = false;
    try {
      await this.tidy();
      const records = await this.store.read();
      const project = projectIn(records, folder);
      const startedAt = this.services.clock.now();
      const wait = waitOf(records, project, startedAt);
      if (wait) return wait;

      const id = randomBytes(4).toString('hex');
      const report = reportSchema.parse({ id, folder, startedAt, status: 'looking', hasWorktree: true });
      await this.store.update(({ reports }) => void reports.unshift(report));

      this.run = new Run(this.services, this.feature, this.store, project, id);
      const going: Promise<unknown> = this.carryOut(this.run, id, unlock).then(() =>
        this.going.delete(going),
      );
      this.going.add(going);
      isHandedOver = true;
      return id;
    } finally {
      if (!isHandedOver) await unlock();
    }
  }

  /** Passes on a request to stop, which any process may have written. */
  async heedStop(): Promise<void> {
    await this.run?.heedStop();
  }

  async recover(): Promise<void> {
    const isLeft = (await this.store.read()).reports.some((each) => isRunning(each) || needsTidying(each));
    const unlock = isLeft && (await this.lock());
    if (unlock) await this.tidy().finally(unlock);
  }

  async removeWorktree({ id, folder }: Report): Promise<void> {
    const kept = await dropWorktree(this.services, folder, worktreeName(id));
    await this.store.amend(id, { hasWorktree: false, kept });
  }

  /** Never rejects. What cannot be written or removed now is left to the next `recover`. */
  private async carryOut(run: Run, id: string, unlock: Unlock): Promise<void> {
    try {
      const ending = await run.toEnd();
      const report = { ...reportIn(await this.store.read(), id), ...ending };
      if (needsTidying(report)) await this.removeWorktree(report).catch(() => {});

      await this.forgetOld(report.folder);
      await this.store.amend(id, { ...ending, isStopping: undefined });
      this.feature.emit('reported', report);
    } catch {
      // The report still says that it is running, and so is closed as a dead process's would be.
    }
    this.run = undefined;
    await unlock().catch(() => {});
    this.services.planEvents.emit('changed');
  }

  /** The caller must hold the lock. */
  private async tidy(): Promise<void> {
    for (const report of (await this.store.read()).reports) {
      if (isRunning(report)) {
        const session = await this.services.sessions.get(report.session ?? '').catch(() => undefined);
        await session?.log.catchUp();
        await this.store.amend(report.id, {
          ...(session && (await accountOf(this.services, session))),
          status: 'stopped',
          problem: phrase('discovery.cutShort'),
          isStopping: undefined,
        });
        await rm(this.store.filesOf(report.id), { recursive: true, force: true });
      }
      // One that is in use, or whose project is no longer trusted, must not hold up the rest.
      if (needsTidying(report)) await this.removeWorktree(report).catch(() => {});
    }
  }

  private async forgetOld(folder: string): Promise<void> {
    const dayAgo = this.services.clock.now() - DAY_MS;
    const old = (await this.store.read()).reports
      .filter((report) => report.folder === folder)
      .slice(KEPT_REPORTS)
      .filter(
        ({ status, hasWorktree, startedAt }) => status !== 'ready' && !hasWorktree && startedAt < dayAgo,
      )
      .map(({ id }) => id);
    if (old.length === 0) return;

    for (const id of old) await rm(this.store.filesOf(id), { recursive: true, force: true });
    await this.store.update((records) => {
      records.reports = records.reports.filter(({ id }) => !old.includes(id));
    });
  }

  private lock(): Promise<Unlock | null> {
    // A run that has just written its report is about to let go.
    return takeLock(join(this.store.folder, 'run.lock'), 100);
  }
}
