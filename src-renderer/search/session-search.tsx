import { X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import type { KeyboardEvent, ReactElement } from 'react';
import type { Hit, SessionMatch } from '../../core/view-models/types';
import { focusComposer, openSession } from '../app/actions';
import { folderName, formatMoment, t } from '../app/language';
import { useView } from '../app/use-view';
import { IconButton } from '../controls/button';
import { isKey } from '../controls/field';
import { Placeholder } from '../controls/placeholder';
import { rewinds } from '../rewind/going-back';
import { SearchField, useSettled } from './search-field';
import { updateSearch } from './search-state';

const ARROWS: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 };

/** Stands in the sidebar, in place of the list. */
export const SessionSearch = observer(function SessionSearch({ query }: { query: string }): ReactElement {
  const settled = useSettled(query.trim());

  const close = (): void => {
    updateSearch({ query: null, target: null });
    focusComposer();
  };

  const onKeyDown = (event: KeyboardEvent<HTMLElement>): void => {
    const stops = [...event.currentTarget.querySelectorAll<HTMLElement>('input, .match > button')];
    const step = event.nativeEvent.isComposing ? undefined : ARROWS[event.key];

    if (step) stops[stops.findIndex((stop) => stop === event.target) + step]?.focus();
    else if (isKey(event, 'Escape')) close();
    else if (isKey(event, 'Enter') && event.target === stops[0]) stops[1]?.click();
    else return;
    event.preventDefault();
  };

  return (
    // oxlint-disable-next-line jsx-a11y/no-static-element-interactions -- the keys are those of the field and buttons inside
    <div className="session-search" onKeyDown={onKeyDown}>
      <div className="sidebar-bar">
        <SearchField
          id="session-search"
          label={t('search.title')}
          value={query}
          onChange={(event) => updateSearch({ query: event.target.value })}
        />
        <IconButton icon={X} label={t('search.close')} onClick={close} />
      </div>
      <section className="sidebar-list" aria-label={t('search.results')}>
        {settled ? (
          <Results key={rewinds.get()} query={settled} />
        ) : (
          <p className="placeholder">{t('search.hint')}</p>
        )}
      </section>
    </div>
  );
});

const Results = observer(function Results({ query }: { query: string }): ReactElement {
  const view = useView('search', query, { keepsPrevious: true });
  if (!view.state || view.state.problem)
    return <Placeholder view={{ failure: view.state?.problem ?? view.failure }} />;

  const { found, isSearching, isPartial } = view.state;
  const outcome = found.length > 0 ? t('search.count', { count: found.length }) : t('search.none');

  return (
    <>
      <p className="search-outcome" aria-live="polite">
        {isSearching ? t('search.running') : outcome}
      </p>
      <ul>
        {found.map((match) => (
          <Match key={match.id} match={match} query={query} />
        ))}
      </ul>
      {isPartial && <p className="placeholder">{t('search.partial')}</p>}
    </>
  );
});

const Match = observer(function Match({
  match,
  query,
}: {
  match: SessionMatch;
  query: string;
}): ReactElement {
  const open = (hit: Hit | undefined): void => {
    openSession(match.id);
    updateSearch({
      findIn: null,
      target: hit ? { ...hit, session: match.id, words: query.split(/\s+/) } : null,
    });
  };

  return (
    <li className="match">
      <button type="button" className="match-head" onClick={() => open(match.hits[0])}>
        <span className="truncate">{match.title || t('sidebar.untitled')}</span>
        <small className="truncate">
          {match.workspace ? folderName(match.workspace) : t('sidebar.noFolder')} ·{' '}
          {formatMoment(match.updatedAt)}
        </small>
      </button>
      {match.hits.map((hit) => (
        <button key={hit.item} type="button" className="match-snippet" onClick={() => open(hit)}>
          <span>
            {hit.snippet[0]}
            <mark>{hit.snippet[1]}</mark>
            {hit.snippet[2]}
          </span>
        </button>
      ))}
    </li>
  );
});
