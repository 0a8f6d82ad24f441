import { join } from 'node:path';
import { z } from 'zod';
import { hint } from '../../../resources/translations/hints';
import { settingFault } from '../../errors/input-faults';
import { UserError } from '../../errors/user-error';
import { brokenAt, readDataFile, type DataFile } from '../../files/data-file';
import { isInside, realLocation } from '../../files/real-path';

/** Ours is first, and wins where a plugin has both. */
const MANIFEST_FOLDERS = ['.cairn-plugin', '.claude-plugin', '.codex-plugin'] as const;

/** It becomes a folder's name, and a part of each tool's. */
const NAME = /^[a-z\d][\w.-]{0,63}$/i;

const paths = z.union([z.string(), z.array(z.string())], hint('paths'));
const pathOrInline = z.union([z.string(), z.record(z.string(), z.unknown())]);
const definitions = z.union([pathOrInline, z.array(pathOrInline)], hint('pathOrInline'));

/** What only describes a plugin never keeps it from loading. */
const note = z.string().optional().catch(undefined);

const manifestSchema = z.object({
  name: z.string().trim().optional(),
  version: note,
  description: note,
  main: z.string().optional(),
  router: z.boolean().optional(),
  /** Of a marketplace's entry: `false` makes it the whole definition. */
  strict: z.boolean().optional().catch(undefined),
  skills: paths.optional(),
  commands: paths.optional(),
  agents: paths.optional(),
  hooks: definitions.optional(),
  mcpServers: definitions.optional(),
  lspServers: definitions.optional(),
});

export interface Manifest {
  path: string;
  file: DataFile;
  fields: z.infer<typeof manifestSchema>;
}

export async function readManifest(root: string): Promise<Manifest | undefined> {
  for (const folder of MANIFEST_FOLDERS) {
    const path = await pathWithin(root, join(folder, 'plugin.json'));
    const file = await readDataFile(path);
    if (file) return manifestIn(file, path);
  }
  return undefined;
}

export function manifestIn(file: DataFile, path: string): Manifest {
  const { data: fields, error } = manifestSchema.safeParse(file.data);
  if (fields) return { path, file, fields };

  const keys = error.issues[0]?.path.map(String) ?? [];
  throw brokenAt(path, file.lineOf(keys), settingFault(error.issues[0]));
}

export function checkedName(name: string, path: string): string {
  if (!NAME.test(name)) throw new UserError('plugin.badName', { name, path }, 'settings');
  return name;
}

/** The real path of something that a plugin names. Neither `..` nor a link may lead out of `root`, a real path. */
export async function pathWithin(root: string, given: string): Promise<string> {
  const route = given.replace(/^\$\{(CLAUDE|CAIRN)_PLUGIN_ROOT\}/, '.').replaceAll('\\', '/');
  const path = await realLocation(join(root, route));

  if (/^(\/|[a-z]:)/i.test(route) || !isInside(root, path))
    throw new UserError('plugin.outside', { path: given, root }, 'settings');
  return path;
}
