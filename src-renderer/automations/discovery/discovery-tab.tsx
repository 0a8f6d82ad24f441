import type { ReactElement } from 'react';
import type { TabProps } from '../automations-page';

export function DiscoveryTab(_props: TabProps): ReactElement {
  return <div className="automations-list" />;
}
