import './remote.css';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { Placeholder } from '../controls/placeholder';
import { DaemonForm } from './daemon-form';
import { remote } from './remote-state';
import { SharingForm } from './sharing-form';

export const RemoteTab = observer(function RemoteTab(): ReactElement | undefined {
  if (!remote?.state) return remote && <Placeholder view={remote} />;

  return (
    <>
      <SharingForm sharing={remote.state.sharing} />
      <DaemonForm daemon={remote.state.daemon} />
    </>
  );
});
