import type { Phrase } from '../../resources/translations';
import { listOf, type Change } from '../config/changes';
import { editConfigFile } from '../config/config-file';
import type { Origin } from '../config/declarations';
import { userConfigPath } from '../config/layers';
import type { Config } from '../config/schema';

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

/** The change to the config that turns an extension on or off. */
export function switched(kind: ExtensionKind, name: string, isEnabled: boolean): Change {
  const entry = switchOf(kind, name);
  const change = (written: unknown): unknown => {
    if (listOf(written).includes(entry) !== isEnabled) return written;
    return isEnabled ? listOf(written).filter((each) => each !== entry) : [...listOf(written), entry];
  };
  return [['disabled'], change];
}

export function setEnabled(
  home: string,
  { kind, name }: Pick<ExtensionState, 'kind' | 'name'>,
  isEnabled: boolean,
): Promise<void> {
  return editConfigFile(userConfigPath(home), [switched(kind, name, isEnabled)]);
}
