import './inspector-tabs.css';
import { observer } from 'mobx-react-lite';
import { Tabs } from 'radix-ui';
import type { ReactElement } from 'react';
import { ChangesPanel } from '../changes/changes-panel';
import { TrajectoryPanel } from '../trajectory/trajectory-panel';
import { ui, updateUi } from './client-state';
import { t } from './language';

/** Only the tab that shows is mounted, so the other costs nothing. */
export const InspectorTabs = observer(function InspectorTabs({ id }: { id: string }): ReactElement {
  return (
    <Tabs.Root
      className="inspector-tabs"
      value={ui.inspectorTab}
      onValueChange={(tab) => updateUi({ inspectorTab: tab as typeof ui.inspectorTab })}
    >
      <Tabs.List className="tab-bar" aria-label={t('inspector.title')}>
        <Tabs.Trigger value="trajectory">{t('trajectory.title')}</Tabs.Trigger>
        <Tabs.Trigger value="changes">{t('changes.title')}</Tabs.Trigger>
      </Tabs.List>
      <Tabs.Content value="trajectory" tabIndex={-1}>
        <TrajectoryPanel id={id} />
      </Tabs.Content>
      <Tabs.Content value="changes" tabIndex={-1}>
        <ChangesPanel id={id} />
      </Tabs.Content>
    </Tabs.Root>
  );
});
