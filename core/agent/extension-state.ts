import type { Phrase } from '../../resources/translations';
import { editConfigFile } from '../config/config-file';
import type { Origin } from '../config/declarations';
import { userConfigPath } from '../config/layers';
import type { Config } from '../config/schema';
import type { WorkspaceSettings } from './workspace-settings';

export const EXTENSION_KINDS = [
  'mcp',
  'skill',
  'command',
  'agent',
  'hook',
  'plugin',
  'lsp',
  'tool',
  'remote',
] as const;
export type ExtensionKind = (typeof EXTENSION_KINDS)[number];

/** Enabling and disabling edit the config. The extension's feature carries out the other actions. */
export const EXTENSION_ACTIONS = [
  'enable',
  'disable',
  'check',
  'signIn',
  'cancelSignIn',
  'signOut',
  'remove',
] as const;
export type ExtensionAction = (typeof EXTENSION_ACTIONS)[number];

/** One extension, as the settings, `cairn doctor` and the slash commands all show it. It holds no secret. */
export interface ExtensionState {
  kind: ExtensionKind;
  name: string;
  /** `idle` starts on first use, `waiting` needs the folder's trust, and `unset` is optional and not set up. */
  status: 'ready' | 'idle' | 'starting' | 'off' | 'waiting' | 'signIn' | 'unset' | 'failed';
  origin?: Origin;
  /** What it is for, in its author's words. */
  description?: string;
  /** The command line or the address. */
  runs?: string;
  /** What is wrong and what to do, or anything else worth knowing. */
  detail?: Phrase;
  /** The names of what it provides, such as a server's tools. */
  provides?: string[];
  actions?: ExtensionAction[];
}

/** How `disabled` in the config names an extension. */
function switchOf(kind: ExtensionKind, name: string): string {
  return `${kind}:${name}`;
}

export function isDisabled(config: Config, kind: ExtensionKind, name: string): boolean {
  return config.disabled.includes(switchOf(kind, name));
}

export function setEnabled(
  home: string,
  { config }: WorkspaceSettings,
  { kind, name }: ExtensionState,
  isEnabled: boolean,
): Promise<void> {
  const others = config.disabled.filter((each) => each !== switchOf(kind, name));
  const disabled = isEnabled ? others : [...others, switchOf(kind, name)];
  return editConfigFile(userConfigPath(home), [[['disabled'], disabled.length > 0 ? disabled : undefined]]);
}
