import { mkdir } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { variable, type Environment } from '../config/home';
import { findProgram } from '../workspace/find-program';
import { ifReachable } from './reachable';

/** Each program's caches. None of them holds a folder on PATH, or a program's settings. */
function cacheTable(env: Environment, home: string, platform: NodeJS.Platform): Record<string, string[]> {
  const folder = (name: string, ...usual: string[]): string => {
    const chosen = variable(env, name);
    return chosen && isAbsolute(chosen) ? chosen : join(...usual);
  };
  const isMac = platform === 'darwin';
  const xdgCache = folder('XDG_CACHE_HOME', home, '.cache');
  const cache = isMac ? join(home, 'Library/Caches') : xdgCache;
  const data = isMac ? join(home, 'Library') : folder('XDG_DATA_HOME', home, '.local/share');
  const cargo = folder('CARGO_HOME', home, '.cargo');
  const gradle = folder('GRADLE_USER_HOME', home, '.gradle');
  const go = folder('GOPATH', home, 'go');

  return {
    npm: [folder('npm_config_cache', home, '.npm'), join(cache, 'node-gyp')],
    pnpm: [join(folder('PNPM_HOME', data, 'pnpm'), 'store'), join(cache, 'pnpm')],
    yarn: [folder('YARN_CACHE_FOLDER', cache, isMac ? 'Yarn' : 'yarn'), join(home, '.yarn/berry')],
    bun: [join(folder('BUN_INSTALL', home, '.bun'), 'install/cache')],
    deno: [folder('DENO_DIR', cache, 'deno')],
    pip3: [folder('PIP_CACHE_DIR', cache, 'pip')],
    uv: [folder('UV_CACHE_DIR', xdgCache, 'uv')],
    poetry: [join(cache, 'pypoetry')],
    cargo: [join(cargo, 'registry'), join(cargo, 'git')],
    go: [folder('GOMODCACHE', go, 'pkg/mod'), join(go, 'pkg/sumdb'), folder('GOCACHE', cache, 'go-build')],
    gradle: ['caches', 'wrapper', 'daemon', 'native', '.tmp'].map((name) => join(gradle, name)),
    mvn: [join(home, '.m2/repository'), join(home, '.m2/wrapper')],
    composer: [join(cache, 'composer')],
    dotnet: [folder('NUGET_PACKAGES', home, '.nuget/packages')],
  };
}

/** The package caches. Those of installed programs are created, because a command could not do that. */
export async function prepareCaches(
  env: Environment,
  home: string,
  platform: NodeJS.Platform,
): Promise<string[]> {
  const table = cacheTable(env, home, platform);

  for (const [program, folders] of Object.entries(table)) {
    if (!(await findProgram(program, env))) continue;
    for (const folder of folders) await ifReachable(mkdir(folder, { recursive: true }));
  }
  return Object.values(table).flat();
}
