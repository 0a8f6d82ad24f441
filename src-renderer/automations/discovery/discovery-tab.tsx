import './discovery.css';
import { Plus } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { Fragment, type ReactElement } from 'react';
import { t } from '../../app/language';
import { useView } from '../../app/use-view';
import { Button } from '../../controls/button';
import { Placeholder } from '../../controls/placeholder';
import { useDraft, useDraftsOf } from '../../drafts/use-draft';
import type { TabProps } from '../automations-page';
import { ProjectCard } from './project-card';
import { ProjectForm } from './project-form';
import { ReportList } from './report-list';

/** Stands for the form of a project that is not on the list yet. No folder has this path. */
const NEW = '';

export const DiscoveryTab = observer(function DiscoveryTab({ recentFolders }: TabProps): ReactElement {
  const view = useView('discovery', '');
  const [editing, setEditing, stopEditing] = useDraft<string | undefined>(['discovery', 'open'], undefined);
  const { projects = [], reports = [] } = view.state ?? {};
  const form = { recentFolders, onDone: stopEditing };
  useDraftsOf(
    ['discovery', 'edit'],
    view.state?.projects.map(({ folder }) => folder),
  );

  return (
    <div className="automations-list">
      <div className="automations-intro">
        <p>{t('discovery.intro')}</p>
        <Button look="primary" icon={Plus} disabled={editing === NEW} onClick={() => setEditing(NEW)}>
          {t('discovery.add')}
        </Button>
      </div>

      {editing === NEW && <ProjectForm {...form} />}
      {projects.length === 0 && editing !== NEW && (
        <div className="automations-empty">
          <Placeholder view={view} empty={t('discovery.empty')} />
        </div>
      )}
      {projects.map((project) => {
        const own = reports.filter(({ folder }) => folder === project.folder);
        return (
          <Fragment key={project.folder}>
            {editing === project.folder ? (
              <ProjectForm project={project} {...form} />
            ) : (
              <ProjectCard project={project} latest={own[0]} onEdit={() => setEditing(project.folder)} />
            )}
            <ReportList reports={own} />
          </Fragment>
        );
      })}
    </div>
  );
});

/** How many reports wait for the user. */
export const DiscoveryCount = observer(function DiscoveryCount(): ReactElement | null {
  const count = useView('discovery', '').state?.reports.filter(({ status }) => status === 'ready').length;
  return count ? (
    <>
      {' '}
      <span className="badge discovery-count">{count}</span>
    </>
  ) : null;
});
