// npm installs ripgrep and the terminal's addon only for the machine that it runs on, and an app may be packed for another.
import { execFileSync, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Arch } from 'electron-builder';
import { ROOT } from './commands.js';

/** Each has a package of its own for every platform. */
export const BINARIES = ['@vscode/ripgrep', '@lydell/node-pty'];

const nameFor = (binary, { electronPlatformName, arch }) => `${binary}-${electronPlatformName}-${Arch[arch]}`;

/** Before packing: puts the target's packages, as the lock file names them, beside this machine's. */
export function fetchBinaries(context) {
  for (const binary of BINARIES) fetchPackage(nameFor(binary, context));
}

function fetchPackage(name) {
  const target = join(ROOT, 'node_modules', name);
  if (existsSync(target)) return;

  const locked = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8')).packages[
    `node_modules/${name}`
  ];
  if (!locked) throw new Error(`There is no ${name}. Pack for x64 or arm64, each by itself.`);

  const cwd = mkdtempSync(join(ROOT, 'node_modules', '.binary-'));
  try {
    execSync(`npm pack ${name}@${locked.version} --loglevel=error`, { cwd });
    const [tarball] = readdirSync(cwd);
    const hash = createHash('sha512')
      .update(readFileSync(join(cwd, tarball)))
      .digest('base64');
    if (`sha512-${hash}` !== locked.integrity)
      throw new Error(`${name} is not what package-lock.json says it is.`);

    execFileSync('tar', ['-xzf', tarball], { cwd });
    renameSync(join(cwd, 'package'), target);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** After packing: an app with the wrong one would start, and fail only at its first search or terminal. */
export function checkBinaries(context) {
  const resources = context.packager.getResourcesDir(context.appOutDir);

  for (const binary of BINARIES) {
    const [scope] = binary.split('/');
    const folder = join(resources, 'app.asar.unpacked', 'node_modules', scope);
    const found = (existsSync(folder) ? readdirSync(folder) : [])
      .map((name) => `${scope}/${name}`)
      .filter((name) => name.startsWith(`${binary}-`))
      .join(', ');

    const wanted = nameFor(binary, context);
    if (found !== wanted)
      throw new Error(`The app needs ${wanted} and has ${found || 'none'}. Run "npm ci", then pack again.`);
  }
}
