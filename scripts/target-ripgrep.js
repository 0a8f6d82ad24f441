// npm installs ripgrep only for the machine that it runs on, and an app may be packed for another.
import { execFileSync, execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { Arch } from 'electron-builder';
import { ROOT } from './commands.js';

const nameFor = ({ electronPlatformName, arch }) => `ripgrep-${electronPlatformName}-${Arch[arch]}`;

/** Before packing: puts the target's ripgrep, as the lock file names it, beside this machine's. */
export function fetchRipgrep(context) {
  const name = `@vscode/${nameFor(context)}`;
  const target = join(ROOT, 'node_modules', name);
  if (existsSync(target)) return;

  const locked = JSON.parse(readFileSync(join(ROOT, 'package-lock.json'), 'utf8')).packages[
    `node_modules/${name}`
  ];
  if (!locked) throw new Error(`There is no ${name}. Pack for x64 or arm64, each by itself.`);

  const cwd = mkdtempSync(join(ROOT, 'node_modules', '.ripgrep-'));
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

/** After packing: an app with the wrong ripgrep would start, and fail only at its first search. */
export function checkRipgrep(context) {
  const resources = context.packager.getResourcesDir(context.appOutDir);
  const folder = join(resources, 'app.asar.unpacked', 'node_modules', '@vscode');
  const found = (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.startsWith('ripgrep-'))
    .join(', ');

  if (found !== nameFor(context))
    throw new Error(
      `The app needs ${nameFor(context)} and has ${found || 'none'}. Run "npm ci", then pack again.`,
    );
}
