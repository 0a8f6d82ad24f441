import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { ui } from '../app/client-state';
import { useView } from '../app/use-view';
import { Placeholder } from '../controls/placeholder';

interface Props {
  render: (folder: string | null) => ReactElement;
}

/** Extensions differ by folder, so a page shows those of the session on screen. */
export const InShownFolder = observer(function InShownFolder({ render }: Props): ReactElement {
  return ui.openSession === null ? (
    render(ui.newSession.workspace)
  ) : (
    <InSession id={ui.openSession} render={render} />
  );
});

const InSession = observer(function InSession({ id, render }: Props & { id: string }): ReactElement {
  const view = useView('session', id);
  return view.state || view.failure ? render(view.state?.workspace ?? null) : <Placeholder view={view} />;
});
