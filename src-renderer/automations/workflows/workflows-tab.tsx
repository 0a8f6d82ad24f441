import { lazy, Suspense, type ReactElement } from 'react';
import { Placeholder } from '../../controls/placeholder';
import type { TabProps } from '../automations-page';

// The canvas and its layout library are large, and most starts of the app never show them.
const Workflows = lazy(async () => ({ default: (await import('./workflows')).Workflows }));

export function WorkflowsTab(props: TabProps): ReactElement {
  return (
    <Suspense fallback={<Placeholder view={{}} />}>
      <Workflows {...props} />
    </Suspense>
  );
}
