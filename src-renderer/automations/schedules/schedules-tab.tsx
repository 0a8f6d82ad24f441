import type { ReactElement } from 'react';
import type { TabProps } from '../automations-page';

export function SchedulesTab(_props: TabProps): ReactElement {
  return <div className="automations-list" />;
}
