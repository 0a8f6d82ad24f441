import './import.css';
import { Check, Hand, TriangleAlert } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useRef, type ReactElement } from 'react';
import type { FoundAgent, ImportProgress } from '../../core/view-models/types';
import { AGENT_NAMES } from '../../resources/translations/import';
import { outcomeLines, providerText, sessionsText } from '../../resources/translations/import-wording';
import { visibleLine } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { say, t } from '../app/language';
import { useAction } from '../app/use-action';
import { useView } from '../app/use-view';
import { Button } from '../controls/button';
import { Callout, ProblemCard } from '../controls/callout';
import { Placeholder } from '../controls/placeholder';
import { InShownFolder } from '../settings/shown-folder';
import { UnhonouredList } from '../settings/unhonoured-list';

type Start = (wanted: { agents: FoundAgent['agent'][]; providers: string[] }) => void;

export function ImportTab(): ReactElement {
  return <InShownFolder render={(folder) => <ImportPage folder={folder} />} />;
}

const ImportPage = observer(function ImportPage({ folder }: { folder: string | null }): ReactElement {
  const view = useView('importSurvey', folder ?? '');
  const progress = useView('importProgress', '').state;
  const action = useAction();
  const status = useRef<HTMLDivElement>(null);

  if (view.failure) return <Placeholder view={view} />;
  if (!view.state) return <p className="muted placeholder-late">{t('import.looking')}</p>;
  const { agents, problems } = view.state;

  const start: Start = (wanted) => {
    // The button is about to be disabled, and the keyboard's next stop should be Cancel.
    status.current?.focus();
    action.run(() => engine.call('import.start', wanted));
  };

  return (
    <>
      <div className="import-status" ref={status} tabIndex={-1}>
        {progress?.tally ? <Status {...progress} /> : <p className="muted">{t('import.intro')}</p>}
        {action.problem && <ProblemCard problem={action.problem} />}
      </div>

      {problems.map((problem) => (
        <Callout key={say(problem)} tone="warn" text={say(problem)} />
      ))}
      {agents.length === 0 && (
        <Placeholder
          view={view}
          empty={t('import.none', { agent: Object.values(AGENT_NAMES).join(t('import.or')) })}
        />
      )}
      {agents.map((found) => (
        <AgentSection
          key={found.agent}
          found={found}
          start={start}
          isBusy={action.isBusy || progress?.isRunning === true}
        />
      ))}
    </>
  );
});

const Status = observer(function Status({ isRunning, tally, problem }: ImportProgress): ReactElement | null {
  const cancel = useAction();
  if (problem) return <ProblemCard problem={problem} />;
  if (!tally) return null;
  const { isWaiting, done, total, failures } = tally;

  if (!isRunning) {
    return (
      <>
        <output>{outcomeLines(t, tally).join(' ')}</output>
        {failures.map(({ name, message }) => (
          <small key={name} className="tone-bad">
            {visibleLine(`${name}: ${say(message)}`)}
          </small>
        ))}
      </>
    );
  }

  const waiting = t(isWaiting ? 'import.waiting' : 'import.starting');
  return (
    <div className="import-progress">
      <span>{total > 0 ? t('import.progress', { done: Math.min(done + 1, total), total }) : waiting}</span>
      <progress aria-label={t('settings.import')} value={done} max={total || 1} />
      <Button disabled={cancel.isBusy} onClick={() => cancel.run(() => engine.call('import.cancel', {}))}>
        {t('action.cancel')}
      </Button>
    </div>
  );
});

const AgentSection = observer(function AgentSection(props: {
  found: FoundAgent;
  start: Start;
  isBusy: boolean;
}): ReactElement {
  const { found, start, isBusy } = props;
  const { agent, sessions, providers, works, waits, lost } = found;
  const counts = sessionsText(t, sessions);
  const listed = (names: string[]): string => visibleLine(names.join(t('import.comma')));

  return (
    <>
      <h4>{AGENT_NAMES[agent]}</h4>
      <ul className="settings-list import-list" aria-label={AGENT_NAMES[agent]}>
        {counts && (
          <li>
            <div>
              <span className="settings-name">{t('import.sessions')}</span>
              <small>{counts}</small>
            </div>
            {sessions.new + sessions.changed > 0 && (
              <Button
                look="primary"
                disabled={isBusy}
                onClick={() => start({ agents: [agent], providers: [] })}
              >
                {t('import.start')}
              </Button>
            )}
          </li>
        )}

        {providers.map((provider) => (
          <li key={provider.name}>
            <div>
              <span className="settings-name">{t('import.provider', { name: provider.name })}</span>
              <small>{visibleLine(providerText(t, provider))}</small>
            </div>
            {provider.isNew ? (
              <Button disabled={isBusy} onClick={() => start({ agents: [], providers: [provider.name] })}>
                {t('import.provider.add')}
              </Button>
            ) : (
              <small>{t('import.provider.there')}</small>
            )}
          </li>
        ))}

        {works.length > 0 && (
          <li>
            <div>
              <span className="settings-name">
                <Check className="tone-good" />
                {t('import.works')}
              </span>
              <dl className="import-works">
                {works.map(({ kind, names }) => (
                  <div key={kind}>
                    <dt>{t(`extensions.kind.${kind}`)}</dt>
                    <dd>{listed(names)}</dd>
                  </div>
                ))}
              </dl>
            </div>
          </li>
        )}

        {waits.length > 0 && (
          <li>
            <div>
              <span className="settings-name">
                <Hand className="tone-warn" />
                {t('import.waits')}
              </span>
              <small>{listed(waits)}</small>
            </div>
          </li>
        )}

        {lost.length > 0 && (
          <li>
            <div>
              <span className="settings-name">
                <TriangleAlert className="tone-warn" />
                {t('import.lost')}
              </span>
              <UnhonouredList parts={lost} />
            </div>
          </li>
        )}
      </ul>
    </>
  );
});
