import { rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { gitIn, isBusy, worktreePath, type Git } from '../worktrees';
import { unlessMissing, UserError } from '../../errors/user-error';
import { withPathLock } from '../../files/path-lock';
import type { FileDiff } from '../../workspace/file-diff';
import { findTrash, putInTrash } from '../../workspace/trash';
import { applyChange, isBegun, undoChange, type Conflict } from './apply';
import { diffOf, snapshot } from './change';
import type { DiscoveryServices } from './discovery';
import { reportIn, type RecordStore, type Report } from './records';
import { worktreeName } from './run';
import type { Runs } from './runs';

/** What the user does with a report. */
export class Review {
  constructor(
    private readonly services: DiscoveryServices,
    private readonly store: RecordStore,
    private readonly runs: Runs,
  ) {}

  async diff(id: string, path: string): Promise<FileDiff | null> {
    const { files, status } = reportIn(await this.store.read(), id);
    const file = status !== 'discarded' && files.find((each) => each.path === path);
    if (!file) throw new UserError('discovery.unknownFile', { path });
    return diffOf(this.store.filesOf(id), file);
  }

  apply(id: string): Promise<Conflict[]> {
    return this.withReport(id, 'ready', async (report) => {
      const conflicts = await applyChange(
        await this.quietProject(report),
        this.store.filesOf(id),
        report.files,
      );
      if (conflicts.length > 0) return conflicts;

      if (await this.hasLaterWork(report)) await this.store.amend(id, { hasWorktree: false });
      // The change is in, and a worktree that will not go now is tried again later.
      else if (report.hasWorktree) await this.runs.removeWorktree(report).catch(() => {});

      await this.store.amend(id, { status: 'applied' });
      return [];
    });
  }

  undo(id: string): Promise<Conflict[]> {
    return this.withReport(id, 'applied', async (report) => {
      const conflicts = await undoChange(
        await this.quietProject(report),
        this.store.filesOf(id),
        report.files,
      );
      if (conflicts.length === 0) await this.store.amend(id, { status: 'ready' });
      return conflicts;
    });
  }

  discard(id: string): Promise<void> {
    return this.withReport(id, 'ready', async (report) => {
      const { home, env } = this.services;
      const folder = this.store.filesOf(id);
      const stuck = (await isBegun(folder))
        ? await undoChange(await this.quietProject(report), folder, report.files)
        : [];
      if (stuck.length > 0)
        throw new UserError('discovery.halfApplied', { list: stuck.map(({ path }) => path).join(', ') });

      if (report.hasWorktree) await this.runs.removeWorktree(report);
      else {
        // After Apply and Undo, this is the last copy of the change.
        const { signal } = new AbortController();
        const trashed = await unlessMissing(
          putInTrash(await findTrash(home, env), join(folder, 'after'), signal),
        );
        await this.store.amend(id, { kept: { trashed, branches: report.kept?.branches ?? [] } });
      }
      await this.store.amend(id, { status: 'discarded' });
      await rm(folder, { recursive: true, force: true });
    });
  }

  /** The user may have gone on in the run's session. That work is in no report, so its worktree stays as theirs. */
  private async hasLaterWork({ id, folder, tree }: Report): Promise<boolean> {
    const path = worktreePath(this.services.home, folder, worktreeName(id));
    if (!(await unlessMissing(stat(path)))) return false;

    const now = await gitIn(this.services, path)
      .then(snapshot)
      .catch(() => undefined);
    return now !== tree;
  }

  private async quietProject({ folder }: Report): Promise<Git> {
    if (await isBusy(this.services, folder)) throw new UserError('discovery.projectBusy');
    return gitIn(this.services, folder);
  }

  private async withReport<T>(
    id: string,
    status: 'ready' | 'applied',
    work: (report: Report) => Promise<T>,
  ): Promise<T> {
    const { folder } = reportIn(await this.store.read(), id);

    return withPathLock(this.services.home, folder, async () => {
      const report = reportIn(await this.store.read(), id);
      if (report.status !== status) throw new UserError(`discovery.not.${status}`);
      return work(report);
    });
  }
}
