import { realpath } from 'node:fs/promises';
import type { Config, ModelChoice } from '../../core/config/schema';
import type { Engine } from '../../core/engine';
import { unlessMissing, UserError } from '../../core/errors/user-error';
import { findProvider } from '../../core/model/providers';
import type { Session } from '../../core/session/session';
import { usageError } from './exit-code';

export interface SessionFlags {
  continue?: boolean;
  session?: string;
  model?: string;
  provider?: string;
}

export async function currentFolder(): Promise<string> {
  const folder = await unlessMissing(realpath('.'));
  if (folder === undefined) throw new UserError('cli.run.noFolder', undefined, 'folder');
  return folder;
}

/** The session that the flags ask to go on with, if they ask for one. */
export async function resumedSession(
  { sessions }: Engine,
  folder: string,
  flags: SessionFlags,
): Promise<Session | undefined> {
  if (flags.session) {
    const named = await sessions.get(flags.session);
    if (named.state.parent) throw usageError('error.subagentSession', { id: named.state.parent });
    return named;
  }
  if (!flags.continue) return undefined;

  const newest = (await sessions.list()).find(({ state }) => state.workspace === folder);
  if (!newest) throw usageError('cli.run.noSession', { path: folder });
  return newest;
}

/** A session's own model beats the config, so the flags must become the session's own to beat that too. */
export function chosenModel(
  { env }: Engine,
  config: Config,
  flags: SessionFlags,
  stored: ModelChoice | null,
): ModelChoice | null {
  const { provider } = flags;
  if (!provider) return flags.model ? { ...stored, model: flags.model } : stored;

  // Checked here, so that a typing mistake is never saved in the session.
  findProvider(config, env, provider);

  const model = flags.model ?? (stored?.provider === provider ? stored.model : config.model);
  if (!model) throw usageError('model.noModel', { url: provider });
  return { provider, model };
}
