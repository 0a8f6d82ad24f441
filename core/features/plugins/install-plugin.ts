import * as fs from 'node:fs/promises';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { translate } from '../../../resources/translations';
import type { Environment } from '../../config/home';
import { findPlugins, installedFolder } from '../../config/plugins/find-plugins';
import { pathWithin, readManifest } from '../../config/plugins/manifest';
import { filesOfPlugin } from '../../config/plugins/plugin-files';
import { readPlugin, type FoundPlugin } from '../../config/plugins/read-plugin';
import { unlessMissing, UserError } from '../../errors/user-error';
import { withFileLock } from '../../files/json-store';
import { expandHome } from '../../files/expand-home';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { childEnvironment } from '../../workspace/child-environment';
import { fetchCommit, isGitUrl, withoutCredentials } from './git-source';
import { placeOf, readMarketplace, type Entry } from './marketplace';

export interface PluginSource {
  /** A folder or a git URL. */
  from: string;
  /** A branch, a tag or a whole commit id. */
  ref?: string;
  /** Where in it the plugin or the marketplace is. */
  folder?: string;
  /** Which of a marketplace's plugins. */
  plugin?: string;
}

export type Installation =
  | { outcome: 'installed' | 'updated'; name: string; version?: string }
  /** The source is a marketplace, and nothing was installed. Ask again with one of these as `plugin`. */
  | { outcome: 'choose'; plugins: { name: string; description?: string }[] };

interface Job {
  env: Environment;
  signal?: AbortSignal;
  /** Beside the installed plugins, so that a rename puts one in place. */
  scratch: string;
}

/** Installs or updates a plugin, whole or not at all. None of its code runs. */
export async function installPlugin(
  { home, env }: { home: string; env: Environment },
  source: PluginSource,
  signal?: AbortSignal,
): Promise<Installation> {
  await fs.mkdir(installedFolder(home), { recursive: true, mode: PRIVATE_FOLDER });
  const scratch = await fs.mkdtemp(join(installedFolder(home), '.new-'));
  const job = { env: childEnvironment(env), signal, scratch };

  try {
    const found = await locate(source, job);
    if ('outcome' in found) return found;

    const plugin = await stage(found.root, found.name, found.entry, job);
    await refuseIfHidden(plugin, home);
    return await putInPlace(plugin, home, job);
  } finally {
    await fs.rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function locate(
  source: PluginSource,
  job: Job,
): Promise<{ root: string; name: string; entry?: Entry } | Installation> {
  const from = source.from.trim();
  const root = await open({ ...source, from }, join(job.scratch, 'source'), job);
  const marketplace = await readMarketplace(root);
  if (!marketplace) return { root, name: basename(resolve(from, source.folder ?? '')).replace(/\.git$/, '') };

  const { entries } = marketplace;
  if (!source.plugin && entries.length > 1)
    return { outcome: 'choose', plugins: entries.map(({ name, description }) => ({ name, description })) };

  const entry = entries.find(
    ({ name }) => !source.plugin || name.toLowerCase() === source.plugin.toLowerCase(),
  );
  if (!entry) {
    const names = entries.map(({ name }) => name).join(', ');
    throw new UserError('plugin.notInMarketplace', { name: source.plugin ?? '', names }, 'settings');
  }

  const { name } = entry;
  const { url, ref, folder } = placeOf(entry, marketplace);
  if (url === undefined) return { root: await subfolder(root, folder), name, entry };

  // A marketplace from elsewhere has no business with this machine's repositories.
  if (/^file:/i.test(url) && isGitUrl(from) && !/^file:/i.test(from))
    throw new UserError('plugin.entryUnsupported', { name }, 'settings');
  return { root: await open({ from: url, ref, folder }, join(job.scratch, 'entry'), job), name, entry };
}

/** Gives the real path of a folder with the source's files. A repository's are fetched into `clone`. */
async function open({ from, ref, folder }: PluginSource, clone: string, job: Job): Promise<string> {
  const refusal = new UserError('plugin.badSource', { source: withoutCredentials(from) }, 'settings');
  if (/^(-|\w+::|$)|\0/.test(from)) throw refusal;

  const local = isGitUrl(from) ? undefined : resolve(expandHome(from));
  if (local !== undefined && !(await isFolder(local))) throw refusal;
  if (local !== undefined && !ref && !local.endsWith('.git')) return subfolder(local, folder);

  await fetchCommit(local ?? from, ref || 'HEAD', clone, job);
  return subfolder(clone, folder);
}

async function subfolder(root: string, folder = '.'): Promise<string> {
  const path = await pathWithin(await fs.realpath(root), folder);
  if (!(await isFolder(path))) throw new UserError('plugin.noSubfolder', { folder }, 'settings');
  return path;
}

async function isFolder(path: string): Promise<boolean> {
  return (await unlessMissing(fs.stat(path)))?.isDirectory() ?? false;
}

/** Copies a plugin, and reads the copy as a turn would. One with any fault is refused. */
async function stage(root: string, name: string, entry: Entry | undefined, job: Job): Promise<FoundPlugin> {
  const staged = join(job.scratch, 'plugin');
  await fs.mkdir(staged);

  for (const { path, info } of await filesOfPlugin(root)) {
    job.signal?.throwIfAborted();
    const target = join(staged, relative(root, path));
    await fs.mkdir(dirname(target), { recursive: true });

    if (info.isFile()) await fs.copyFile(path, target);
    else
      await fs.symlink(relative(dirname(path), await pathWithin(root, relative(root, path))) || '.', target);
  }

  if (entry && !(await readManifest(root))) {
    const path = await pathWithin(staged, '.claude-plugin/plugin.json');
    await fs.mkdir(dirname(path), { recursive: true });
    await fs.writeFile(path, JSON.stringify({ ...entry, source: undefined }, null, 2));
  }

  const plugin = await readPlugin({ source: 'installed', path: staged, name });
  const [problem] = plugin.problems;
  if (problem) {
    const detail = translate('en', problem).replaceAll(staged, name);
    throw new UserError('plugin.faulty', { detail }, 'settings');
  }
  if (!plugin.main && plugin.declarations.length === 0 && Object.values(plugin.folders).flat().length === 0)
    throw new UserError('plugin.empty', { name }, 'settings');
  return plugin;
}

/** The user's own plugin of that name would win, and the install would seem to have done nothing. */
async function refuseIfHidden({ name }: FoundPlugin, home: string): Promise<void> {
  const { found } = await findPlugins(home, home, null);
  const own = found.find((each) => each.source === 'user' && each.name.toLowerCase() === name.toLowerCase());
  if (own) throw new UserError('plugin.nameTaken', { name, path: own.path }, 'settings');
}

async function putInPlace(
  { name, version, root }: FoundPlugin,
  home: string,
  job: Job,
): Promise<Installation> {
  const target = join(installedFolder(home), name);
  const old = join(job.scratch, 'old');
  let isUpdate = false;

  await withFileLock(join(installedFolder(home), '.install'), async () => {
    isUpdate = (await unlessMissing(fs.rename(target, old).then(() => true))) ?? false;
    await fs.rename(root, target).catch(async (error: unknown) => {
      if (isUpdate) await fs.rename(old, target);
      throw error;
    });
  });
  return { outcome: isUpdate ? 'updated' : 'installed', name, version };
}
