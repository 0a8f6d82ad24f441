import { ChevronDown, ChevronRight, Copy, Ellipsis, Pencil, Play, Trash2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import type { Problem, Workflow, WorkflowFile } from '../../../../core/view-models/types';
import { openSession } from '../../../app/actions';
import { formatMoment, say, t } from '../../../app/language';
import { useAction } from '../../../app/use-action';
import { useView } from '../../../app/use-view';
import { Button, IconButton } from '../../../controls/button';
import { Callout } from '../../../controls/callout';
import { Menu, MenuItem } from '../../../controls/menu';
import { RunStatus } from '../run/run-status';

export type Listed = WorkflowFile & Pick<Workflow, 'title' | 'description'> & { problem?: Problem };

interface Props {
  file: Listed;
  folder: string | null;
  hasDraft: boolean;
  onOpen: (changes?: { asking?: 'run'; runId?: string }) => Promise<void>;
  onDuplicate: () => void;
  onRename?: () => void;
  onDelete?: () => void;
}

export const WorkflowCard = observer(function WorkflowCard(props: Props): ReactElement {
  const { file, folder, hasDraft, onOpen, onDuplicate, onRename, onDelete } = props;
  const { name, owner, title = name, description } = file;
  const runs = useView('workflowRuns', JSON.stringify({ folder, name, owner })).state?.runs ?? [];
  const [showsRuns, setShowsRuns] = useState(false);
  const opening = useAction();

  const problem = opening.problem ?? file.problem;
  const canOpen = hasDraft || !file.problem;
  const open: (...changes: Parameters<Props['onOpen']>) => void = (changes) =>
    opening.run(() => onOpen(changes));

  return (
    <article className="automation-card" aria-label={title}>
      <div className="flow-actions">
        <div className="flow-card-title">
          <h3>{title}</h3>
          {title !== name && <code className="muted">{name}</code>}
          {hasDraft && <span className="badge flow-unsaved">{t('editor.unsaved')}</span>}
        </div>
        {canOpen && (
          <>
            <Button
              look="quiet"
              icon={Play}
              disabled={opening.isBusy}
              onClick={() => open({ asking: 'run' })}
            >
              {t('run.run')}
            </Button>
            <Button disabled={opening.isBusy} onClick={() => open()}>
              {t('library.open')}
            </Button>
          </>
        )}
        <Menu trigger={<IconButton icon={Ellipsis} label={t('editor.more')} />} leavesFocus>
          {canOpen && <MenuItem icon={Copy} label={t('library.duplicate')} onSelect={onDuplicate} />}
          {onRename && <MenuItem icon={Pencil} label={t('action.rename')} onSelect={onRename} />}
          {onDelete && <MenuItem icon={Trash2} label={t('action.delete')} onSelect={onDelete} />}
        </Menu>
      </div>
      {description && <p className="muted">{description}</p>}
      {problem && <Callout tone="bad" text={say(problem.message)} />}

      {runs[0] && (
        <Button
          look="quiet"
          className="flow-runs-toggle"
          icon={showsRuns ? ChevronDown : ChevronRight}
          aria-expanded={showsRuns}
          onClick={() => setShowsRuns(!showsRuns)}
        >
          {t('library.runs', { count: runs.length })}
          <RunStatus status={runs[0].status} />
        </Button>
      )}
      {showsRuns && (
        <ul className="flow-runs">
          {runs.map(({ id, status, updatedAt }) => (
            <li key={id} className="flow-actions">
              <RunStatus status={status} />
              <span>{t(`runStatus.${status}`)}</span>
              <span className="muted">{formatMoment(updatedAt)}</span>
              <span className="spacer" />
              {canOpen && (
                <Button look="quiet" onClick={() => open({ runId: id })}>
                  {t('library.showRun')}
                </Button>
              )}
              <Button look="quiet" onClick={() => openSession(id)}>
                {t('run.session')}
              </Button>
            </li>
          ))}
        </ul>
      )}
    </article>
  );
});
