import { observable, runInAction } from 'mobx';
import { flushSync } from 'react-dom';
import type { MenuItem } from '../../core/view-models/types';
import type { StringKey } from '../../resources/translations';
import {
  attempt,
  openAutomations,
  openSession,
  openSettings,
  startInFolder,
  startTour,
  togglePanel,
} from '../app/actions';
import { ui, updateUi } from '../app/client-state';
import { engine, host } from '../app/connection';
import {
  EXPORT_FORMATS,
  exportSession,
  OPEN_IN_WINDOW,
  openFind,
  openInWindow,
  openSessionSearch,
  toggleArchive,
  togglePin,
} from '../app/session-actions';
import { preferences } from '../app/use-view';
import { TEXT_SIZES } from '../app/appearance';
import { beginComparing } from '../compare/compare-draft';
import { beginCommit, isInRepository } from '../git/begin-commit';
import { beginAtLatest } from '../rewind/going-back';
import { openSidePanel } from '../side-questions/side-state';
import { toggleTerminal } from '../terminal/terminal-state';
import { spendTip } from '../tips/spend-tip';
import { showPane } from '../workbench/workbench-state';
import { TERMINAL_KEYS } from './keys';

export interface AppAction {
  id: string;
  label: StringKey;
  /** Such as `Mod+Shift+K`. `Mod` is Cmd on macOS and Ctrl elsewhere. */
  keys?: string;
  /** For a browser, which keeps `keys` for itself. */
  browserKeys?: string;
  /** The native menu that lists it. */
  menu?: MenuItem['menu'];
  /** Whether it can do anything now. Without this, it always can. */
  when?: () => boolean;
  run: () => void;
}

type SheetId = 'palette' | 'shortcuts' | 'files';

export const openSheet = observable.box<SheetId | null>(null);

export function showSheet(sheet: SheetId | null): void {
  runInAction(() => openSheet.set(sheet));
}

const inSession = (): boolean => ui.openSession !== null;
const outsideSettings = (): boolean => ui.settingsTab === null;
const stop = (): void => attempt(engine.call('session.stop', { id: ui.openSession ?? '' }));
const onSession = (run: (id: string) => void): Pick<AppAction, 'when' | 'run'> => ({
  when: () => inSession() && outsideSettings(),
  run: () => run(ui.openSession ?? ''),
});
const setTheme = (theme: 'light' | 'dark' | 'system') => (): void =>
  attempt(host.call('preferences.set', { theme }));
const openTab = (settingsTab: typeof ui.settingsTab) => (): void => updateUi({ settingsTab });

