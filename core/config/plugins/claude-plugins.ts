import { isAbsolute, join } from 'node:path';
import { z } from 'zod';
import { readDataFile } from '../../files/data-file';
import { isLayer } from '../config-file';
import { manifestIn, type Manifest } from './manifest';
import type { PluginLocation } from './read-plugin';

const installSchema = z.object({
  installPath: z.string().refine(isAbsolute),
  projectPath: z.string().optional(),
});

export function claudeRecordPath(userHome: string): string {
  return join(userHome, '.claude', 'plugins', 'installed_plugins.json');
}

/**
 * The plugins that Claude Code has installed and enabled. A project's settings speak only for those that the
 * user installed for that project, and can turn none of the user's on or off.
 */
export async function claudePlugins(userHome: string, folder: string | null): Promise<PluginLocation[]> {
  const record = (await readDataFile(claudeRecordPath(userHome)))?.data.plugins;
  if (!isLayer(record)) return [];

  const ofUser = await enabledIn(userHome, ['settings.json']);
  const ofProject = folder === null ? {} : await enabledIn(folder, ['settings.json', 'settings.local.json']);

  return Object.entries(record).flatMap(([id, value]): PluginLocation[] => {
    // Version 1 of the file has one install for each plugin, and version 2 a list.
    const installs = [value].flat().flatMap((each) => installSchema.safeParse(each).data ?? []);
    const here = installs.find(({ projectPath }) => projectPath === folder && (ofProject[id] ?? ofUser[id]));
    const install = here ?? installs.find(({ projectPath }) => projectPath === undefined && ofUser[id]);
    if (!install) return [];

    const [name = id, marketplace = ''] = id.split('@');
    const describe = (): Promise<Manifest | undefined> => catalogEntry(userHome, marketplace, name);
    return [{ source: 'claude', path: install.installPath, name, describe }];
  });
}

async function enabledIn(folder: string, names: string[]): Promise<Record<string, unknown>> {
  const enabled = {};

  for (const name of names) {
    // The reader of hooks reports these files when they are broken.
    const file = await readDataFile(join(folder, '.claude', name)).catch(() => undefined);
    if (isLayer(file?.data.enabledPlugins)) Object.assign(enabled, file.data.enabledPlugins);
  }
  return enabled;
}

/** A plugin with no manifest can be described by its entry in the marketplace, as language servers often are. */
async function catalogEntry(
  userHome: string,
  marketplace: string,
  name: string,
): Promise<Manifest | undefined> {
  const path = join(userHome, '.claude/plugins/marketplaces', marketplace, '.claude-plugin/marketplace.json');
  const file = await readDataFile(path);
  const entries: unknown[] = Array.isArray(file?.data.plugins) ? file.data.plugins : [];

  const index = entries.findIndex((entry) => isLayer(entry) && entry.name === name);
  const data = entries[index];
  if (!file || !isLayer(data)) return undefined;
  return manifestIn({ data, lineOf: (keys) => file.lineOf(['plugins', index, ...keys]) }, path);
}
