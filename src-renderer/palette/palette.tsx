/* oxlint-disable jsx-a11y/prefer-tag-over-role -- a <datalist> cannot show groups or keys */
import { Search } from 'lucide-react';
import { observer } from 'mobx-react-lite';
import { useEffect, useState, type KeyboardEvent, type ReactElement, type ReactNode } from 'react';
import { translate } from '../../resources/translations';
import { openSession } from '../app/actions';
import { engine } from '../app/connection';
import { folderName, t } from '../app/language';
import { useAnswerTo } from '../app/use-answer-to';
import { isKey } from '../controls/field';
import { Placeholder } from '../controls/placeholder';
import { ACTIONS, isAvailable, runAction, showSheet } from './action-table';
import { keysOf } from './keys';
import { Keys, Sheet } from './sheet';

interface Entry {
  id: string;
  group: 'actions' | 'sessions';
  label: string;
  aside?: ReactNode;
  run: () => void;
}

const MOVES: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 };

export const Palette = observer(function Palette(): ReactElement {
  const [text, setText] = useState('');
  const [chosen, setChosen] = useState<string>();
  const found = useAnswerTo(text, () => engine.call('palette.sessions', { text }));

  const words = text.toLowerCase().split(/\s+/);
  const fits = (name: string): boolean => words.every((word) => name.toLowerCase().includes(word));

  // The answer to the last keystroke may still be on its way, and Enter must not open what no longer fits.
  const sessions = (found.state ?? []).filter(({ title }) => fits(title)).map(sessionEntry);
  const entries = [...actionEntries(fits), ...sessions];
  const active = entries.find(({ id }) => id === chosen) ?? entries[0];
  const activeId = active?.id;

  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' });
  }, [activeId]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = event.nativeEvent.isComposing ? undefined : MOVES[event.key];
    if (!active || (!move && !isKey(event, 'Enter'))) return;

    event.preventDefault();
    if (move) setChosen(entries.at((entries.indexOf(active) + move) % entries.length)?.id);
    else active.run();
  };

  const option = ({ id, label, aside, run }: Entry): ReactElement => (
    // oxlint-disable-next-line jsx-a11y/click-events-have-key-events -- the keys go to the search box
    <div
      key={id}
      id={id}
      role="option"
      className="option"
      tabIndex={-1}
      aria-selected={id === activeId}
      onPointerMove={() => setChosen(id)}
      onClick={run}
    >
      <span className="truncate spacer">{label}</span>
      {aside}
    </div>
  );

  return (
    <Sheet label={t('palette.title')}>
      <header>
        <Search className="muted" />
        <input
          role="combobox"
          aria-label={t('palette.search')}
          aria-controls="palette-list"
          aria-expanded={entries.length > 0}
          aria-activedescendant={activeId}
          placeholder={t('palette.search')}
          spellCheck={false}
          value={text}
          onChange={({ target }) => {
            setText(target.value);
            setChosen(undefined);
          }}
          onKeyDown={onKeyDown}
        />
      </header>

      <div id="palette-list" role="listbox" aria-label={t('palette.title')} hidden={entries.length === 0}>
        {(['actions', 'sessions'] as const)
          .filter((name) => entries.some(({ group }) => group === name))
          .map((name) => (
            <div key={name} role="group" aria-label={t(`palette.${name}`)}>
              <p aria-hidden>{t(`palette.${name}`)}</p>
              {entries.filter(({ group }) => group === name).map(option)}
            </div>
          ))}
      </div>
      {(entries.length === 0 || found.failure) && <Placeholder view={found} empty={t('palette.empty')} />}
    </Sheet>
  );
});

/** English names work in every language, so that nobody has to switch input method for a command. */
function actionEntries(fits: (name: string) => boolean): Entry[] {
  return ACTIONS.filter((action) => action.id !== 'palette' && isAvailable(action))
    .filter(({ label }) => fits(`${t(label)} ${translate('en', { key: label })}`))
    .map((action) => {
      const keys = keysOf(action);
      return {
        id: `action-${action.id}`,
        group: 'actions',
        label: t(action.label),
        aside: keys && <Keys keys={keys} />,
        run: () => runAction(action),
      };
    });
}

function sessionEntry({
  id,
  title,
  workspace,
}: {
  id: string;
  title: string;
  workspace: string | null;
}): Entry {
  return {
    id: `session-${id}`,
    group: 'sessions',
    label: title || t('sidebar.untitled'),
    aside: workspace && <span className="muted truncate">{folderName(workspace)}</span>,
    run: () => {
      showSheet(null);
      openSession(id);
    },
  };
}
