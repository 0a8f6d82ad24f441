import './sidebar.css';
import { Settings, SquarePen } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { Problem, SessionEntry } from '../../core/view-models/types';
import { openSession, openSettings } from '../app/actions';
import { ui } from '../app/client-state';
import { t } from '../app/language';
import { Button } from '../controls/button';
import { Placeholder } from '../controls/placeholder';
import { SessionRow } from './session-row';

interface Props {
  list: { state?: { sessions: SessionEntry[]; hasMore: boolean }; failure?: Problem };
  onMore: () => void;
}

export const Sidebar = observer(function Sidebar({ list, onMore }: Props): ReactElement {
  const { sessions = [], hasMore } = list.state ?? {};

  return (
    <>
      <div className="sidebar-bar">
        <Button
          look="quiet"
          icon={SquarePen}
          aria-current={ui.openSession === null}
          onClick={() => openSession(null)}
        >
          {t('sidebar.new')}
        </Button>
      </div>

      <nav className="sidebar-list" aria-label={t('sidebar.title')}>
        <h2>{t('sidebar.title')}</h2>
        {sessions.length === 0 && <Placeholder view={list} empty={t('sidebar.empty')} />}
        <ul>
          {sessions.map((entry) => (
            <SessionRow key={entry.id} entry={entry} />
          ))}
        </ul>
        {hasMore && (
          <Button look="quiet" onClick={onMore}>
            {t('sidebar.more')}
          </Button>
        )}
      </nav>

      <div className="sidebar-bar">
        <Button look="quiet" icon={Settings} onClick={openSettings}>
          {t('settings.title')}
        </Button>
      </div>
    </>
  );
});
