import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** With an Electron that is already on this machine, packing needs no network. */
function localElectron(electronDist) {
  if (!electronDist) return {};

  const versionFile = join(electronDist, 'version');
  if (!existsSync(versionFile)) return { electronDist };
  return { electronDist, electronVersion: readFileSync(versionFile, 'utf8').trim().replace(/^v/, '') };
}

export default {
  appId: 'app.cairn.desktop',
  productName: 'Cairn',
  icon: 'resources/icons/icon.png',
  directories: { output: 'release' },

  // Every other library is in the bundles. electron-builder adds `dependencies` by itself.
  files: ['out/main/**', 'out/preload/**', 'out/renderer/**'],

  // A program cannot be started from inside the archive.
  asarUnpack: ['node_modules/@vscode/ripgrep*/**'],
  npmRebuild: false,

  linux: { target: 'dir', executableName: 'cairn', category: 'Development' },
  mac: { target: 'dir', category: 'public.app-category.developer-tools' },
  win: { target: 'dir' },

  ...localElectron(process.env.ELECTRON_OVERRIDE_DIST_PATH),
};
