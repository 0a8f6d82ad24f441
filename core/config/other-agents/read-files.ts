import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { readDataFile } from '../../files/data-file';
import { foldersAbove, isInside } from '../../files/real-path';
import type { ForeignFile, Origin } from '../declarations';
import type { AgentHomes } from '../home';
import { secretsInSettings } from '../secret-variables';
import { tableIn, type AgentFile } from './agent-file';
import { readClaudeSettings, readClaudeState } from './claude-settings';
import { readCodexSettings } from './codex-settings';

interface Places {
  homes: AgentHomes;
  userHome: string;
  folder: string | null;
}

/** The settings among these files, in their order, and then Codex's rules. It never fails. */
export async function readAgentFiles(
  files: ForeignFile[],
  places: Places,
  hasOwnMode: boolean,
): Promise<AgentFile[]> {
  const read = async (origin: ForeignFile): Promise<AgentFile[]> => {
    const { dialect, sections, path } = origin;
    // A file that cannot be read is reported with its declarations.
    const file = await readDataFile(path).catch(() => undefined);
    if (!file) return [];

    if (dialect === 'codex')
      return basename(path) === 'config.toml'
        ? [holding(file.data, await readCodexSettings(file.data, origin, places.userHome))]
        : [];
    if (sections.hooks) return [holding(file.data, readClaudeSettings(file, origin, hasOwnMode))];

    const [top, folder = ''] = sections.mcpServers ?? [];
    if (top !== 'projects') return [];

    const { projects, mcpServers, primaryApiKey } = file.data;
    const ofFolder = tableIn(tableIn(projects)[folder]);
    return [
      holding({ mcpServers, primaryApiKey, here: ofFolder.mcpServers }, readClaudeState(ofFolder, origin)),
    ];
  };
  return (await Promise.all([...files.map(read), ...ruleFoldersOf(places).map(readRulesIn)])).flat();
}

function holding(settings: unknown, file: AgentFile): AgentFile {
  return { ...file, secrets: secretsInSettings(settings) };
}

/** A repository's rules also hold in its subfolders. One at the user's home, such as one of dotfiles, is no project. */
function ruleFoldersOf({ homes, userHome, folder }: Places): Origin[] {
  const upwards =
    folder === null ? [] : [folder, ...foldersAbove(folder).filter((each) => !isInside(each, userHome))];
  const top = upwards.findIndex((each) => existsSync(join(each, '.git')));
  const ofProject = upwards.slice(0, Math.max(top, 0) + 1).map((each) => join(each, '.codex'));

  return [homes.codex, ...ofProject.filter((path) => path !== homes.codex)].map((path, index) => ({
    owner: index === 0 ? 'user' : 'project',
    path: join(path, 'rules'),
  }));
}

async function readRulesIn({ owner, path }: Origin): Promise<AgentFile[]> {
  const names = (await readdir(path).catch((): string[] => [])).filter((name) => /\.rules$/i.test(name));
  if (names.length === 0) return [];

  const { readCodexRules } = await import('./codex-rules');
  const files: AgentFile[] = [];
  for (const name of names.sort()) files.push(await readCodexRules({ owner, path: join(path, name) }));
  return files;
}
