import './chat.css';
import { Hand, PanelLeft, PanelRight } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement, ReactNode } from 'react';
import { isPanelOpen, togglePanel } from '../app/actions';
import { ui } from '../app/client-state';
import { t } from '../app/language';
import { Button, IconButton } from '../controls/button';

interface Props {
  title: string;
  hasWorkbench?: boolean;
  /** Stands at the far end. */
  menu?: ReactNode;
  children?: ReactNode;
}

export const Header = observer(function Header({ title, hasWorkbench, menu, children }: Props): ReactElement {
  return (
    <header className="header">
      <IconButton
        icon={PanelLeft}
        label={t('sidebar.toggle')}
        aria-expanded={isPanelOpen('sidebar')}
        onClick={() => togglePanel('sidebar')}
      />
      {ui.waiting > 0 && !isPanelOpen('sidebar') && (
        <Button
          look="quiet"
          className="header-waiting"
          icon={Hand}
          aria-label={t('app.waiting', { count: ui.waiting })}
          onClick={() => togglePanel('sidebar')}
        >
          {ui.waiting}
        </Button>
      )}
      <h1 className="truncate">{title}</h1>
      {children}
      <span className="spacer" />
      {menu}
      {hasWorkbench && (
        <IconButton
          icon={PanelRight}
          label={t('workbench.toggle')}
          aria-expanded={isPanelOpen('workbench')}
          onClick={() => togglePanel('workbench')}
        />
      )}
    </header>
  );
});
