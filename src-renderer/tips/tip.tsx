import './tip.css';
import { Lightbulb, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import { attempt, focusComposer } from '../app/actions';
import { host } from '../app/connection';
import { t } from '../app/language';
import { preferences } from '../app/use-view';
import { Button, IconButton } from '../controls/button';
import { ACTIONS } from '../palette/action-table';
import { capsOf, keysOf } from '../palette/keys';
import { nextTip, spendTip } from './spend-tip';

/** One feature that the user has not used. When it goes, the next waits for another visit. */
export const Tip = observer(function Tip(): ReactElement | null {
  const { showsTips = false, spentTips = [] } = preferences() ?? {};
  const [tip] = useState(nextTip);
  if (!showsTips || !tip || spentTips.includes(tip)) return null;

  const action = ACTIONS.find(({ id }) => id === tip);
  const keys = capsOf((action && keysOf(action)) ?? '').join('+');

  const turnOff = (): void => {
    attempt(host.call('preferences.set', { showsTips: false }));
    focusComposer();
  };
  const dismiss = (): void => {
    spendTip(tip);
    focusComposer();
  };

  return (
    <div className="tip" role="note" aria-label={t('tip.title')}>
      <Lightbulb />
      <p>{t(`tip.${tip}`, { keys })}</p>
      <Button look="quiet" onClick={turnOff}>
        {t('tip.turnOff')}
      </Button>
      <IconButton icon={X} label={t('tip.dismiss')} onClick={dismiss} />
    </div>
  );
});
