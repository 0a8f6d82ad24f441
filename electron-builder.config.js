import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { BINARIES, checkBinaries, fetchBinaries } from './scripts/target-binaries.js';

/** With an Electron that is already on this machine, packing needs no network. */
function localElectron(electronDist) {
  if (!electronDist) return {};

  const versionFile = join(electronDist, 'version');
  if (!existsSync(versionFile)) return { electronDist };
  return { electronDist, electronVersion: readFileSync(versionFile, 'utf8').trim().replace(/^v/, '') };
}

/** Every other library is in the bundles. electron-builder adds `dependencies`, of whose binaries only the target's are wanted. */
function filesFor(platform) {
  const others = BINARIES.map((name) => `!node_modules/${name}-!(${platform}-\${arch}){,/**}`);
  return ['out/main/**', 'out/preload/**', 'out/renderer/**', 'out/documents/**', ...others];
}

const hasCertificate = Boolean(process.env.CSC_LINK || process.env.CSC_NAME);

const { CAIRN_UPDATE_FEED: url, CAIRN_UPDATE_PAGE: page } = process.env;

// The feed vouches for the program that replaces the app, so nobody on the way may change it.
if (url && !(/^(https:\/\/|http:\/\/127\.0\.0\.1[:/])/.test(url) && /^https?:\/\//.test(page ?? '')))
  throw new Error(
    'CAIRN_UPDATE_FEED must be an https address, and CAIRN_UPDATE_PAGE the page with the downloads.',
  );

/** With no feed, the app never looks for updates. */
const feed = url ? { provider: 'generic', url, channel: 'latest' } : null;

export default {
  appId: 'app.cairn.desktop',
  productName: 'Cairn',
  artifactName: 'Cairn-${version}-${os}-${arch}.${ext}',
  directories: { output: 'release', buildResources: 'packaging' },
  extraMetadata: {
    desktopName: 'cairn-desktop.desktop',
    ...(feed && { releases: { page, isSigned: hasCertificate } }),
  },
  publish: feed,

  // A program or an addon cannot be started from inside the archive. The wasm files and resources are inside the bundles.
  asarUnpack: BINARIES.map((name) => `node_modules/${name}*/**`),
  npmRebuild: false,
  beforePack: fetchBinaries,
  afterPack: checkBinaries,

  // docs/development.md gives the reason for each, and for those that stay as Electron has them.
  electronFuses: {
    runAsNode: true,
    enableNodeOptionsEnvironmentVariable: true,
    enableNodeCliInspectArguments: false,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    resetAdHocDarwinSignature: true,
  },

  mac: {
    // An update is installed from the zip.
    target: ['dmg', 'zip'].map((target) => ({ target, arch: ['x64', 'arm64'] })),
    // The two are packed apart, and would otherwise write the same file of the feed.
    publish: feed && { ...feed, channel: 'latest-${arch}' },
    files: filesFor('darwin'),
    icon: 'packaging/icon.icns',
    category: 'public.app-category.developer-tools',
    // Apple silicon runs nothing unsigned, so with no certificate the signature is ad hoc.
    ...(!hasCertificate && { identity: '-', notarize: false }),
    // It is for notarising, and would refuse to load libraries that have no team's signature.
    hardenedRuntime: hasCertificate,
    entitlements: 'packaging/entitlements.plist',
    entitlementsInherit: 'packaging/entitlements.plist',
    extendInfo: {
      NSAppleEventsUsageDescription: 'Cairn controls another app when you approve a script for it.',
      NSLocalNetworkUsageDescription:
        'Cairn reaches the model servers and devices that you set up on this network.',
    },
  },

  win: { target: 'nsis', files: filesFor('win32'), icon: 'packaging/icon.ico' },
  nsis: { oneClick: true, perMachine: false },

  linux: {
    target: ['AppImage', 'deb'],
    files: filesFor('linux'),
    icon: 'packaging/icons',
    // The deb links this name into /usr/bin, where `cairn` is the command line.
    executableName: 'cairn-desktop',
    syncDesktopName: true,
    category: 'Development',
    maintainer: 'The Cairn authors',
  },
  // Otherwise its menu entry always turns Chromium's sandbox off.
  appImage: { executableArgs: [] },
  deb: {
    packageName: 'cairn-desktop',
    recommends: ['git', 'bubblewrap', 'socat', 'xdotool'],
    // Electron links to these, and electron-builder's own list leaves them out.
    fpm: ['--depends=libgbm1', '--depends=libasound2t64 | libasound2'],
  },

  ...localElectron(process.env.ELECTRON_OVERRIDE_DIST_PATH),
};
