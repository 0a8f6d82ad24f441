import { CalendarClock, Pause, Pencil, Play, Trash2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { ScheduleEntry, ScheduleRun } from '../../../core/view-models/types';
import { attempt, openSession, openSettings, showToast } from '../../app/actions';
import { engine } from '../../app/connection';
import { folderName, language, say, t } from '../../app/language';
import { useView } from '../../app/use-view';
import { Button, IconButton } from '../../controls/button';
import { Callout } from '../../controls/callout';
import { StatusIcon, type Status } from '../../controls/status-icon';
import { formatRunTime, nextRunsLine } from './run-times';

const ICONS: Record<ScheduleRun['status'], Status> = {
  running: 'running',
  finished: 'ok',
  failed: 'failed',
  stopped: 'stopped',
  interrupted: 'paused',
  skipped: 'not-started',
};

export const ScheduleCard = observer(function ScheduleCard(props: {
  entry: ScheduleEntry;
  onEdit: () => void;
}): ReactElement {
  const { id, name, title, action, words, when, folder, mode, model, isPaused, waitsFor, nextRuns, history } =
    props.entry;

  // A run that is going matters more than those that were skipped for it.
  const running = history.find(({ status }) => status === 'running');
  const latest = running ?? history[0];
  const earlier = history.filter((run) => run !== latest);

  const { goal } = props.entry;
  const isDone = !isPaused && nextRuns.length === 0;
  const task = 'prompt' in action ? action.prompt : t('schedule.runsWorkflow', { name: action.workflow });
  const place = [folder ? folderName(folder) : t('folder.none'), t(`mode.${mode}`), model?.model];

  const remove = async (): Promise<void> => {
    await engine.call('schedule.delete', { id });
    showToast({
      text: t('schedule.deleted', { name }),
      action: { label: t('action.undo'), run: () => attempt(engine.call('schedule.restore', { id })) },
    });
  };

  return (
    <article className="automation-card schedule-card" aria-label={name}>
      <div className="automation-head">
        <h2 className="truncate">{name}</h2>
        {nextRuns.length === 0 && (
          <span className="badge">{t(isDone ? 'schedule.done' : 'status.paused')}</span>
        )}
        <div className="automation-buttons">
          <Button
            disabled={running !== undefined}
            onClick={() => attempt(engine.call('schedule.run', { id }))}
          >
            {t('schedule.runNow')}
          </Button>
          <IconButton
            icon={isPaused ? Play : Pause}
            label={t(isPaused ? 'schedule.resume' : 'schedule.pause')}
            disabled={isDone}
            onClick={() => attempt(engine.call('schedule.update', { id, isPaused: !isPaused }))}
          />
          <IconButton id={`edit-${id}`} icon={Pencil} label={t('schedule.edit')} onClick={props.onEdit} />
          <IconButton icon={Trash2} label={t('action.delete')} onClick={() => attempt(remove())} />
        </div>
      </div>

      {(title || task !== name) && <p className="schedule-task">{task}</p>}
      <div className="schedule-when">
        <CalendarClock className="muted" />
        <div>
          <p>{words[language()]}</p>
          {'cron' in when && nextRuns.length > 0 && <small>{nextRunsLine(nextRuns, when.timeZone)}</small>}
          {goal && <small>{`${t('goal.title')} · ${goal.command ?? goal.criteria}`}</small>}
          <small title={folder ?? undefined}>{place.filter(Boolean).join(' · ')}</small>
        </div>
      </div>

      {waitsFor && (
        <Callout tone="warn" text={t('schedule.waits', { reason: say(waitsFor) })}>
          <Button onClick={openSettings}>{t('action.openSettings')}</Button>
        </Callout>
      )}
      {latest && (
        <div className="schedule-history">
          {running?.session ? (
            <RunningLine run={running} session={running.session} timeZone={when.timeZone} />
          ) : (
            <RunLine run={latest} timeZone={when.timeZone} />
          )}
          {earlier.length > 0 && (
            <details>
              <summary>{t('schedule.history', { count: earlier.length })}</summary>
              {earlier.map((run) => (
                <RunLine key={run.id} run={run} timeZone={when.timeZone} />
              ))}
            </details>
          )}
        </div>
      )}
    </article>
  );
});

interface RunProps {
  run: ScheduleRun;
  timeZone: string;
}

const RunningLine = observer(function RunningLine({
  session,
  ...props
}: RunProps & { session: string }): ReactElement {
  return <RunLine {...props} isAsking={useView('session', session).state?.status === 'waiting'} />;
});

const RunLine = observer(function RunLine({
  isAsking,
  ...props
}: RunProps & { isAsking?: boolean }): ReactElement {
  const { status, startedAt, dueAt, session, problem, denied } = props.run;
  const label = t(isAsking ? 'schedule.asking' : `schedule.status.${status}`);
  const finished = problem ? 'unknown' : 'ok';
  const icon = status === 'finished' ? (denied && 'denied') || finished : ICONS[status];
  const notes = [
    denied && t('schedule.denied', { count: denied }),
    !dueAt && t('schedule.byHand'),
    problem && say(problem),
  ];

  return (
    <div className="schedule-run">
      <StatusIcon status={isAsking ? 'waiting' : icon} label={label} />
      <p>
        <time dateTime={startedAt}>{formatRunTime(startedAt, props.timeZone)}</time>
        {[label, ...notes].filter(Boolean).join(' · ')}
      </p>
      {session && (
        <Button look="quiet" onClick={() => openSession(session)}>
          {t('schedule.openSession')}
        </Button>
      )}
    </div>
  );
});
