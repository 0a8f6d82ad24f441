import './app.css';
import { observer } from 'mobx-react-lite';
import { lazy, Suspense, useEffect, useState, type ReactElement, type ReactNode } from 'react';
import type { Settings } from '../../core/view-models/types';
import { NewSession } from '../chat/new-session';
import { OpenSession } from '../chat/open-session';
import { ReportDialog } from '../composer/report-dialog';
import { Placeholder } from '../controls/placeholder';
import { Sheets } from '../palette/sheets';
import { MachineBar, Unreached } from '../remote/machine-bar';
import { FirstRun } from '../settings/first-run';
import { Sidebar } from '../sidebar/sidebar';
import { useSeen } from '../sidebar/use-seen';
import { Workbench } from '../workbench/workbench';
import { isNarrow } from './appearance';
import { Boundary } from './boundary';
import { ui, updateUi } from './client-state';
import { engine, isTokenRefused, machine, openedOn } from './connection';
import { t } from './language';
import { SidePanel } from './side-panel';
import { Toasts } from './toasts';
import { preferences, settings, useView } from './use-view';

const AutomationsPage = lazy(async () => ({
  default: (await import('../automations/automations-page')).AutomationsPage,
}));
const SettingsDialog = lazy(async () => ({
  default: (await import('../settings/settings-dialog')).SettingsDialog,
}));

const SESSIONS_AT_ONCE = 50;

export const App = observer(function App(): ReactElement {
  const trouble = connectionTrouble();
  const own = preferences();

  const content = (): ReactNode => {
    if (settings.state && own) return <Frame settings={{ ...settings.state, preferences: own }} />;
    if (machine && !settings.failure) return <Unreached />;
    return !trouble && <Placeholder view={settings} />;
  };

  return (
    <div className="app">
      <MachineBar />
      {trouble && (
        <div className="app-offline" role="alert">
          {trouble}
        </div>
      )}
      <Boundary>{content()}</Boundary>
      <Sheets />
      <ReportDialog />
      <Toasts />
    </div>
  );
});

const Frame = observer(function Frame({ settings: current }: { settings: Settings }): ReactElement {
  const [limit, setLimit] = useState(SESSIONS_AT_ONCE);
  const list = useView('sidebar', String(limit), { keepsPrevious: true });
  const id = ui.openSession;
  useSeen(list.state);

  const needsSetUp = !current.problem && (current.providers.length === 0 || !current.model);
  const recentFolders = list.state?.recentFolders ?? [];
  const hasSidebar =
    !needsSetUp ||
    id !== null ||
    ui.automationTab !== null ||
    Boolean(list.state?.sessions.length || list.state?.archivedCount);

  const waiting = list.state?.sessions.filter(({ status }) => status === 'waiting').length ?? 0;
  const subject = openedOn !== null && list.state?.sessions.find((each) => each.id === id)?.title;
  const title = subject ? `${subject} – Cairn` : 'Cairn';
  useEffect(() => {
    updateUi({ waiting });
    document.title = waiting > 0 ? `(${waiting}) ${title}` : title;
  }, [waiting, title]);

  const content = (): ReactElement => {
    if (id !== null) return <OpenSession key={id} id={id} recentFolders={recentFolders} />;
    if (ui.automationTab) return <AutomationsPage tab={ui.automationTab} recentFolders={recentFolders} />;
    return needsSetUp ? (
      <FirstRun settings={current} hasSidebar={hasSidebar} />
    ) : (
      <NewSession recentFolders={recentFolders} />
    );
  };

  return (
    <div className="frame">
      {hasSidebar && (
        <SidePanel panel="sidebar" label={t('sidebar.title')}>
          <Sidebar list={list} onMore={() => setLimit(limit + SESSIONS_AT_ONCE)} />
        </SidePanel>
      )}
      <main className="frame-main" inert={isNarrow.get() && ui.overlay !== null}>
        <Boundary key={id}>
          <Suspense>{content()}</Suspense>
        </Boundary>
      </main>
      {id !== null && (
        <SidePanel panel="workbench" label={t('workbench.title')}>
          <Boundary key={id}>
            <Workbench id={id} />
          </Boundary>
        </SidePanel>
      )}
      <Suspense>{ui.settingsTab && <SettingsDialog settings={current} tab={ui.settingsTab} />}</Suspense>
    </div>
  );
});

function connectionTrouble(): string | undefined {
  // The machine's bar knows why a daemon cannot be reached.
  if (machine) return undefined;
  if (isTokenRefused.get()) return t('app.tokenRefused');
  if (engine.connection === 'incompatible') return t('error.mirrorVersion');
  return engine.connection === 'lost' ? t('app.reconnecting') : undefined;
}
