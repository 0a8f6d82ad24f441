/* oxlint-disable jsx-a11y/prefer-tag-over-role -- a <datalist> cannot show groups or keys */
import { Search } from 'lucide-react';
import {
  useEffect,
  useEffectEvent,
  useState,
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
} from 'react';
import { isKey } from '../controls/field';
import { Sheet } from './sheet';

export interface Entry {
  id: string;
  /** The heading that it stands under. */
  group: string;
  label: string;
  aside?: ReactNode;
  run: () => void;
}

interface Props {
  label: string;
  hint: string;
  text: string;
  entries: Entry[];
  /** Set while the entries answer an earlier text. Enter then waits for the right ones. */
  isStale?: boolean;
  onType: (text: string) => void;
  children: ReactNode;
}

const MOVES: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 };

/** A search box above a list to choose from. */
export function SearchSheet({ label, hint, text, entries, isStale, onType, children }: Props): ReactElement {
  const [chosen, setChosen] = useState<string>();
  const [hasEntered, setHasEntered] = useState(false);
  const active = entries.find(({ id }) => id === chosen) ?? entries[0];
  const activeId = active?.id;

  useEffect(() => {
    if (activeId) document.getElementById(activeId)?.scrollIntoView({ block: 'nearest' });
  }, [activeId]);

  const enter = useEffectEvent(() => active?.run());
  useEffect(() => {
    if (hasEntered && !isStale) enter();
  }, [hasEntered, isStale]);

  const onKeyDown = (event: KeyboardEvent): void => {
    const move = event.nativeEvent.isComposing ? undefined : MOVES[event.key];
    if (!move && !isKey(event, 'Enter')) return;

    event.preventDefault();
    if (move) setChosen(active && entries.at((entries.indexOf(active) + move) % entries.length)?.id);
    else if (isStale) setHasEntered(true);
    else active?.run();
  };

  const option = ({ id, label: name, aside, run }: Entry): ReactElement => (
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
      <span className="truncate spacer">{name}</span>
      {aside}
    </div>
  );

  return (
    <Sheet label={label}>
      <header>
        <Search className="muted" />
        <input
          role="combobox"
          aria-label={hint}
          aria-controls="palette-list"
          aria-expanded={entries.length > 0}
          aria-activedescendant={activeId}
          placeholder={hint}
          spellCheck={false}
          value={text}
          onChange={({ target }) => {
            onType(target.value);
            setHasEntered(false);
            setChosen(undefined);
          }}
          onKeyDown={onKeyDown}
        />
      </header>

      <div id="palette-list" role="listbox" aria-label={label} hidden={entries.length === 0}>
        {[...new Set(entries.map(({ group }) => group))].map((name) => (
          <div key={name} role="group" aria-label={name}>
            <p aria-hidden>{name}</p>
            {entries.filter(({ group }) => group === name).map(option)}
          </div>
        ))}
      </div>
      {children}
    </Sheet>
  );
}
