import { basename, dirname, join, relative, sep } from 'node:path';
import ignore from 'ignore';
import { fs } from '../../../files/plain-fs';
import { foldersAbove, isInside } from '../../../files/real-path';
import { statsAt, textOf } from './entry';

/** Only what can be made again is left out of history, and a folder's name alone is never the evidence. */

/** A project's manifest, and the folders beside it that its builds write. */
const OUTPUTS: [manifest: RegExp, folder: RegExp][] = [
  [
    /^package\.json$/,
    /^(dist|build|out|coverage|\.(next|nuxt|output|svelte-kit|turbo|cache|parcel-cache|angular))$/,
  ],
  [/^(Cargo\.toml|pom\.xml|build\.sbt)$/, /^target$/],
  [/^(build|settings)\.gradle(\.kts)?$/, /^(build|\.gradle)$/],
  [/^(pyproject\.toml|setup\.py)$/, /^(build|dist|htmlcov|\.tox|.+\.egg-info)$/],
  [/^(CMakeLists\.txt|meson\.build)$/, /^(build|cmake-build-\w+)$/],
  [/\.(cs|fs|vb)proj$/, /^(bin|obj)$/],
  [/^Package\.swift$/, /^\.build$/],
  [/^pubspec\.yaml$/, /^(build|\.dart_tool)$/],
  [/^mix\.exs$/, /^(_build|deps)$/],
];

/** What npm, pnpm and Yarn leave in a `node_modules` that they have filled. */
const INSTALL_RECORD = /^\.(package-lock\.json|modules\.yaml|yarn-integrity|yarn-state\.yml)$/;

/** All that a virtualenv has at its top. One that was made among a person's files is kept with them. */
const VIRTUALENV_PART =
  /^(pyvenv\.cfg|bin|scripts|lib|lib64|include|share|etc|man|cachedir\.tag|\.gitignore|\.lock)$/i;

/** From the Cache Directory Tagging Specification. */
const CACHE_TAG = 'Signature: 8a477f597d28d172789f06886806bc55';

/** A project generator writes its ignore file and its first output together. */
const SAME_MOMENT_MS = 100;

/** The dates of this many entries, the shallowest first, tell whose a folder is. */
const MAX_DATED = 500;

/** Whether a folder with these names in it can be made again. `root` is the working folder that holds it. */
export function isDisposable(folder: string, names: string[], root: string): boolean {
  const name = basename(folder);

  if (names.includes('CACHEDIR.TAG') && textOf(join(folder, 'CACHEDIR.TAG')).startsWith(CACHE_TAG))
    return true;
  if (names.includes('pyvenv.cfg')) return names.every((each) => VIRTUALENV_PART.test(each));
  if (name === '__pycache__') return names.every((each) => each.endsWith('.pyc'));
  if (name === 'node_modules')
    return (
      names.some((each) => INSTALL_RECORD.test(each)) ||
      statsAt(join(folder, '../package.json')) !== undefined
    );

  const ignoredAt = isBesideManifest(folder) ? ignoredSince(folder, root) : undefined;
  return ignoredAt !== undefined && !holdsOlderFile(folder, ignoredAt);
}

/** Whether writing this file could make a folder that holds a person's files pass for disposable. */
export function becomesEvidence(path: string): boolean {
  const name = basename(path);
  const isMarker = /^(CACHEDIR\.TAG|pyvenv\.cfg)$/.test(name) || INSTALL_RECORD.test(name);
  return (
    name === '.gitignore' || isMarker || (OUTPUTS.some(([manifest]) => manifest.test(name)) && !statsAt(path))
  );
}

/** Whether a path lies in such a folder, or is one. */
export function liesInDisposable(path: string, root: string): boolean {
  return foldersUpTo(root, path).some(
    (folder) => statsAt(folder)?.isDirectory() && isDisposable(folder, namesIn(folder), root),
  );
}

/** Whether what is moved to a path could pass for disposable, now or once an ignore file names its folder. */
export function mayPassForDisposable(path: string, root: string): boolean {
  const isSuspect = (folder: string): boolean =>
    /^(node_modules|__pycache__)$/.test(basename(folder)) || isBesideManifest(folder);
  return foldersUpTo(root, path).some(isSuspect) || liesInDisposable(path, root);
}

function foldersUpTo(root: string, path: string): string[] {
  return [path, ...foldersAbove(path)].filter((folder) => folder !== root && isInside(root, folder));
}

function isBesideManifest(folder: string): boolean {
  const manifests = OUTPUTS.filter(([, output]) => output.test(basename(folder))).map(
    ([manifest]) => manifest,
  );
  return (
    manifests.length > 0 && namesIn(dirname(folder)).some((name) => manifests.some((each) => each.test(name)))
  );
}

/** The date of the nearest ignore file with an opinion on this very folder, if it ignores it. `*` is no opinion. */
function ignoredSince(folder: string, root: string): number | undefined {
  const above = foldersAbove(folder);
  const top = above.find((each) => statsAt(join(each, '.git'))) ?? root;

  for (const parent of above.filter((each) => isInside(top, each))) {
    const stem = basename(folder)
      .replace(/.+(?=\.egg-info$)|(?<=^cmake-build-).+/, '')
      .toLowerCase();
    const rules = textOf(join(parent, '.gitignore'))
      .replace(/^\uFEFF/, '')
      .split(/\r?\n/)
      .filter((line) =>
        line
          .toLowerCase()
          .replace(/\[(\w)\w\]/g, '$1')
          .includes(stem),
      );

    const route = `${relative(parent, folder).replaceAll(sep, '/')}/`;
    const { ignored, unignored } = ignore({ ignorecase: false }).add(rules).test(route);
    if (ignored || unignored) return ignored ? statsAt(join(parent, '.gitignore'))?.mtimeMs : undefined;
  }
  return undefined;
}

/** What was in a folder before it was ignored may be a person's own. A file keeps its date wherever it is moved. */
function holdsOlderFile(folder: string, time: number): boolean {
  const paths = [folder];

  for (const path of paths) {
    const stats = statsAt(path);
    if (stats?.isFile() && stats.mtimeMs < time - SAME_MOMENT_MS) return true;
    if (stats?.isDirectory())
      paths.push(
        ...namesIn(path)
          .slice(0, MAX_DATED - paths.length)
          .map((name) => join(path, name)),
      );
  }
  return false;
}

/** A folder that cannot be read has none. */
export function namesIn(folder: string): string[] {
  try {
    return fs.readdirSync(folder);
  } catch {
    // What cannot be read is no evidence.
    return [];
  }
}
