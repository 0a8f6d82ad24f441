import * as fs from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { translate } from '../../../resources/translations';
import type { Environment } from '../../config/home';
import { jsonDigest } from '../../files/digest';
import { ENTRY_FILE } from '../../config/plugins/catalog';
import { findPlugins, installedFolder } from '../../config/plugins/find-plugins';
import { pathWithin } from '../../config/plugins/manifest';
import { filesOfPlugin } from '../../config/plugins/plugin-files';
import { readPlugin, type FoundPlugin } from '../../config/plugins/read-plugin';
import type { Unhonoured } from '../../config/unhonoured';
import { unlessMissing, UserError } from '../../errors/user-error';
import { withFileLock } from '../../files/json-store';
import { moveEntry } from '../../files/move-entry';
import { PRIVATE_FOLDER } from '../../files/private-modes';
import { findTrash, putInTrash } from '../../workspace/trash';
import { carryOver, compareWith, recordFiles, type Comparison } from './local-changes';
import { refreshMarketplace } from './marketplace-changes';
import { marketplaceNamed } from './marketplaces';
import { isForConnectorsOnly, programsOf, type PluginProgram } from './plugin-review';
import { locate, type Choice, type Job, type Located, type PluginSource } from './plugin-source';

/** The plugin would run programs or replace something of the user's, and nothing was installed. Ask again with `digest` as `accepted`. */
export interface Review {
  outcome: 'review';
  name: string;
  programs: PluginProgram[];
  isUpdate: boolean;
  /** The installed plugin of this name came from another place. */
  isNamesake: boolean;
  /** The files that were changed in the installed copy, and that the update replaces. */
  overwritten: string[];
  digest: string;
}

/** A part of the plugin that Cairn does not use. */
type Lost = Pick<Unhonoured, 'name' | 'reason'>;

interface Done {
  outcome: 'installed' | 'updated' | 'unchanged';
  name: string;
  version?: string;
  lost?: Lost[];
  /** Where the old copy is, if it has changes that the new one lacks. */
  oldCopy?: string;
}

export type Installation = Done | Choice | Review;

/**
 * Installs or updates a plugin, whole or not at all. None of its code runs. With `accepted`, one that needs a review is
 * installed only if that is the review's digest, so that the user gets what they were shown.
 */
export async function installPlugin(
  { home, env }: { home: string; env: Environment },
  { accepted, ...source }: PluginSource & { accepted?: string },
  signal?: AbortSignal,
): Promise<Installation> {
  await fs.mkdir(installedFolder(home), { recursive: true, mode: PRIVATE_FOLDER });
  const scratch = await fs.realpath(await fs.mkdtemp(join(installedFolder(home), '.new-')));
  const job = { home, env, signal, scratch };

  try {
    if (!accepted) await refreshIfInstalled(source, job);
    const found = await locate(source, job);
    if ('outcome' in found) return found;

    const plugin = await stage(found, job);
    const { name, version, listedAs } = plugin;
    const old = await installedNamesake(plugin, home);
    const prints = await recordFiles(plugin.root);
    const changes = old && (await compareWith(old.path, prints));
    if (changes?.isSame) return { outcome: 'unchanged', name, version };

    const programs = programsOf(plugin);
    const overwritten = changes?.overwritten ?? [];
    const isNamesake = old !== undefined && old.listedAs !== listedAs;
    if (accepted !== undefined && (programs.length > 0 || overwritten.length > 0 || isNamesake)) {
      const digest = jsonDigest([[...prints], overwritten, isNamesake]);
      const isUpdate = old !== undefined;
      if (digest !== accepted)
        return { outcome: 'review', name, programs, isUpdate, isNamesake, overwritten, digest };
    }
    return await putInPlace(plugin, changes && { ...changes, path: old.path }, job);
  } finally {
    await fs.rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

/** An update from an old copy of the marketplace would find nothing new. */
async function refreshIfInstalled({ from }: PluginSource, job: Job): Promise<void> {
  const id = from.trim().toLowerCase();
  const { found } = await findPlugins(job.home, job.home, null);
  if (!found.some(({ source, listedAs }) => source === 'installed' && listedAs?.toLowerCase() === id)) return;

  const marketplace = await marketplaceNamed(job, id.slice(id.lastIndexOf('@') + 1));
  if (!marketplace.isClaudes) await refreshMarketplace(job, marketplace.name);
}

/** Copies a plugin, and reads the copy as a turn would. One with any fault is refused. */
async function stage({ root, name, listed }: Located, job: Job): Promise<FoundPlugin> {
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

  // Only an install writes this file. One that came with the plugin would claim a marketplace that it is not from.
  const path = join(await pathWithin(staged, dirname(ENTRY_FILE)), basename(ENTRY_FILE));
  await fs.rm(path, { recursive: true, force: true });
  if (listed) {
    await fs.mkdir(dirname(path), { recursive: true });
    const entry = { ...listed.entry, source: undefined };
    await fs.writeFile(path, JSON.stringify({ version: 1, ...listed, entry }, null, 2));
  }

  const plugin = await readPlugin({ source: 'installed', path: staged, name });
  const [problem] = plugin.problems;
  if (problem) {
    const detail = translate('en', problem).replaceAll(staged, name);
    throw new UserError('plugin.faulty', { detail }, 'settings');
  }
  if (await isForConnectorsOnly(root)) throw new UserError('plugin.connectorsOnly', { name });
  if (!plugin.main && plugin.declarations.length === 0 && Object.values(plugin.folders).flat().length === 0)
    throw new UserError('plugin.empty', { name }, 'settings');
  return plugin;
}

/**
 * The plugin that this one would replace. It refuses if the user's own has the name, since that would win and the install would seem
 * to have done nothing. Nor may a namesake replace another marketplace's.
 */
async function installedNamesake(
  { name, listedAs }: FoundPlugin,
  home: string,
): Promise<FoundPlugin | undefined> {
  const { found } = await findPlugins(home, home, null);
  const namesakes = found.filter((each) => each.name.toLowerCase() === name.toLowerCase());

  const own = namesakes.find(({ source }) => source === 'user');
  if (own) throw new UserError('plugin.nameTaken', { name, path: own.path }, 'settings');

  // A plugin whose manifest is broken is known only by its folder.
  const installed = found.find(
    (each) => each.source === 'installed' && (namesakes.includes(each) || basename(each.path) === name),
  );
  const other = installed?.listedAs;
  if (other && listedAs && other !== listedAs) throw new UserError('plugin.fromElsewhere', { name, other });
  return installed;
}

/** The user's edits and the plugin's data move to the new copy, and the old one goes to the trash. */
async function putInPlace(
  { name, version, root, unhonoured }: FoundPlugin,
  installed: (Comparison & { path: string }) | undefined,
  { home, env }: Job,
): Promise<Done> {
  const target = installed?.path ?? join(installedFolder(home), name);
  const { signal } = new AbortController();
  let old: string | undefined;

  await withFileLock(join(installedFolder(home), '.install'), async () => {
    if (installed) await carryOver(installed.kept, target, root);
    if (await unlessMissing(fs.lstat(target)))
      old = await putInTrash(await findTrash(home, env), target, signal);
    await fs.rename(root, target).catch(async (error: unknown) => {
      if (old) await moveEntry(old, target, signal);
      throw error;
    });
  });

  const lost = unhonoured.map((part) => ({ name: part.name, reason: part.reason }));
  return {
    outcome: old ? 'updated' : 'installed',
    name,
    version,
    ...(lost.length > 0 && { lost }),
    ...(installed?.overwritten.length ? { oldCopy: old } : {}),
  };
}
