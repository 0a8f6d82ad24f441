import { existsSync, realpathSync } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { userHomeOf, type Environment } from '../config/home';
import { changeStamp } from '../files/change-stamp';
import { keepRecent } from '../files/keep-recent';
import { insideAny, isInside, realLocation } from '../files/real-path';
import { isProjectsOwn, pathFolders } from '../workspace/find-program';
import { cachesOf } from './caches';
import { readPlainFile } from './git-layout';
import { isDeployed, isSystemPath } from './system-paths';

/** A path that programs need to read. `path` is where they look, and `real` is where that leads. */
export interface Toolchain {
  path: string;
  real: string;
  /** A package cache. Commands get one of their own in its place. */
  isCache?: boolean;
}

/** Compilers, runtimes, their libraries and their settings, as they are usually installed in a user's home. */
const IN_HOME = `
  .nvm .fnm .volta .nodenv .npm-global .bun/bin .bun/install/global .deno/bin .yarn/bin .asdf .proto .nix-profile
  .pyenv .virtualenvs .rye .pixi .conda/envs miniconda3 anaconda3 miniforge3 mambaforge micromamba Library/Python
  .rustup .cargo/bin .cargo/env go/bin sdk .goenv .rbenv .rvm .gem/ruby .sdkman .jdks .jenv .gradle/jdks .dotnet .ghcup .opam
  .local/bin .local/lib .local/include .local/pipx .local/state/fnm_multishells .local/state/mise .config/mise
  .local/share/fnm .local/share/mise .local/share/pnpm .local/share/uv/python .local/share/uv/tools .local/share/pipx
  .local/share/virtualenvs .local/share/gem/ruby .local/share/fonts .fonts Library/Fonts Library/pnpm Library/Android/sdk Android/Sdk
  .cache/node .cache/ms-playwright .cache/puppeteer .cache/Cypress .cache/electron .cache/pypoetry/virtualenvs
  Library/Caches/ms-playwright Library/Caches/Cypress Library/Caches/electron Library/Caches/pypoetry/virtualenvs
  .gitconfig .config/git/config .config/git/ignore .config/git/attributes .tool-versions .CFUserTextEncoding
  .npmrc .yarnrc .yarnrc.yml .condarc .pip/pip.conf .config/pip/pip.conf .config/uv/uv.toml .cargo/config.toml .config/go/env
  .m2/settings.xml .gradle/gradle.properties
`
  .trim()
  .split(/\s+/);

/** Variables that name a toolchain in another place, or the certificates of a company's network. */
const NAMING =
  /^((JAVA|ANDROID|RUSTUP|VOLTA|PNPM)_HOME|GOROOT|(PYENV|RBENV|DOTNET)_ROOT|(NVM|FNM|ASDF_DATA|SDKMAN)_DIR|CONDA_PREFIX|PLAYWRIGHT_BROWSERS_PATH|GIT_CONFIG_GLOBAL|\w*(SSL_CERT_(FILE|DIR)|CA_CERTS|CA_BUNDLE|CAINFO|CAFILE|PIP_CERT))$/i;

/** What a program in `PREFIX/bin` may load from its prefix. */
const IN_PREFIX = ['lib', 'lib64', 'libexec', 'include', 'share', 'conf', 'pkg', 'pyvenv.cfg', 'conda-meta'];

