import { join } from 'node:path';
import { gitLoginsAt } from '../config/git-helpers';
import type { LoadedConfig } from '../config/layers';
import { givenVariables, writtenSecrets } from '../config/other-agents/choices';
import { keysOf, secretValues, type KnownKeys } from '../config/secret-variables';
import { knownKeys, type KeySources } from '../model/providers';
import { realFolder } from '../workspace/folder';

/** A folder with its settings, as they were read at one moment. Each turn reads them afresh. */
export interface WorkspaceSettings extends Pick<LoadedConfig, 'config' | 'gitHelpers' | 'extensions'> {
  /** The real path of the folder that the user chose, if they chose one. */
  folder: string | null;
  /** The real path of that folder, or of a scratch workspace. */
  workspace: string;
  keys: KnownKeys;
  /** The session that the user sees, where there is one. A host may have given it extensions of its own. */
  sessionId?: string;
}

/** The settings alone, for whatever outlasts a turn. The turn itself holds the whole conversation. */
export function settingsOf(turn: WorkspaceSettings): WorkspaceSettings {
  const { folder, workspace, config, gitHelpers, extensions, keys, sessionId } = turn;
  return { folder, workspace, config, gitHelpers, extensions, keys, sessionId };
}

export interface SettingsSources extends KeySources {
  home: string;
  loadConfig: (folder: string | null) => Promise<LoadedConfig>;
}

/** Outside a session there is no scratch workspace, and a path that does not exist is used instead. */
export async function settingsAt(
  sources: SettingsSources,
  given: string | null,
  sessionId?: string,
): Promise<WorkspaceSettings> {
  const folder = given === null ? null : await realFolder(given);
  const { config, gitHelpers, extensions } = await sources.loadConfig(folder);
  const workspace = folder ?? join(sources.home, 'no-folder');
  const keys = await knownKeys(config, sources);
  return {
    folder,
    workspace,
    config,
    gitHelpers,
    extensions,
    keys: keysOf(keys.own, [
      ...keys,
      ...secretValues(givenVariables(extensions)),
      ...writtenSecrets(extensions),
      ...(folder ? await gitLoginsAt(folder) : []),
    ]),
    sessionId,
  };
}
