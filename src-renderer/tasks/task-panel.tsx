import './tasks.css';
import { Square } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { TaskRow } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { attempt } from '../app/actions';
import { ui } from '../app/client-state';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useView } from '../app/use-view';
import { Disclosure } from '../chat/disclosure';
import { IconButton } from '../controls/button';
import { StatusIcon, toneOf } from '../controls/status-icon';
import { NEEDS_ROOM } from '../workbench/workbench-state';
import { LiveOutput } from './live-output';

export const TaskPanel = observer(function TaskPanel({ id }: { id: string }): ReactElement | null {
  const tasks = useView('tasks', id).state?.tasks ?? [];
  const running = tasks.filter((task) => task.status === 'running');
  const hasRoom = !NEEDS_ROOM.includes(ui.pane);
  if (tasks.length === 0) return null;

  return (
    <section className="tasks" aria-label={t('tasks.title')}>
      <div className="panel-heading">
        <h2>{t('tasks.title')}</h2>
        {running.length > 0 && <span>{t('tasks.running', { count: running.length })}</span>}
      </div>
      <ul>
        {tasks.map((task) => (
          <TaskLine
            key={`${task.id} ${hasRoom}`}
            sessionId={id}
            task={task}
            startsOpen={task === tasks[0] && hasRoom}
          />
        ))}
      </ul>
    </section>
  );
});

interface LineProps {
  sessionId: string;
  task: TaskRow;
  startsOpen: boolean;
}

const TaskLine = observer(function TaskLine({ sessionId, task, startsOpen }: LineProps): ReactElement {
  const { id, status, exitCode } = task;
  const command = visibleText(task.command);
  const isRunning = status === 'running';

  const summary = (
    <>
      <code className="truncate call-subject" title={command}>
        {command}
      </code>
      {!isRunning && (
        <span className={`call-state ${toneOf(status)}`}>
          {exitCode === null ? t(`status.${status}`) : t('tasks.exitCode', { code: exitCode })}
        </span>
      )}
    </>
  );

  return (
    <li className={`task task-${status}`}>
      <Disclosure icon={<StatusIcon status={status} />} summary={summary} startsOpen={startsOpen}>
        <LiveOutput sessionId={sessionId} source={id} hasEnded={!isRunning} />
      </Disclosure>
      {isRunning && (
        <IconButton
          className="task-stop"
          icon={Square}
          label={t('tasks.stop', { command })}
          onClick={() => attempt(engine.call('task.stop', { id: sessionId, task: id }))}
        />
      )}
    </li>
  );
});
