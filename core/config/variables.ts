import { UserError } from '../errors/user-error';
import type { Environment } from './home';

/** `${NAME}` and `${NAME:-default}`, and VS Code's `${env:NAME}` and `${input:name}`. */
const REFERENCE = /\$\{(?:env:)?([A-Za-z_]\w*|input:[\w.-]+)(?::-([^{}]*))?\}/g;

const PLACEHOLDER = /\$\{((?:CLAUDE|CAIRN)_\w+)\}/g;

/**
 * Fills in the environment variables of a setting, in one pass. One that is unset and has no default is an error.
 * A caller that can say where the setting is throws its own from `whenUnset`.
 */
export function expandVariables(
  text: string,
  valueOf: (name: string) => string | undefined,
  whenUnset: (name: string, written: string) => string = refuse,
): string {
  return text.replace(
    REFERENCE,
    (written, name: string, fallback?: string) => valueOf(name) ?? fallback ?? whenUnset(name, written),
  );
}

function refuse(variable: string): never {
  throw new UserError('error.unsetVariable', { variable }, 'settings');
}

/** Fills in Cairn's own names, in text that a shell or a model reads later. Everything else stays as written. */
export function fillPlaceholders(text: string, values: Environment): string {
  return text.replace(PLACEHOLDER, (written, name: string) => values[name] ?? written);
}

/** The project's folder and a plugin's, under Cairn's names and Claude Code's. */
export function folderVariables(workspace?: string, pluginRoot?: string): Record<string, string> {
  return {
    ...(workspace && { CLAUDE_PROJECT_DIR: workspace, CAIRN_PROJECT_DIR: workspace }),
    ...(pluginRoot && { CLAUDE_PLUGIN_ROOT: pluginRoot, CAIRN_PLUGIN_ROOT: pluginRoot }),
  };
}
