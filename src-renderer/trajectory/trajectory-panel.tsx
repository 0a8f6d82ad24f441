import './trajectory.css';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import { formatNumber, t } from '../app/language';
import { useView } from '../app/use-view';
import { Pages } from '../controls/pages';
import { Placeholder } from '../controls/placeholder';
import { useFollow } from '../controls/use-follow';
import { StepDetail, type Selection } from './step-detail';
import { TimelinePage } from './timeline';

export const TrajectoryPanel = observer(function TrajectoryPanel({ id }: { id: string }): ReactElement {
  const view = useView('session', id);
  const [selection, setSelection] = useState<Selection | null>(null);
  const { attach } = useFollow();

  const session = view.state;
  const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0 } = session?.spend.usage ?? {};
  const tokens = input + output + cacheRead + cacheWrite;

  return (
    <section className="trajectory" aria-label={t('trajectory.title')}>
      <div className="panel-heading">
        <h2>{t('trajectory.title')}</h2>
        {tokens > 0 && <span>{t('trajectory.tokens', { count: formatNumber(tokens) })}</span>}
      </div>

      <div className="timeline" ref={attach}>
        <div>
          {session?.turn ? (
            <Pages
              count={session.pageCount}
              render={(page) => (
                <TimelinePage id={id} page={page} selection={selection} onSelect={setSelection} />
              )}
            />
          ) : (
            <Placeholder view={view} empty={t('trajectory.empty')} />
          )}
        </div>
      </div>

      {selection && <StepDetail selection={selection} onClose={() => setSelection(null)} />}
    </section>
  );
});
