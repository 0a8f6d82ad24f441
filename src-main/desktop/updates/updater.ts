import { AppImageUpdater, MacUpdater, NsisUpdater, type AppUpdater } from 'electron-updater';

/** The library, set to do nothing that it is not asked to. */
export function createUpdater(): AppUpdater {
  const updater = forPlatform();
  updater.logger = null;
  updater.autoDownload = false;
  updater.autoInstallOnAppQuit = false;
  updater.allowDowngrade = false;
  updater.disableWebInstaller = true;
  // It needs the files of the running release, and a feed has only those of the latest.
  updater.disableDifferentialDownload = true;
  // Otherwise it would not even look on Linux, unless it is an AppImage.
  updater.forceDevUpdateConfig = true;
  // It would send a lasting id of this installation.
  updater.requestHeaders = { 'x-user-staging-id': 'none' };
  return updater;
}

function forPlatform(): AppUpdater {
  if (process.platform === 'win32') return new NsisUpdater();
  return process.platform === 'darwin' ? new MacUpdater() : new AppImageUpdater();
}
