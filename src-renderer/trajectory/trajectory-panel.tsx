import './trajectory.css';
import { observer } from 'mobx-react-lite';
import { useState, type ReactElement } from 'react';
import { formatNumber, t } from '../app/language';
import { useView } from '../app/use-view';
import { Placeholder } from '../controls/placeholder';
import { useFollow } from '../controls/use-follow';
import { Legend } from './phases';
import { StepDetail } from './step-detail';
import { Timeline } from './timeline';
import type { Selection } from './timeline-row';
import { Matches, NO_QUERY, SearchBar } from './trajectory-search';
import { useReveal } from './use-reveal';

export const TrajectoryPanel = observer(function TrajectoryPanel({ id }: { id: string }): ReactElement {
  const view = useView('session', id);
  const [selection, setSelection] = useState<Selection | null>(null);
  const [query, setQuery] = useState(NO_QUERY);
  const { attach } = useFollow({ isHeld: selection !== null });

  const route = useReveal(id, (found) => {
    setQuery(NO_QUERY);
    setSelection(found);
  });
  const selecting = { selection, onSelect: setSelection, route };

  const session = view.state;
  const { input = 0, output = 0, cacheRead = 0, cacheWrite = 0 } = session?.spend.usage ?? {};
  const tokens = input + output + cacheRead + cacheWrite;
  const isSearching = query.text.trim() !== '' || query.filter !== 'all';

  return (
    <section className="trajectory" aria-label={t('trajectory.title')}>
      {session?.turn ? (
        <>
          <SearchBar query={query} onChange={setQuery} />
          <div className="trajectory-key">
            <Legend />
            {tokens > 0 && <span>{t('trajectory.tokens', { count: formatNumber(tokens) })}</span>}
          </div>
          {isSearching ? (
            <Matches id={id} query={query} version={`${session.turn} ${session.status}`} {...selecting} />
          ) : (
            <div className="timeline" ref={attach}>
              <div>
                <Timeline id={id} pageCount={session.pageCount} {...selecting} />
              </div>
            </div>
          )}
          {selection && <StepDetail selection={selection} onClose={() => setSelection(null)} />}
        </>
      ) : (
        <Placeholder view={view} empty={t('trajectory.empty')} />
      )}
    </section>
  );
});
