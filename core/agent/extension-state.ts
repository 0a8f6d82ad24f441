import { phrase, type Phrase } from '../../resources/translations';
import { listOf, type Change } from '../config/changes';
import { editConfigFile } from '../config/config-file';
import type { Origin } from '../config/declarations';
import { userConfigPath } from '../config/layers';
import type { Config } from '../config/schema';
import type { Unhonoured } from '../config/unhonoured';

/** Files that are read where they lie, and have no switch. Each state is one file. */
export const FILE_KINDS = ['settings', 'rules', 'instructions', 'memory'] as const;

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
  ...FILE_KINDS,
] as const;
export type ExtensionKind = (typeof EXTENSION_KINDS)[number];
export type SwitchedKind = Exclude<ExtensionKind, (typeof FILE_KINDS)[number]>;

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
  /**
   * `idle` starts on first use, `waiting` needs the folder's trust, and `unset` is optional and not set up.
   * `partial` works but for what is `unhonoured`, and `unsupported` not at all, as its `detail` says.
   */
  status:
    | 'ready'
    | 'idle'
    | 'starting'
    | 'off'
    | 'waiting'
    | 'signIn'
    | 'unset'
    | 'failed'
    | 'partial'
    | 'unsupported';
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
  /** The parts of it that Cairn does not do as they are written. */
  unhonoured?: Unhonoured[];
}

/** A hook's name ends in a hash, which is only for its switch. */
export function plainName({ kind, name }: ExtensionState): string {
  return kind === 'hook' ? name.replace(/-\w{8}$/, '') : name;
}

/** All that is lost of one extension: the whole of it, or its parts. */
export function lostOf(state: ExtensionState): Unhonoured[] {
  const { status, origin, detail, unhonoured = [] } = state;
  if (status === 'off') return [];

  const isWhollyLost = status === 'failed' || (status === 'unsupported' && unhonoured.length === 0);
  if (!detail || !isWhollyLost) return unhonoured;
  return [{ name: plainName(state), path: origin?.path ?? '', reason: detail }, ...unhonoured];
}

/** Gives each plugin what is lost of its parts, and lets nothing with a loss be called ready. */
export function withLosses(states: ExtensionState[]): ExtensionState[] {
  return states.map((state) => {
    const isPart = ({ kind, origin }: ExtensionState): boolean =>
      kind !== 'plugin' && origin?.owner !== 'built-in' && origin?.plugin?.name === state.name;
    const hasParts = state.kind === 'plugin' && state.status !== 'waiting';
    const unhonoured = [
      ...(state.unhonoured ?? []),
      ...(hasParts ? states.filter(isPart).flatMap(lostOf) : []),
    ];
    if (unhonoured.length === 0) return state;

    return {
      ...state,
      status: state.status === 'ready' || state.status === 'idle' ? 'partial' : state.status,
      unhonoured: shortened(unhonoured),
    };
  });
}

const MAX_LOSSES = 50;

function shortened(given: Unhonoured[]): Unhonoured[] {
  // Several hooks of a plugin may lack the same thing.
  const all = [...new Map(given.map((each) => [JSON.stringify(each), each])).values()];
  const sorted = all.toSorted((a, b) => Number(b.isGuard ?? false) - Number(a.isGuard ?? false));
  const [next] = sorted.splice(MAX_LOSSES);
  const reason = phrase('lost.more', { count: all.length - MAX_LOSSES });
  return next ? [...sorted, { name: '…', path: next.path, reason }] : sorted;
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
