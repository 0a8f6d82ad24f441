import { join } from 'node:path';
import { agentHomesOf, type Environment } from '../../config/home';
import { secretsInSettings } from '../../config/secret-variables';
import { readDataFile } from '../../files/data-file';

const PROJECT_FILES = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.mcp.json',
  '.codex/config.toml',
];

/**
 * The keys in the other agents' own files or, given a folder, in its files. A session that showed one of those files
 * would otherwise pass its keys on to whichever model continues it. They are only masked, and never used or kept.
 */
export async function agentSecrets(env: Environment, folder: string | null): Promise<string[]> {
  const { claude, claudeState, codex } = agentHomesOf(env);
  const paths = folder
    ? PROJECT_FILES.map((name) => join(folder, name))
    : [
        claudeState,
        ...['settings.json', '.credentials.json'].map((name) => join(claude, name)),
        ...['config.toml', 'auth.json'].map((name) => join(codex, name)),
      ];

  // A file that cannot be read is reported with the rest of the set-up.
  const files = await Promise.all(paths.map((path) => readDataFile(path).catch(() => undefined)));
  return files.flatMap((file) => secretsInSettings(file?.data));
}
