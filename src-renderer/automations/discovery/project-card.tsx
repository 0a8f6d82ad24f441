import { Pause, Pencil, Play, Trash2 } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { DiscoveryProject, DiscoveryReport } from '../../../core/view-models/types';
import { attempt, openSession, showToast } from '../../app/actions';
import { engine } from '../../app/connection';
import { folderName, formatCost, language, say, t } from '../../app/language';
import { useView } from '../../app/use-view';
import { Button, IconButton } from '../../controls/button';
import { Callout } from '../../controls/callout';
import { StatusIcon } from '../../controls/status-icon';
import { needsPrice, PriceForm } from '../../settings/price-form';

export const ProjectCard = observer(function ProjectCard(props: {
  project: DiscoveryProject;
  latest: DiscoveryReport | undefined;
  onEdit: () => void;
}): ReactElement {
  const { latest } = props;
  const { folder, isOn, mode, focus, runs, runsPerDay, cost, costPerDay, wait } = props.project;
  const run = wait?.reason === 'running' ? latest : undefined;
  const facts = [
    t(`mode.${mode}`),
    t('discovery.used', { runs, runsPerDay, cost: formatCost(cost), limit: formatCost(costPerDay) }),
  ];

  const remove = async (): Promise<void> => {
    await engine.call('discovery.remove', { folder });
    const restore = (): void =>
      attempt(engine.call('discovery.set', { folder, isOn, mode, focus, runsPerDay, costPerDay }));
    showToast({
      text: t('discovery.removed', { name: folderName(folder) }),
      action: { label: t('action.undo'), run: restore },
    });
  };

  return (
    <article className="automation-card" aria-label={folderName(folder)}>
      <div className="automation-head">
        <h2 className="truncate" title={folder}>
          {folderName(folder)}
        </h2>
        <div className="automation-buttons">
          <Button
            disabled={run?.isStopping}
            onClick={() => attempt(engine.call(run ? 'discovery.stop' : 'discovery.run', { folder }))}
          >
            {t(run ? 'action.stop' : 'discovery.runNow')}
          </Button>
          <IconButton
            icon={isOn ? Pause : Play}
            label={t(isOn ? 'discovery.turnOff' : 'discovery.turnOn')}
            onClick={() => attempt(engine.call('discovery.set', { folder, isOn: !isOn }))}
          />
          <IconButton icon={Pencil} label={t('discovery.edit')} onClick={props.onEdit} />
          <IconButton icon={Trash2} label={t('action.remove')} onClick={() => attempt(remove())} />
        </div>
      </div>

      {focus && <p className="discovery-focus">{focus}</p>}
      {run ? <RunLine run={run} /> : <WaitLine wait={wait} />}
      <p className="discovery-facts">{facts.join(' · ')}</p>
      {!run && needsPrice(latest?.problem) && (
        <PriceForm
          message={latest.problem}
          next={{
            label: t('price.saveAndRun'),
            run: () => attempt(engine.call('discovery.run', { folder })),
          }}
        />
      )}
    </article>
  );
});

const WaitLine = observer(function WaitLine({ wait }: Pick<DiscoveryProject, 'wait'>): ReactElement {
  if (wait?.problem) return <Callout tone="warn" text={say(wait.problem)} />;

  const clock = { weekday: 'short', hour: 'numeric', minute: '2-digit' } as const;
  const time = wait?.until ? new Date(wait.until).toLocaleString(language(), clock) : '';
  return (
    <div className="discovery-line" aria-live="polite">
      <StatusIcon status={wait?.reason === 'off' ? 'paused' : 'queued'} />
      <p>{t(`discovery.wait.${wait?.reason ?? 'user'}`, { time })}</p>
    </div>
  );
});

const RunLine = observer(function RunLine({ run }: { run: DiscoveryReport }): ReactElement {
  const { session, status, title } = run;
  const doing = t(status === 'working' ? 'discovery.working' : 'discovery.wait.running', { title });

  return session ? (
    <SessionLine session={session} doing={doing} />
  ) : (
    <div className="discovery-line" aria-live="polite">
      <StatusIcon status="running" />
      <p>{doing}</p>
    </div>
  );
});

const SessionLine = observer(function SessionLine(props: { session: string; doing: string }): ReactElement {
  const isAsking = useView('session', props.session).state?.status === 'waiting';

  return (
    <div className="discovery-line" aria-live="polite">
      <StatusIcon status={isAsking ? 'waiting' : 'running'} />
      <p>{isAsking ? t('discovery.asking') : props.doing}</p>
      <Button look="quiet" onClick={() => openSession(props.session)}>
        {t('discovery.openSession')}
      </Button>
    </div>
  );
});
