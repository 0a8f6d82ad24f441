import { phrase, type Phrase } from '../../../resources/translations';
import type { ExtensionAction, ExtensionState } from '../../agent/extension-state';
import { SECTIONS, type Extensions, type Plugin } from '../../config/declarations';
import { isActive } from '../../config/plugins/find-plugins';
import type { Exports } from './plugin-code';

/** `exports` is what its code held, where that is known. */
export function stateOf(plugin: Plugin, { declarations }: Extensions, exports?: Exports): ExtensionState {
  const { name, owner, path, root, isWaiting, description, folders, main } = plugin;
  const [problem] = [...plugin.problems, ...(exports?.problems ?? [])];
  const own = declarations.filter((each) => each.plugin?.root === root);

  const provides = [
    ...(exports?.tools.map((tool) => tool.name) ?? []),
    ...(mayRoute(plugin) ? ['router'] : []),
    ...Object.entries(folders).flatMap(([kind, paths]) => (paths.length > 0 ? [kind] : [])),
    ...SECTIONS.filter((section) => own.some((declaration) => section in declaration)),
  ];
  const actions: ExtensionAction[] = [plugin.isEnabled ? 'disable' : 'enable'];
  if (main && isActive(plugin)) actions.push('check');
  if (isRemovable(plugin)) actions.push('remove');

  return {
    kind: 'plugin',
    name,
    status: statusOf(plugin, problem !== undefined, exports),
    origin: { owner, path, isWaiting },
    description,
    runs: main,
    detail: problem ?? remarkOn(plugin, exports),
    provides,
    actions,
    ...(plugin.unhonoured.length > 0 && { unhonoured: plugin.unhonoured }),
  };
}

/** Where requests go is never a project's choice. */
export function mayRoute({ isRouter, owner }: Plugin): boolean {
  return isRouter === true && owner !== 'project';
}

export function isRemovable({ source }: Plugin): boolean {
  return source === 'installed' || source === 'user';
}

function statusOf(plugin: Plugin, hasProblem: boolean, exports?: Exports): ExtensionState['status'] {
  if (!plugin.isEnabled) return 'off';
  if (hasProblem) return 'failed';
  if (plugin.isWaiting) return 'waiting';
  return plugin.main && !exports ? 'idle' : 'ready';
}

function remarkOn(plugin: Plugin, exports?: Exports): Phrase | undefined {
  const { owner, source, isRouter, version } = plugin;
  if (owner === 'project' && (isRouter || exports?.routes)) return phrase('plugin.projectRouter');
  if (exports?.routes && !isRouter) return phrase('plugin.routerUndeclared');
  if (source === 'claude') return phrase('plugin.fromClaude');
  return version === undefined ? undefined : phrase('plugin.version', { version });
}
