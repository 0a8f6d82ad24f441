import { EventEmitter } from 'node:events';
import { rm } from 'node:fs/promises';
import { app, dialog } from 'electron';
import type { AppUpdater, CancellationToken } from 'electron-updater';
import { unlessAborted } from '../../../core/errors/unless-aborted';
import { fileDigest } from '../../../core/files/digest';
import { errorText, problemOf, unlessMissing, UserError } from '../../../core/errors/user-error';
import type { UpdateControl, UpdateState } from '../../../core/view-models/updates';
import type { Say } from '../../../resources/translations';
import type { DesktopStore } from '../desktop-store';
import { openInBrowser } from '../page-security';
import type { Quitting } from '../quitting';
import { canReplaceItself, releasesOf } from './build';
import { replaceAppImage, startAfterExit } from './install';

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
  private stop: AbortController | undefined;
  private downloaded: { path: string; hash: string | undefined } | undefined;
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
    if (!isOn) this.cancel();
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
    const { signal } = (this.stop = new AbortController());
    try {
      // The feed has only the latest release, which may have changed since the last check.
      const { updater, cancellation } = await this.findNewer(signal);
      signal.throwIfAborted();
      if (!this.state.newer) return this.change({ stage: 'checked' });

      signal.addEventListener('abort', () => cancellation?.cancel());
      const path = await downloadWith(updater, cancellation);
      this.downloaded = { path, hash: await unlessMissing(fileDigest(path)) };
      this.change({ stage: 'ready' });
    } catch (error) {
      const isWrong = (error as NodeJS.ErrnoException).code === 'ERR_CHECKSUM_MISMATCH';
      const failure = isWrong
        ? new UserError('updates.wrongFile')
        : new UserError('updates.downloadFailed', { reason: firstLine(error) });
      this.change({ stage: 'checked', problem: signal.aborted ? null : problemOf(failure) });
    }
  }

  cancel(): void {
    if (this.state.stage === 'downloading') this.stop?.abort();
  }

  async install(): Promise<void> {
    const { updater, quitting, downloaded } = this;
    if (this.state.stage !== 'ready' || !updater || !quitting || !downloaded) return;

    const { refuseIfBusy } = quitting;
    const image = process.platform === 'linux' ? process.env.APPIMAGE : undefined;

    this.change({ stage: 'installing' });
    try {
      await refuseIfBusy();
      // It may have waited for days in a cache, which cleaners empty.
      const hash = await unlessMissing(fileDigest(downloaded.path));
      if (!hash || hash !== downloaded.hash) {
        await rm(downloaded.path, { force: true });
        return this.change({ stage: 'checked', problem: problemOf(new UserError('updates.downloadGone')) });
      }
      // That took a while, in which a schedule may have started a turn.
      await (image ? replaceAppImage(image, downloaded.path, refuseIfBusy) : refuseIfBusy());
    } catch (error) {
      this.change({ stage: 'ready' });
      throw error instanceof UserError
        ? error
        : new UserError('updates.notReplaced', { reason: firstLine(error) });
    }

    if (image) await rm(downloaded.path, { force: true }).catch(() => {});
    quitting.closeThen(() => {
      if (!image) return this.runInstaller(updater);
      startAfterExit(image);
      app.quit();
    });
  }

  /** On Windows and macOS, an installer waits for the app to end, replaces it and starts it. */
  private runInstaller(updater: AppUpdater): void {
    // The engine has closed, so only a restart brings the old version back.
    updater.once('error', (error) => {
      dialog.showErrorBox(this.say('updates.installFailed'), firstLine(error));
      app.relaunch();
      app.quit();
    });
    // The new version can start before this one has gone, and would then leave again.
    app.releaseSingleInstanceLock();
    updater.quitAndInstall(true, true);
  }

  private async findNewer(
    stop?: AbortSignal,
  ): Promise<{ updater: AppUpdater; cancellation?: CancellationToken }> {
    const updater = (this.updater ??= (await import('./updater'))
      .createUpdater()
      .on('download-progress', ({ percent }) => this.change({ percent: Math.floor(percent) })));

    try {
      const checked = unlessAborted(updater.checkForUpdates(), AbortSignal.timeout(CHECK_TIMEOUT_MS));
      const found = await unlessAborted(checked, stop);
      this.change({ newer: found?.isUpdateAvailable ? found.updateInfo.version : null });
      return { updater, cancellation: found?.cancellationToken };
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

/** Gives the file's path. Only this event names it on every platform. */
async function downloadWith(updater: AppUpdater, cancellation?: CancellationToken): Promise<string> {
  let path = '';
  const note = ({ downloadedFile }: { downloadedFile: string }): void => void (path = downloadedFile);
  updater.on('update-downloaded', note);
  await updater.downloadUpdate(cancellation).finally(() => updater.off('update-downloaded', note));
  return path;
}

/** The library's messages go on with headers and stacks. */
function firstLine(error: unknown): string {
  return errorText(error).split('\n')[0] ?? '';
}
