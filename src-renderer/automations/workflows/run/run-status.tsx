import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { NodeStatus } from '../../../../core/view-models/types';
import { t } from '../../../app/language';
import { StatusIcon, type Status } from '../../../controls/status-icon';

const LOOKS: Record<NodeStatus, Status> = {
  running: 'running',
  asking: 'waiting',
  done: 'ok',
  failed: 'failed',
  skipped: 'not-started',
  stopped: 'stopped',
};

export const RunStatus = observer(function RunStatus({ status }: { status: NodeStatus }): ReactElement {
  return <StatusIcon status={LOOKS[status]} label={t(`runStatus.${status}`)} />;
});