/** Without these files, a commit could have the wrong author or take in what the user ignores everywhere. */
const GIT_FILE = /^\s*(?:path|excludesfile|attributesfile|template)\s*=\s*"?([^"\n\0]*[^"\s\0])/gim;

/** What commands may read outside the working folders and the system. Not all of it exists. */
export async function findToolchains(env: Environment, platform: NodeJS.Platform): Promise<Toolchain[]> {
  const home = await realLocation(userHomeOf(env));
  const locate = async (path: string, isCache = false): Promise<Toolchain> => ({
    path,
    // Most of the usual places do not exist, and to follow each one's parents would delay the first request.
    real: existsSync(path) ? await realLocation(path).catch(() => path) : path,
    isCache,
  });

  const onPath = pathFolders(env)
    // A project's own folders are left out: the agent can turn those into links to anywhere.
    .filter((folder) => !isProjectsOwn(folder))
    // Under WSL the PATH also names Windows' folders, which are large and hold nothing that runs in the sandbox.
    .filter((folder) => !/^\/mnt\/[a-z]\//.test(folder))
    .map((folder) => (isSystemPath(folder) && targetOf(folder)) || folder);
  const folders = onPath.filter((folder) => !isSystemPath(folder) || isInside(home, folder));
  const usual = [
    ...IN_HOME.map((name) => join(home, name)),
    ...Object.entries(env).flatMap(([name, path = '']) =>
      NAMING.test(name) && isAbsolute(path) ? [path] : [],
    ),
    ...folders,
    ...folders.flatMap((folder) => prefixOf(folder, home)),
  ];
  const isOpen = insideAny(usual);
  const linked = (await linkedPrograms([...folders, join(home, '.local/bin')])).filter(
    (path) => !isOpen(path),
  );
  const ofSystem = await linkedPrograms(onPath.filter(isSystemPath));
  linked.push(...ofSystem.filter(isDeployed));

  const paths = [
    ...usual,
    ...linked,
    ...linked.flatMap((path) => prefixOf(dirname(path), home)),
    ...(await gitFiles(home)),
  ];
  const found = await Promise.all([
    ...[...new Set(paths)].map((path) => locate(path)),
    ...cachesOf(env, home, platform).map(({ path }) => locate(path, true)),
  ]);
  return found.filter(({ real }) => !isInside(real, home));
}

function prefixOf(folder: string, home: string): string[] {
  const prefix = dirname(folder);
  // What is installed by hand has a layout of its own, as Chrome and conda do.
  if (isDeployed(folder) && !isInside(home, folder))
    return [basename(folder) === 'bin' && isDeployed(prefix) ? prefix : folder];

  const isPrefix = basename(folder) === 'bin' && ![home, join(home, '.local')].includes(prefix);
  return isPrefix ? IN_PREFIX.map((name) => join(prefix, name)) : [];
}

/** By folder, where its links led when it last changed. */
const linksIn = new Map<string, { stamp: string; targets: string[] }>();
const MAX_REMEMBERED = 100;

/** The programs that links in these folders lead to. */
async function linkedPrograms(folders: string[]): Promise<string[]> {
  const targets = [...new Set((await Promise.all([...new Set(folders)].map(targetsIn))).flat())];
  const stats = await Promise.all(targets.map((real) => stat(real).catch(() => undefined)));
  return targets.filter((_, index) => stats[index]?.isFile() && stats[index].mode & 0o111);
}

async function targetsIn(folder: string): Promise<string[]> {
  // Only the system's stay put. A version manager points its links elsewhere through other links.
  const stamp = isSystemPath(folder) && changeStamp(folder);
  const known = linksIn.get(folder);
  if (stamp && known?.stamp === stamp) return known.targets;

  const targets = (await readdir(folder, { withFileTypes: true }).catch(() => []))
    .filter((entry) => entry.isSymbolicLink())
    .map(({ name }) => targetOf(join(folder, name)) ?? '')
    .filter((real) => real && !isSystemPath(real));
  if (stamp) keepRecent(linksIn, folder, { stamp, targets }, MAX_REMEMBERED);
  return targets;
}

/** `/usr/bin` has hundreds of links, and this way is several times quicker. */
function targetOf(link: string): string | undefined {
  try {
    return realpathSync.native(link);
  } catch {
    return undefined;
  }
}

async function gitFiles(home: string): Promise<string[]> {
  const named: string[] = [];
  for (const config of [join(home, '.gitconfig'), join(home, '.config/git/config')]) {
    const text = (await readPlainFile(await realLocation(config).catch(() => config)))?.toString() ?? '';
    for (const [, path = ''] of text.matchAll(GIT_FILE)) {
      if (path.startsWith('~/')) named.push(join(home, path.slice(2)));
      else named.push(isAbsolute(path) ? path : join(dirname(config), path));
    }
  }
  return named;
}
