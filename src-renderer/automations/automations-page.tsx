import './automations.css';
import { observer } from 'mobx-react-lite';
import { Tabs } from 'radix-ui';
import type { ComponentType, ReactElement } from 'react';
import { updateUi, type AutomationTab } from '../app/client-state';
import { t } from '../app/language';
import { Header } from '../chat/header';
import { DiscoveryTab } from './discovery/discovery-tab';
import { SchedulesTab } from './schedules/schedules-tab';
import { WorkflowsTab } from './workflows/workflows-tab';

export interface TabProps {
  recentFolders: string[];
}

const TABS: [AutomationTab, ComponentType<TabProps>][] = [
  ['schedules', SchedulesTab],
  ['discovery', DiscoveryTab],
  ['workflows', WorkflowsTab],
];

/** Work that runs by itself. It takes the chat's place. */
export const AutomationsPage = observer(function AutomationsPage({
  tab,
  recentFolders,
}: TabProps & { tab: AutomationTab }): ReactElement {
  return (
    <Tabs.Root
      className="automations"
      value={tab}
      onValueChange={(value) => updateUi({ automationTab: value as AutomationTab })}
    >
      <Header title={t('automations.title')}>
        <Tabs.List className="tab-bar" aria-label={t('automations.title')}>
          {TABS.map(([name]) => (
            <Tabs.Trigger key={name} value={name}>
              {t(`automations.${name}`)}
            </Tabs.Trigger>
          ))}
        </Tabs.List>
      </Header>

      {TABS.map(([name, Tab]) => (
        <Tabs.Content key={name} value={name} tabIndex={-1}>
          <Tab recentFolders={recentFolders} />
        </Tabs.Content>
      ))}
    </Tabs.Root>
  );
});
