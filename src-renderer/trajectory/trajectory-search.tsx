import { observer } from 'mobx-react-lite';
import type { ReactElement } from 'react';
import type { TrajectoryFilter, TrajectoryMatch } from '../../core/view-models/types';
import { visibleText } from '../../resources/translations/visible-text';
import { engine } from '../app/connection';
import { t } from '../app/language';
import { useAnswerTo } from '../app/use-answer-to';
import { isKey } from '../controls/field';
import { Placeholder } from '../controls/placeholder';
import { spendTip } from '../tips/spend-tip';
import { spanOf, TimelineRow, type Selecting } from './timeline-row';

export interface Query {
  text: string;
  filter: TrajectoryFilter;
}

export const NO_QUERY: Query = { text: '', filter: 'all' };

const FILTERS: TrajectoryFilter[] = ['all', 'steps', 'calls', 'failed', 'asked', 'edits'];

/** A search reads the whole log, so it waits for a pause in typing. */
const TYPING_MS = 150;
const MAX_QUERY = 500;

export const SearchBar = observer(function SearchBar(props: {
  query: Query;
  onChange: (query: Query) => void;
}): ReactElement {
  const { query, onChange } = props;

  return (
    <div className="trajectory-search">
      <input
        className="input"
        type="search"
        aria-label={t('trajectory.search')}
        placeholder={t('trajectory.search')}
        maxLength={MAX_QUERY}
        spellCheck={false}
        value={query.text}
        onChange={({ target }) => onChange({ ...query, text: target.value })}
        onKeyDown={(event) => isKey(event, 'Escape') && onChange(NO_QUERY)}
      />
      <select
        className="input"
        aria-label={t('trajectory.filter')}
        value={query.filter}
        onChange={({ target }) => onChange({ ...query, filter: target.value as TrajectoryFilter })}
      >
        {FILTERS.map((filter) => (
          <option key={filter} value={filter}>
            {t(`trajectory.filter.${filter}`)}
          </option>
        ))}
      </select>
    </div>
  );
});

/** The search runs again when `version` changes. Every bar starts at the left, so that lengths can be compared. */
export const Matches = observer(function Matches(
  props: Selecting & { id: string; query: Query; version: string },
): ReactElement {
  const { id, query, version, ...selecting } = props;
  const search = (): Promise<{ matches: TrajectoryMatch[]; total: number }> => {
    spendTip('trajectory-search');
    return engine.call('trajectory.search', { id, ...query });
  };
  const found = useAnswerTo(JSON.stringify([query, version]), search, TYPING_MS);

  const { matches = [], total = 0 } = found.state ?? {};
  const length = Math.max(...matches.map((match) => spanOf([match]).length));

  return (
    <div className="timeline" aria-busy={found.isStale}>
      {total === 0 ? (
        <Placeholder view={found} empty={t('trajectory.noMatch')} />
      ) : (
        <div className="timeline-turn timeline-matches">
          <output>
            {t(total > matches.length ? 'trajectory.newest' : 'trajectory.matches', {
              count: total,
              shown: matches.length,
            })}
          </output>
          <ol>
            {matches.map((match) => (
              <li key={`${match.sessionId}/${match.step.step}/${match.call?.id}`}>
                <TimelineRow entry={match} span={{ start: spanOf([match]).start, length }} {...selecting} />
                {match.excerpt && <p className="truncate">{visibleText(match.excerpt)}</p>}
              </li>
            ))}
          </ol>
        </div>
      )}
    </div>
  );
});
