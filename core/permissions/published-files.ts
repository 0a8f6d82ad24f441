import { existsSync, lstatSync, readdirSync, readFileSync, type Stats } from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { isInside } from '../files/real-path';
import { isSystemOwned } from '../sandbox/system-paths';
import { rootOf } from './extra-folders';
import type { Policy } from './policy';

/** Packages ship test keys and sample `.env` files. Anybody can download those, so they are no secrets. */

/** The innermost package around a file. */
const PACKAGE = /^.*\/(node_modules\/(@[^/]+\/)?|(site|dist)-packages\/)[^/.@][^/]*(?=\/)/s;

/** Where a toolchain keeps its own sample keys. */
const SAMPLES = /^.*\/(tests?|test_?data|fixtures|examples)(?=\/.*\.(pem|key|p12|pfx|jks)$)/s;

/** The throwaway certificate that a dev server makes for `localhost`, and reads at its next start. */
const DEV_CERTIFICATE = /\/node_modules\/\.(cache\/webpack-dev-server|vite\/basic-ssl)\/[^/]+\.pem$/;

/** Unpacking one package takes less than this. */
const UNPACKING_MS = 10_000;

/** This many of a package's entries are enough to date it. */
const MAX_DATED = 8;

/** Whether a file came with installed software, and has not been written since. */
export function isPublished(policy: Policy, path: string): boolean {
  const slashed = path.replaceAll(sep, '/');
  const root = rootOf(policy, path);
  if (DEV_CERTIFICATE.test(slashed)) return true;
  if (!root && !isInside(policy.userHome, path) && isSystemOwned(path)) return true;

  const toolchain = root
    ? undefined
    : policy.toolchains.find(({ real }) => path.startsWith(real + sep))?.real;
  const [packaged] = PACKAGE.exec(slashed) ?? [];
  const folder = packaged ?? (toolchain && SAMPLES.exec(slashed)?.[0]);
  if (!folder || isInside(folder, root ?? toolchain ?? sep)) return false;

  try {
    return (
      !(packaged && isUsersOwn(packaged)) &&
      writtenAt(lstatSync(path)) <= installedAt(folder, path) + UNPACKING_MS
    );
  } catch {
    return false;
  }
}

/** A package that was installed from a folder is a copy of somebody's project, secrets and all. */
function isUsersOwn(folder: string): boolean {
  const container = dirname(folder);
  if (!container.endsWith('-packages'))
    return (
      /[/@]file\+/.test(folder) ||
      /"private"\s*:\s*true/.test(readFileSync(join(folder, 'package.json'), 'utf8'))
    );

  const start = `${basename(folder).toLowerCase()}-`;
  return readdirSync(container).some(
    (name) => name.toLowerCase().startsWith(start) && existsSync(join(container, name, 'direct_url.json')),
  );
}

/** The change time also tells of a file that was moved here. It says nothing where projects share a file by links. */
function writtenAt({ mtimeMs, ctimeMs, nlink }: Stats): number {
  return nlink > 1 ? mtimeMs : Math.max(mtimeMs, ctimeMs);
}

/** Installers make the folders long before they fill them. The oldest entry counts, since others may have been edited. */
function installedAt(folder: string, path: string): number {
  const madeAt = (each: string): number => {
    const { birthtimeMs, ctimeMs } = lstatSync(each);
    return birthtimeMs || ctimeMs;
  };
  const others = readdirSync(folder)
    .filter((name) => name !== 'node_modules')
    .slice(0, MAX_DATED)
    .map((name) => join(folder, name))
    .filter((each) => !isInside(each, path));
  return Math.max(madeAt(folder), others.length > 0 ? Math.min(...others.map(madeAt)) : 0);
}
