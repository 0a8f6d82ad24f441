import { realpath, stat } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { z } from 'zod';
import type { Environment } from '../../config/home';
import { folderOf, isShared, readCatalog, type Catalog, type Entry } from '../../config/plugins/catalog';
import { pathWithin } from '../../config/plugins/manifest';
import { unlessMissing, UserError } from '../../errors/user-error';
import { expandHome } from '../../files/expand-home';
import { childEnvironment } from '../../workspace/child-environment';
import { expandedUrl, fetchCommit, isGitUrl, withoutCredentials } from './git-source';
import { isListAddress } from './list-source';
import { catalogOf, marketplaceNamed } from './marketplaces';

const MAX_NAMED = 30;

export interface PluginSource {
  /** A folder, a git URL, or `NAME@MARKETPLACE`. */
  from: string;
  /** A branch, a tag or a whole commit id. */
  ref?: string;
  /** Where in it the plugin or the marketplace is. */
  folder?: string;
  /** Which of a marketplace's plugins. */
  plugin?: string;
}

/** The source is a marketplace, and nothing was installed. Ask again with one of these as `plugin`. */
export interface Choice {
  outcome: 'choose';
  plugins: { name: string; description?: string }[];
}

export interface Job {
  home: string;
  env: Environment;
  signal?: AbortSignal;
  /** Beside where the result belongs, so that a rename puts it in place. */
  scratch: string;
}

export interface Located {
  root: string;
  name: string;
  listed?: { entry: Entry; marketplace?: string; isShared: boolean };
}

const remoteSchema = z.object({
  source: z.enum(['github', 'url', 'git', 'git-subdir']),
  repo: z.string().optional(),
  url: z.string().optional(),
  path: z.string().optional(),
  ref: z.string().optional(),
  sha: z.string().optional(),
});

/** Finds a plugin's files, and downloads them if need be. */
export async function locate(source: PluginSource, job: Job): Promise<Located | Choice> {
  const from = source.from.trim();
  const [, wanted, listedIn] = /^([^@:/\\]+)@([^@:/\\]+)$/.exec(from) ?? [];

  if (wanted && listedIn && !(await isFolder(resolve(from)))) {
    const marketplace = await marketplaceNamed(job, listedIn);
    const catalog = { ...(await catalogOf(marketplace)), name: marketplace.name };
    const hasFiles = !isListAddress(marketplace.from) && (await isFolder(marketplace.path));
    const root = hasFiles ? marketplace.path : rootOfFile(marketplace);
    return locateEntry(
      entryNamed(wanted, catalog),
      catalog,
      { root, isRemote: isRemote(marketplace.from) },
      job,
    );
  }

  const root = await open({ ...source, from }, join(job.scratch, 'source'), job);
  const catalog = await readCatalog(root);
  if (!catalog) return { root, name: basename(resolve(from, source.folder ?? '')).replace(/\.git$/, '') };

  if (!source.plugin && catalog.entries.length > 1)
    return {
      outcome: 'choose',
      plugins: catalog.entries.map(({ name, description }) => ({ name, description })),
    };
  return locateEntry(
    entryNamed(source.plugin, catalog),
    catalog,
    { root, isRemote: isGitUrl(from) && isRemote(from) },
    job,
  );
}

/** The repository that holds an entry's files, if git can fetch them. */
export function repositoryOf({ source }: Entry): PluginSource | undefined {
  if (typeof source === 'string') return isGitUrl(source) ? { from: source } : undefined;

  const { repo, url = repo ?? '', path, ref, sha } = remoteSchema.safeParse(source).data ?? {};
  const from = expandedUrl(url);
  return isGitUrl(from) ? { from, ref: sha ?? ref, folder: path } : undefined;
}

/** Gives the real path of a folder with the source's files. A repository's are fetched into `clone`. */
export async function open({ from, ref, folder }: PluginSource, clone: string, job: Job): Promise<string> {
  const refusal = new UserError('plugin.badSource', { source: withoutCredentials(from) }, 'settings');
  if (/^(-|\w+::|$)|\0/.test(from)) throw refusal;

  const local = isGitUrl(from) ? undefined : resolve(expandHome(from));
  if (local !== undefined && !(await isFolder(local))) throw refusal;
  if (local !== undefined && !ref && !local.endsWith('.git')) return subfolder(local, folder);

  await fetchCommit(local ?? from, ref || 'HEAD', clone, {
    env: childEnvironment(job.env),
    signal: job.signal,
  });
  return subfolder(clone, folder);
}

export async function isFolder(path: string): Promise<boolean> {
  return (await unlessMissing(stat(path)))?.isDirectory() ?? false;
}

function entryNamed(wanted: string | undefined, { entries }: Catalog): Entry {
  const entry = entries.find(({ name }) => !wanted || name.toLowerCase() === wanted.toLowerCase());
  if (entry) return entry;

  const names = entries.slice(0, MAX_NAMED).map(({ name }) => name);
  if (entries.length > MAX_NAMED) names.push('…');
  throw new UserError('plugin.notInMarketplace', { name: wanted ?? '', names: names.join(', ') }, 'settings');
}

async function locateEntry(
  entry: Entry,
  catalog: Catalog,
  origin: { root: string | undefined; isRemote: boolean },
  job: Job,
): Promise<Located> {
  const { name } = entry;
  const listed = { entry, marketplace: catalog.name, isShared: isShared(entry, catalog) };
  const folder = folderOf(entry, catalog);
  if (folder !== undefined && origin.root)
    return { root: await subfolder(origin.root, folder), name, listed };

  // A marketplace from elsewhere has no business with this machine's repositories.
  const repository = repositoryOf(entry);
  if (!repository || (origin.isRemote && !isRemote(repository.from)))
    throw new UserError('plugin.entryUnsupported', { name }, 'settings');
  return { root: await open(repository, join(job.scratch, 'entry'), job), name, listed };
}

function isRemote(from: string | undefined): boolean {
  return from !== undefined && !/^file:/i.test(from);
}

/** A list that was downloaded alone has no files around it. */
function rootOfFile({ path, from }: { path: string; from?: string }): string | undefined {
  if (from !== undefined) return undefined;
  return basename(dirname(path)) === '.claude-plugin' ? dirname(dirname(path)) : dirname(path);
}

async function subfolder(root: string, folder = '.'): Promise<string> {
  const path = await pathWithin(await realpath(root), folder);
  if (!(await isFolder(path))) throw new UserError('plugin.noSubfolder', { folder }, 'settings');
  return path;
}
