import { ChevronDown, ChevronUp, X } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useState, type KeyboardEvent, type ReactElement } from 'react';
import { focusComposer } from '../app/actions';
import { say, t } from '../app/language';
import { useView } from '../app/use-view';
import { IconButton } from '../controls/button';
import { isKey } from '../controls/field';
import { SearchField, useSettled } from './search-field';
import { search, updateSearch } from './search-state';
import { showTarget } from './show-target';

interface Props {
  id: string;
  /** Changes when there may be more to find. */
  revision: string;
}

/** Takes the chat to the search's target, and holds the find bar while that is open. */
export const Finder = observer(function Finder(props: Props): ReactElement | null {
  const { id } = props;
  const target = search.target?.session === id ? search.target : null;
  useEffect(() => (target ? showTarget(target) : undefined), [target]);

  // Coming back to a session starts at its end.
  useEffect(
    () => () => {
      if (search.target?.session === id) updateSearch({ target: null });
      if (search.findIn === id) updateSearch({ findIn: null });
    },
    [id],
  );

  return search.findIn === id ? <FindBar {...props} /> : null;
});

const FindBar = observer(function FindBar({ id, revision }: Props): ReactElement {
  const [typed, setTyped] = useState('');
  const phrase = useSettled(typed);
  const view = useView('find', `${id}/${revision}/${phrase}`);
  const { found = [], isSearching = true, isPartial } = view.state ?? {};
  const problem = view.failure ?? view.state?.problem;

  // The match is kept by what it is, and not by its number, which a new turn changes.
  const { target } = search;
  const isAimed = target?.words.length === 1 && target.words[0] === phrase;
  const place = isAimed ? found.findIndex(({ item, nth }) => item === target.item && nth === target.nth) : -1;
  const [newest] = found;

  useEffect(() => {
    if (!isAimed && newest) updateSearch({ target: { ...newest, session: id, words: [phrase] } });
    else if (!newest && !isSearching) updateSearch({ target: null });
  }, [id, phrase, isAimed, newest, isSearching]);

  const move = (step: number): void => {
    const hit = found.at((place + step) % found.length);
    if (hit) updateSearch({ target: { ...hit, session: id, words: [phrase] } });
  };
  const close = (): void => {
    updateSearch({ findIn: null, target: null });
    focusComposer();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (isKey(event, 'Enter')) move(event.shiftKey ? -1 : 1);
    else if (isKey(event, 'Escape')) close();
    else return;
    event.preventDefault();
  };

  const outcome = (): string => {
    if (problem) return say(problem.message);
    if (phrase.trim() === '') return '';
    if (!newest) return t(isSearching ? 'search.running' : 'search.none');
    return t('find.place', {
      place: Math.max(place, 0) + 1,
      count: `${found.length}${isPartial || isSearching ? '+' : ''}`,
    });
  };

  return (
    <search className="find-bar" aria-label={t('find.title')}>
      <SearchField
        id="find"
        label={t('find.title')}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <span className="search-outcome truncate" aria-live="polite">
        {outcome()}
      </span>
      <IconButton icon={ChevronUp} label={t('find.earlier')} disabled={!newest} onClick={() => move(1)} />
      <IconButton icon={ChevronDown} label={t('find.later')} disabled={!newest} onClick={() => move(-1)} />
      <IconButton icon={X} label={t('search.close')} onClick={close} />
    </search>
  );
});
