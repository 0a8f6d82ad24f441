import { phrase, type Phrase } from '../../../resources/translations';
import { isDisabled, type ExtensionState } from '../../agent/extension-state';
import type { WorkspaceSettings } from '../../agent/workspace-settings';
import type { Unhonoured } from '../../config/unhonoured';
import { maskSecrets } from '../../permissions/mask-secrets';
import { hookEntries, type Hook, type RunnableHook } from './hook-definitions';
import type { HookEvent } from './hook-events';

/** The hooks that may run here, for one event or for all, in the order in which they do. */
export function activeHooks(settings: WorkspaceSettings, event?: HookEvent): Hook[] {
  const priorityOf = (hook: Hook): number => (hook.kind === 'command' ? hook.priority : 0);

  return hookEntries(settings.extensions)
    .filter((entry) => entry.kind !== 'unsupported')
    .filter(
      (hook) =>
        hook.event === (event ?? hook.event) &&
        !hook.origin.isWaiting &&
        !hook.offIn &&
        !isDisabled(settings.config, 'hook', hook.name),
    )
    .sort((one, other) => priorityOf(other) - priorityOf(one));
}

/** A hook's command as it may be shown and logged. */
export function shownCommand({ command, args = [] }: RunnableHook, keys: string[]): string {
  return maskSecrets([command, ...args].join(' '), keys);
}

export function hookStates(
  settings: WorkspaceSettings,
  failures: Record<string, Phrase | undefined>,
  needsOf: (hook: RunnableHook) => Promise<Unhonoured[]>,
): Promise<ExtensionState[]> {
  const states = hookEntries(settings.extensions).map(async (entry): Promise<ExtensionState> => {
    const { name, origin, pattern, offIn, unhonoured } = entry;
    const runs = entry.kind === 'command' ? shownCommand(entry, settings.keys) : undefined;
    const state = {
      kind: 'hook',
      name,
      origin,
      runs,
      description: pattern || undefined,
      unhonoured,
    } as const;
    const whole = (key: 'lost.hook' | 'lost.guardHook'): Unhonoured[] => [
      {
        name: name.replace(/-\w{8}$/, ''),
        path: origin.path,
        reason: phrase(key),
        isGuard: key === 'lost.guardHook',
      },
    ];
    if (offIn) return { ...state, status: 'off', detail: phrase('agents.offIn', { path: offIn }) };
    if (entry.kind === 'unsupported')
      return { ...state, status: 'unsupported', detail: entry.problem, unhonoured: whole('lost.hook') };

    const detail = entry.kind === 'broken' ? entry.problem : failures[name];
    if (isDisabled(settings.config, 'hook', entry.name))
      return { ...state, status: 'off', detail, actions: ['enable'] };
    if (origin.isWaiting)
      return { ...state, status: 'waiting', detail: detail ?? phrase('hook.waiting'), actions: ['disable'] };
    if (entry.kind === 'broken' && entry.isUnsupported)
      return {
        ...state,
        status: 'unsupported',
        detail,
        unhonoured: whole('lost.guardHook'),
        actions: ['disable'],
      };

    const needs = entry.kind === 'command' ? await needsOf(entry) : [];
    return {
      ...state,
      status: detail ? 'failed' : 'ready',
      detail,
      ...(needs.length > 0 && { unhonoured: [...(unhonoured ?? []), ...needs] }),
      actions: ['disable'],
    };
  });
  return Promise.all(states);
}
