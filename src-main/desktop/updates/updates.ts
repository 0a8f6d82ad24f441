import { EventEmitter } from 'node:events';
import { app, dialog } from 'electron';
import type { AppUpdater, CancellationToken } from 'electron-updater';
import { unlessAborted } from '../../../core/errors/unless-aborted';
import { errorText, problemOf, UserError } from '../../../core/errors/user-error';
import type { UpdateControl, UpdateState } from '../../../core/view-models/updates';
import type { Say } from '../../../resources/translations';
import type { DesktopStore } from '../desktop-store';
import { openInBrowser } from '../page-security';
import type { Quitting } from '../quitting';
import { canReplaceItself, releasesOf } from './build';

/** The launch is well over by then. */
const FIRST_CHECK_MS = 30_000;
const CHECK_EVERY_MS = 6 * 3_600_000;

/** The library would wait for ever for a server that has fallen silent. */
const CHECK_TIMEOUT_MS = 30_000;

/** Looks for a newer release by itself. It downloads one, and restarts, only at the user's click. */
export class Updates extends EventEmitter<{ changed: [] }> implements UpdateControl {
  private readonly releases = releasesOf(app.getAppPath());
  private state: UpdateState;
  private updater: AppUpdater | undefined;
  private cancellation: CancellationToken | undefined;
  private quitting: Quitting | undefined;

  constructor(
    private readonly store: DesktopStore,
    private readonly say: Say,
  ) {
    super();
    this.setMaxListeners(0);
    this.state = {
      version: app.getVersion(),
      hasFeed: this.releases !== undefined,
      isOn: store.get('checksForUpdates'),
      canInstall: this.releases !== undefined && canReplaceItself(this.releases, process),
      stage: 'unchecked',
      newer: null,
      percent: 0,
      problem: null,
    };
  }

  start(quitting: Quitting): void {
    this.quitting = quitting;
    setTimeout(() => void this.check(), FIRST_CHECK_MS).unref();
    setInterval(() => void this.check(), CHECK_EVERY_MS).unref();
  }

  read(): UpdateState {
    return this.state;
  }

  switchTo(isOn: boolean): void {
    this.store.set('checksForUpdates', isOn);
    if (this.state.stage === 'downloading' && !isOn) this.cancellation?.cancel();
    this.change({ isOn, problem: null });
    void this.check();
  }

  /** It never rejects: being offline is no news. */
  async check(): Promise<void> {
    const { hasFeed, isOn, stage } = this.state;
    if (!hasFeed || !isOn || (stage !== 'unchecked' && stage !== 'checked')) return;

    this.change({ stage: 'checking', problem: null });
    try {
      await this.findNewer();
      this.change({ stage: 'checked' });
    } catch {
      this.change({ stage: 'unchecked', problem: problemOf(new UserError('updates.checkFailed')) });
    }
  }

  async download(): Promise<void> {
    const { isOn, canInstall, stage, newer } = this.state;
    if (!this.releases || !isOn || !newer) return;
    if (!canInstall) return openInBrowser(this.releases.page);
    if (stage !== 'unchecked' && stage !== 'checked') return;

    this.change({ stage: 'downloading', percent: 0, problem: null });
    try {
      // The feed has only the latest release, which may have changed since the last check.
      const updater = await this.findNewer();
      if (!this.state.newer || !this.state.isOn) return this.change({ stage: 'checked' });

      await updater.downloadUpdate(this.cancellation);
      this.change({ stage: 'ready' });
    } catch (error) {
      const isWrong = (error as NodeJS.ErrnoException).code === 'ERR_CHECKSUM_MISMATCH';
      const failure = isWrong
        ? new UserError('updates.wrongFile')
        : new UserError('updates.downloadFailed', { reason: firstLine(error) });
      this.change({ stage: 'checked', problem: this.cancellation?.cancelled ? null : problemOf(failure) });
    }
  }

  install(): void {
    const { updater, quitting } = this;
    if (this.state.stage !== 'ready' || !updater || !quitting) return;
    if (quitting.isWorking()) throw new UserError('updates.busy');

    quitting.closeThen(() => {
      // The engine has closed, so only a restart brings the old version back.
      updater.once('error', (error) => {
        dialog.showErrorBox(this.say('updates.installFailed'), firstLine(error));
        app.relaunch();
        app.quit();
      });
      // The new version can start before this one has gone, and would then leave again.
      app.releaseSingleInstanceLock();
      updater.quitAndInstall(true, true);
    });
  }

  private async findNewer(): Promise<AppUpdater> {
    this.cancellation = undefined;
    const updater = (this.updater ??= (await import('./updater'))
      .createUpdater()
      .on('download-progress', ({ percent }) => this.change({ percent: Math.floor(percent) })));

    try {
      const found = await unlessAborted(updater.checkForUpdates(), AbortSignal.timeout(CHECK_TIMEOUT_MS));
      this.cancellation = found?.cancellationToken;
      this.change({ newer: found?.isUpdateAvailable ? found.updateInfo.version : null });
      return updater;
    } catch (error) {
      // It would answer every later check with the one that hangs.
      this.updater = undefined;
      throw error;
    }
  }

  private change(changes: Partial<UpdateState>): void {
    this.state = { ...this.state, ...changes };
    this.emit('changed');
  }
}

/** The library's messages go on with headers and stacks. */
function firstLine(error: unknown): string {
  return errorText(error).split('\n')[0] ?? '';
}
