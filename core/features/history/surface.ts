import type { Services } from '../../agent/services';
import { withServices } from '../../mirror/protocol';
import { rewindCommands, undoableView } from './restore/rewind-commands';
import { changeCommands } from './review/change-commands';
import { changesView, changeView, pastTurnsView } from './review/changes-view';
import type { RewindServices } from './restore/rewind';

export type ViewServices = RewindServices & Pick<Services, 'home' | 'sessions' | 'settings' | 'loadConfig'>;

// oxlint-disable-next-line typescript/explicit-function-return-type -- both ends take their types from this table
export function historySurface(services: ViewServices) {
  return {
    views: withServices(services, {
      changes: changesView,
      change: changeView,
      pastTurns: pastTurnsView,
      undoable: undoableView,
    }),
    commands: { ...changeCommands(services), ...rewindCommands(services) },
  };
}