/** Every action of the app. The palette, the shortcuts, their sheet and the native menu are all made from this. */
// prettier-ignore
export const ACTIONS: AppAction[] = [
  { id: 'new-session', label: 'menu.newSession', keys: 'Mod+N', browserKeys: 'Mod+Shift+O', menu: 'file', run: () => openSession(null) },
  { id: 'choose-folder', label: 'menu.openFolder', keys: 'Mod+O', menu: 'file', run: () => attempt(startInFolder()) },
  { id: 'new-window', label: OPEN_IN_WINDOW, menu: 'file', ...onSession(openInWindow) },
  { id: 'quick-open', label: 'tree.quickOpen', keys: 'Mod+P', menu: 'file', ...onSession(() => showSheet('files')) },
  { id: 'stop', label: 'menu.stop', keys: 'Mod+.', menu: 'file', when: inSession, run: stop },
  { id: 'side-question', label: 'side.ask', keys: 'Mod+;', menu: 'file', ...onSession(openSidePanel) },
  { id: 'find', label: 'palette.find', keys: 'Mod+F', menu: 'edit', when: outsideSettings, run: openFind },
  { id: 'search', label: 'palette.searchAll', keys: 'Mod+Shift+F', menu: 'edit', when: outsideSettings, run: openSessionSearch },
  { id: 'palette', label: 'palette.title', keys: 'Mod+K', menu: 'view', run: () => showSheet('palette') },
  { id: 'toggle-sidebar', label: 'menu.sidebar', keys: 'Mod+B', menu: 'view', run: () => togglePanel('sidebar') },
  { id: 'toggle-workbench', label: 'menu.workbench', keys: 'Mod+J', menu: 'view', when: inSession, run: () => togglePanel('workbench') },
  { id: 'preview', label: 'preview.show', menu: 'view', when: inSession, run: () => showPane('preview') },
  { id: 'trajectory', label: 'palette.trajectory', menu: 'view', when: inSession, run: () => showPane('trajectory') },
  { id: 'files', label: 'tree.show', menu: 'view', when: inSession, run: () => showPane('files') },
  { id: 'changes', label: 'palette.changes', menu: 'view', when: inSession, run: () => showPane('changes') },
  { id: 'terminal', label: 'terminal.toggle', keys: TERMINAL_KEYS, menu: 'view', ...onSession(toggleTerminal) },
  { id: 'commit', label: 'git.beginCommit', when: () => inSession() && outsideSettings() && isInRepository.get(), run: () => beginCommit(ui.openSession ?? '') },
  { id: 'rewind', label: 'palette.rewind', ...onSession((id) => attempt(beginAtLatest(id, 'rewind'))) },
  { id: 'compare', label: 'board.begin', when: () => outsideSettings() && ui.automationTab === null, run: () => beginComparing(ui.openSession) },
  { id: 'pin', label: 'palette.pin', ...onSession(togglePin) },
  { id: 'archive', label: 'palette.archive', ...onSession(toggleArchive) },
  ...EXPORT_FORMATS.map((format): AppAction => ({ id: `export-${format}`, label: `export.${format}`, menu: 'file', ...onSession((id) => exportSession(id, format)) })),
  { id: 'larger-text', label: 'palette.largerText', keys: 'Mod+Shift+.', menu: 'view', run: () => stepTextSize(1) },
  { id: 'smaller-text', label: 'palette.smallerText', keys: 'Mod+Shift+,', menu: 'view', run: () => stepTextSize(-1) },
  { id: 'usual-text', label: 'palette.usualText', menu: 'view', run: () => setTextSize(100) },
  { id: 'light-theme', label: 'palette.lightTheme', run: setTheme('light') },
  { id: 'dark-theme', label: 'palette.darkTheme', run: setTheme('dark') },
  { id: 'system-theme', label: 'palette.systemTheme', run: setTheme('system') },
  { id: 'settings', label: 'menu.settings', keys: 'Mod+,', menu: 'app', run: openSettings },
  ...(['schedules', 'discovery', 'workflows'] as const).map((tab): AppAction => ({ id: tab, label: `automations.${tab}`, menu: 'view', run: () => openAutomations(tab) })),
  { id: 'permissions', label: 'palette.permissions', run: openTab('permissions') },
  { id: 'memory', label: 'palette.memory', run: openTab('memory') },
  { id: 'worktrees', label: 'palette.worktrees', run: openTab('worktrees') },
  { id: 'import', label: 'palette.import', run: openTab('import') },
  { id: 'storage', label: 'palette.storage', run: openTab('storage') },
  { id: 'shortcuts', label: 'shortcuts.title', keys: 'Mod+/', menu: 'help', run: () => showSheet('shortcuts') },
  { id: 'tour', label: 'menu.tour', menu: 'help', run: startTour },
];

export function isAvailable({ when }: AppAction): boolean {
  return when?.() ?? true;
}

export function runAction(action: AppAction): void {
  if (!isAvailable(action)) return;

  // A sheet is modal, so it must be gone before an action can move the focus.
  flushSync(() => showSheet(null));
  action.run();
  spendTip(action.id);
}

function stepTextSize(direction: 1 | -1): void {
  const current = preferences()?.textSize ?? 100;
  const next =
    direction > 0 ? TEXT_SIZES.find((size) => size > current) : TEXT_SIZES.findLast((size) => size < current);
  if (next) setTextSize(next);
}

function setTextSize(textSize: number): void {
  attempt(host.call('preferences.set', { textSize }));
}
