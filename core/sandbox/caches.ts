import { createHash } from 'node:crypto';
import { mkdir, readdir, rm, stat, utimes } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { variable, type Environment } from '../config/home';
import { PRIVATE_FOLDER } from '../files/private-modes';
import { ifReachable } from './reachable';

/** A project's caches are deleted when no command has used them for this long. */
const KEPT_DAYS = 30;

export interface Cache {
  name: string;
  /** Where the user's own is. */
  path: string;
  /** The variable that sends a program elsewhere, where another folder cannot be mounted in its place. */
  redirect?: string;
}

/** The folders in which package managers keep what they download and build. */
export function cachesOf(env: Environment, home: string, platform: NodeJS.Platform): Cache[] {
  const folder = (name: string, ...usual: string[]): string => {
    const chosen = variable(env, name);
    return chosen && isAbsolute(chosen) ? chosen : join(...usual);
  };
  const named = (name: string, redirect: string, ...usual: string[]): Cache => ({
    name,
    redirect,
    path: folder(redirect, ...usual),
  });

  const isMac = platform === 'darwin';
  const xdgCache = folder('XDG_CACHE_HOME', home, '.cache');
  const cache = isMac ? join(home, 'Library/Caches') : xdgCache;
  const data = isMac ? join(home, 'Library') : folder('XDG_DATA_HOME', home, '.local/share');
  const cargo = folder('CARGO_HOME', home, '.cargo');
  const gradle = folder('GRADLE_USER_HOME', home, '.gradle');
  const go = folder('GOPATH', home, 'go');

  return [
    named('npm', 'npm_config_cache', home, '.npm'),
    named('node-gyp', 'npm_package_config_node_gyp_devdir', cache, 'node-gyp'),
    named('pnpm', 'npm_config_store_dir', folder('PNPM_HOME', data, 'pnpm'), 'store'),
    named('pnpm-metadata', 'npm_config_cache_dir', cache, 'pnpm'),
    named('yarn', 'YARN_CACHE_FOLDER', cache, isMac ? 'Yarn' : 'yarn'),
    named('yarn-berry', 'YARN_GLOBAL_FOLDER', home, '.yarn/berry'),
    named('bun', 'BUN_INSTALL_CACHE_DIR', folder('BUN_INSTALL', home, '.bun'), 'install/cache'),
    named('deno', 'DENO_DIR', cache, 'deno'),
    named('pip', 'PIP_CACHE_DIR', cache, 'pip'),
    named('uv', 'UV_CACHE_DIR', xdgCache, 'uv'),
    named('poetry', 'POETRY_CACHE_DIR', cache, 'pypoetry'),
    named('go', 'GOMODCACHE', go, 'pkg/mod'),
    named('go-build', 'GOCACHE', cache, 'go-build'),
    named('composer', 'COMPOSER_CACHE_DIR', cache, 'composer'),
    named('nuget', 'NUGET_PACKAGES', home, '.nuget/packages'),
    { name: 'go-sums', path: join(go, 'pkg/sumdb'), redirect: 'GOPATH' },
    { name: 'cargo', path: join(cargo, 'registry'), redirect: 'CARGO_HOME' },
    { name: 'cargo-git', path: join(cargo, 'git') },
    { name: 'gradle', path: join(gradle, 'caches'), redirect: 'GRADLE_USER_HOME' },
    ...['wrapper', 'daemon', 'native', '.tmp'].map((name) => ({
      name: `gradle-${name}`,
      path: join(gradle, name),
    })),
    { name: 'maven', path: join(home, '.m2/repository') },
    { name: 'maven-wrapper', path: join(home, '.m2/wrapper'), redirect: 'MAVEN_USER_HOME' },
  ];
}

/**
 * Makes a project's own caches in Cairn's home, and gives their folder. Programs run what is in a cache, so
 * one that a command can write must serve neither the user nor another project.
 */
export async function prepareCaches(home: string, project: string, caches: Cache[]): Promise<string> {
  const folder = join(
    home,
    'package-caches',
    createHash('sha256').update(project).digest('hex').slice(0, 16),
  );
  await Promise.all(
    caches.map(({ name }) => mkdir(join(folder, name), { recursive: true, mode: PRIVATE_FOLDER })),
  );
  await utimes(folder, new Date(), new Date());
  return folder;
}

export async function removeUnusedCaches(home: string): Promise<void> {
  const all = join(home, 'package-caches');
  for (const name of (await ifReachable(readdir(all))) ?? []) {
    const used = (await ifReachable(stat(join(all, name))))?.mtimeMs ?? Infinity;
    if (Date.now() - used > KEPT_DAYS * 86_400_000)
      await rm(join(all, name), { recursive: true, force: true });
  }
}
