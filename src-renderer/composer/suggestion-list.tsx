/* oxlint-disable jsx-a11y/prefer-tag-over-role, jsx-a11y/click-events-have-key-events -- the focus and the keys stay in the message box, which a <select> would not allow */
import './suggestions.css';
import { useEffect, useLayoutEffect, useRef, type ReactElement } from 'react';
import type { Suggestion, Suggestions } from './use-suggestions';

export const LIST_ID = 'suggestions';

/** The header, and a little air under it. */
const TOP_PX = 60;

interface Props {
  suggestions: Suggestions;
  active: number;
  onChoose: (option: Suggestion) => void;
}

export function SuggestionList({
  suggestions: { title, options, note },
  active,
  onChoose,
}: Props): ReactElement {
  const popup = useRef<HTMLDivElement>(null);

  useLayoutEffect(() => {
    const room = (popup.current?.getBoundingClientRect().bottom ?? 0) - TOP_PX;
    popup.current?.style.setProperty('--room', `${room}px`);
  });
  useEffect(() => {
    document.getElementById(`${LIST_ID}-${active}`)?.scrollIntoView({ block: 'nearest' });
  }, [active, options]);

  return (
    <div
      ref={popup}
      className="popup suggestions"
      role="presentation"
      onMouseDown={(event) => event.preventDefault()}
    >
      {options.length > 0 && (
        <div id={LIST_ID} role="listbox" aria-label={title}>
          {options.map((option, place) => (
            <div
              key={option.text}
              id={`${LIST_ID}-${place}`}
              className="option"
              role="option"
              tabIndex={-1}
              aria-selected={place === active}
              onClick={() => onChoose(option)}
            >
              {option.icon && <option.icon className="muted" />}
              <span className="truncate">
                {option.label} {option.argument && <span className="muted">{option.argument}</span>}
              </span>
              <small className="truncate">{option.detail}</small>
            </div>
          ))}
        </div>
      )}
      {note && <output>{note}</output>}
    </div>
  );
}
