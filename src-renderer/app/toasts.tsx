import { CircleAlert, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import { Button, IconButton } from '../controls/button';
import { dismissToast } from './actions';
import { ui } from './client-state';
import { t } from './language';

export const Toasts = observer(function Toasts(): ReactElement {
  return (
    <output className="toasts">
      {ui.toasts.map(({ id, text, isError, action }) => (
        <div key={id} className="toast">
          {isError && <CircleAlert className="tone-bad" />}
          <span>{text}</span>
          {action && (
            <Button
              onClick={() => {
                action.run();
                dismissToast(id);
              }}
            >
              {action.label}
            </Button>
          )}
          <IconButton icon={X} label={t('action.close')} onClick={() => dismissToast(id)} />
        </div>
      ))}
    </output>
  );
});
