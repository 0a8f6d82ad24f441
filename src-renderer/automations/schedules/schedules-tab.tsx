import './schedules.css';
import { Plus } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { type ReactElement } from 'react';
import { offerFocus } from '../../app/attention';
import { say, t } from '../../app/language';
import { useView } from '../../app/use-view';
import { Button } from '../../controls/button';
import { Callout } from '../../controls/callout';
import { Placeholder } from '../../controls/placeholder';
import { useDraft, useDraftsOf } from '../../drafts/use-draft';
import type { TabProps } from '../automations-page';
import { ScheduleCard } from './schedule-card';
import { ScheduleForm } from './schedule-form';

const NEW = 'new';

export const SchedulesTab = observer(function SchedulesTab({ recentFolders }: TabProps): ReactElement {
  const view = useView('schedules', '');
  const { schedules = [], problem } = view.state ?? {};

  // One form at a time, since the window has one folder picker.
  const [editing, setEditing, stopEditing] = useDraft<string | null>(['schedules', 'open'], null);
  useDraftsOf(['schedules', 'edit'], view.state && !problem ? schedules.map(({ id }) => id) : undefined);

  const close = (): void => {
    stopEditing();
    requestAnimationFrame(() => offerFocus(document.getElementById(`edit-${editing}`)));
  };

  return (
    <div className="automations-list">
      <div className="automations-intro">
        <p>{t('schedule.intro')}</p>
        <Button
          id={`edit-${NEW}`}
          look="primary"
          icon={Plus}
          disabled={editing === NEW}
          onClick={() => setEditing(NEW)}
        >
          {t('schedule.new')}
        </Button>
      </div>

      {problem && <Callout tone="bad" text={say(problem.message)} />}
      {editing === NEW && <ScheduleForm recentFolders={recentFolders} onDone={close} />}
      {schedules.length === 0 && editing !== NEW && !problem && (
        <div className="automations-empty">
          <Placeholder view={view} empty={t('schedule.none')} />
        </div>
      )}

      {[...schedules]
        .reverse()
        .map((entry) =>
          entry.id === editing ? (
            <ScheduleForm key={entry.id} entry={entry} recentFolders={recentFolders} onDone={close} />
          ) : (
            <ScheduleCard key={entry.id} entry={entry} onEdit={() => setEditing(entry.id)} />
          ),
        )}
    </div>
  );
});
