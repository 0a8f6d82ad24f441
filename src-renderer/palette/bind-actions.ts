import { autorun } from 'mobx';
import { attempt, openAutomations, openSession } from '../app/actions';
import { host } from '../app/connection';
import { t } from '../app/language';
import { preferences } from '../app/use-view';
import { ACTIONS, runAction } from './action-table';
import { keysOf, spellingsOf } from './keys';

/** Binds each action's keys, lists the actions in the host's menu, and obeys that menu and the host's notifications. */
export function bindActions(): void {
  addEventListener('keydown', (event) => {
    const [action] = spellingsOf(event).flatMap((keys) => ACTIONS.filter((each) => keysOf(each) === keys));
    if (!action || event.defaultPrevented) return;

    event.preventDefault();
    if (!event.repeat) runAction(action);
  });

  host.onNotice = ({ type, id }) => {
    if (type === 'open-session') return openSession(id);
    if (type === 'open-automations') return openAutomations(id);

    const action = ACTIONS.find((each) => each.id === id);
    if (action) runAction(action);
  };

  autorun(() => {
    if (!window.cairnPort || host.connection !== 'open' || !preferences()) return;

    const items = ACTIONS.flatMap(({ id, menu, label, keys }) =>
      menu ? [{ id, menu, label: t(label), keys: keys?.replace('Mod', 'CmdOrCtrl') }] : [],
    );
    attempt(host.call('window.menu', { items }));
  });
}
