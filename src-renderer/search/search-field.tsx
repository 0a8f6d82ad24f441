import './search.css';
import { useEffect, useRef, useState, type ComponentProps, type ReactElement } from 'react';

/** A search starts once typing has paused for this long. */
const PAUSE_MS = 120;

const MAX_QUERY = 200;

export function SearchField({ label, ...rest }: ComponentProps<'input'> & { label: string }): ReactElement {
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);

  return (
    <input
      ref={field}
      type="search"
      className="input search-field"
      aria-label={label}
      placeholder={label}
      autoComplete="off"
      spellCheck={false}
      maxLength={MAX_QUERY}
      {...rest}
    />
  );
}

export function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}
