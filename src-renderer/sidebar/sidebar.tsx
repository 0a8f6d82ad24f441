import './sidebar.css';
import { ChevronDown, ChevronRight, Plus, Search, Settings, SquarePen, Zap } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { Problem, SessionEntry, SessionList } from '../../core/view-models/types';
import { openAutomations, openSession, openSettings } from '../app/actions';
import { ui, updateUi } from '../app/client-state';
import { folderName, formatNumber, t } from '../app/language';
import { openSessionSearch } from '../app/session-actions';
import { Button, IconButton } from '../controls/button';
import { Placeholder } from '../controls/placeholder';
import { search } from '../search/search-state';
import { SessionSearch } from '../search/session-search';
import { UpdateNotice } from '../updates/updates-tab';
import { SessionRow } from './session-row';

interface Props {
  list: { state?: SessionList; failure?: Problem };
  onMore: () => void;
}

export const Sidebar = observer(function Sidebar(props: Props): ReactElement {
  return (
    <>
      {search.query === null ? <Sessions {...props} /> : <SessionSearch query={search.query} />}

      <UpdateNotice />
      <div className="sidebar-bar">
        <Button
          look="quiet"
          icon={Zap}
          aria-current={ui.automationTab !== null}
          onClick={() => openAutomations()}
        >
          {t('automations.title')}
        </Button>
      </div>
      <div className="sidebar-bar">
        <Button look="quiet" icon={Settings} onClick={openSettings}>
          {t('settings.title')}
        </Button>
      </div>
    </>
  );
});

const Sessions = observer(function Sessions({ list, onMore }: Props): ReactElement {
  const [showsArchive, setShowsArchive] = useState(false);
  const { sessions = [], archived = [], archivedCount = 0, hasMore, isScanning, problem } = list.state ?? {};

  const pinned = sessions.filter(({ isPinned }) => isPinned);
  const others = sessions.filter(({ isPinned }) => !isPinned);
  const folders = [...new Set(others.map(({ project }) => project))];
  const more = (
    <Button look="quiet" onClick={onMore}>
      {t('sidebar.more')}
    </Button>
  );

  const startIn = (workspace: string): void => {
    updateUi({ newSession: { ...ui.newSession, workspace } });
    openSession(null);
  };

  return (
    <>
      <div className="sidebar-bar">
        <Button
          look="quiet"
          icon={SquarePen}
          aria-current={ui.openSession === null && !ui.automationTab}
          onClick={() => openSession(null)}
        >
          {t('sidebar.new')}
        </Button>
        <IconButton icon={Search} label={t('search.title')} onClick={openSessionSearch} />
      </div>

      <nav className="sidebar-list" aria-label={t('sidebar.title')} aria-busy={isScanning}>
        {problem && <Placeholder view={{ failure: problem }} />}
        {sessions.length + archivedCount === 0 && (
          <Placeholder view={isScanning ? {} : list} empty={t('sidebar.empty')} />
        )}

        {pinned.length > 0 && (
          <div className="sidebar-group">
            <h2>{t('sidebar.pinned')}</h2>
            <Rows entries={pinned} />
          </div>
        )}
        {folders.map((folder) => {
          const name = folder ? projectName(folder, folders) : t('sidebar.noFolder');
          return (
            <div key={folder} className="sidebar-group">
              <h2 className="truncate">{name}</h2>
              {folder && (
                <IconButton
                  icon={Plus}
                  label={t('sidebar.newIn', { name })}
                  onClick={() => startIn(folder)}
                />
              )}
              <Rows entries={others.filter(({ project }) => project === folder)} />
            </div>
          );
        })}
        {hasMore && more}

        {archivedCount > 0 && (
          <div className="sidebar-group">
            <h2>
              <button
                type="button"
                aria-expanded={showsArchive}
                onClick={() => setShowsArchive(!showsArchive)}
              >
                {t('sidebar.archived')} · {formatNumber(archivedCount)}
                {showsArchive ? <ChevronDown /> : <ChevronRight />}
              </button>
            </h2>
            {showsArchive && <Rows entries={archived} />}
            {showsArchive && archivedCount > archived.length && more}
          </div>
        )}
      </nav>
    </>
  );
});

const Rows = observer(function Rows({ entries }: { entries: SessionEntry[] }): ReactElement {
  return (
    <ul>
      {entries.map((entry) => (
        <SessionRow key={entry.id} entry={entry} />
      ))}
    </ul>
  );
});

/** A folder's name, with as many of its parents as tell it from the others. */
function projectName(folder: string, folders: (string | null)[]): string {
  const namesakes = folders.filter(
    (other) => other && other !== folder && folderName(other) === folderName(folder),
  );
  const tail = (path: string | null, parts: number): string =>
    (path ?? '').split(/[/\\]/).slice(-parts).join('/');

  let parts = 1;
  while (parts < folder.length && namesakes.some((other) => tail(other, parts) === tail(folder, parts)))
    parts++;
  return tail(folder, parts) || folder;
}
