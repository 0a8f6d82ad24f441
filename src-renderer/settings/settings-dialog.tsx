import '../controls/modal.css';
import './settings.css';
import {
  BookMarked,
  Box,
  Columns2,
  CircleArrowUp,
  GitBranch,
  GraduationCap,
  HardDrive,
  Import,
  MonitorSmartphone,
  Palette,
  Plug,
  Puzzle,
  Route,
  ShieldCheck,
  Webhook,
  Wrench,
  X,
  type LucideIcon,
} from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { Tabs } from 'radix-ui';
import { lazy, Suspense, useEffect, useRef, type ComponentType, type ReactElement } from 'react';
import type { Settings } from '../../core/view-models/types';
import { updateUi, type SettingsTab } from '../app/client-state';
import { t } from '../app/language';
import { IconButton } from '../controls/button';
import { ProblemCard } from '../controls/callout';
import { ImportTab } from '../import/import-tab';
import { RemoteTab } from '../remote/remote-tab';
import { UpdatesTab } from '../updates/updates-tab';
import { AppearanceTab } from './appearance-tab';
import { HooksTab, McpTab, PluginsTab, SkillsTab, ToolsTab } from './extension-tabs';
import { MemoryTab } from './memory-tab';
import { ModelsTab } from './models-tab';
import { PermissionsTab } from './permissions-tab';
import { RoutingTab } from './routing-tab';
import { StorageTab } from './storage-tab';
import { WorktreesTab } from './worktrees-tab';

const ModelRecord = lazy(async () => ({ default: (await import('../compare/model-record')).ModelRecord }));

const TABS: [SettingsTab, LucideIcon, ComponentType<{ settings: Settings }>][] = [
  ['models', Box, ModelsTab],
  ['routing', Route, RoutingTab],
  ['comparisons', Columns2, ModelRecord],
  ['permissions', ShieldCheck, PermissionsTab],
  ['memory', BookMarked, MemoryTab],
  ['mcp', Plug, McpTab],
  ['skills', GraduationCap, SkillsTab],
  ['hooks', Webhook, HooksTab],
  ['plugins', Puzzle, PluginsTab],
  ['tools', Wrench, ToolsTab],
  ['worktrees', GitBranch, WorktreesTab],
  ['import', Import, ImportTab],
  ['storage', HardDrive, StorageTab],
  ['remote', MonitorSmartphone, RemoteTab],
  ['appearance', Palette, AppearanceTab],
  ['updates', CircleArrowUp, UpdatesTab],
];

/** Remote control and updates are set up in the desktop app, and not from a browser. */
const OFFERED = TABS.filter(([name]) => (name !== 'remote' && name !== 'updates') || window.cairnPort);

export const SettingsDialog = observer(function SettingsDialog(props: {
  settings: Settings;
  tab: SettingsTab;
}): ReactElement {
  const { settings, tab } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => dialog.current?.showModal(), []);

  return (
    <dialog
      ref={dialog}
      className="modal settings"
      aria-label={t('settings.title')}
      // React also passes up the close of a dialog that was opened from this one.
      onClose={({ currentTarget }) => currentTarget.open || updateUi({ settingsTab: null })}
    >
      <Tabs.Root
        orientation="vertical"
        value={tab}
        onValueChange={(value) => updateUi({ settingsTab: value as SettingsTab })}
      >
        <nav>
          <h2>{t('settings.title')}</h2>
          <Tabs.List>
            {OFFERED.map(([name, Icon]) => (
              <Tabs.Trigger key={name} value={name} className="option">
                <Icon />
                {t(`settings.${name}`)}
              </Tabs.Trigger>
            ))}
          </Tabs.List>
        </nav>

        {OFFERED.map(([name, , Tab]) => (
          <Tabs.Content key={name} value={name} className="settings-page">
            <h3>{t(`settings.${name}`)}</h3>
            {settings.problem && <ProblemCard problem={settings.problem} />}
            <Suspense>
              <Tab settings={settings} />
            </Suspense>
          </Tabs.Content>
        ))}
      </Tabs.Root>
      <IconButton
        icon={X}
        className="settings-close"
        label={t('action.close')}
        onClick={() => dialog.current?.close()}
      />
    </dialog>
  );
});
