import { useEffect, useRef } from 'react';

/** Hands on the text that a component still holds when it goes away. */
export function useUnsavedEdit(text: string | undefined, keep: (text: string) => void): void {
  const latest = useRef({ text, keep });

  useEffect(() => {
    latest.current = { text, keep };
  });
  useEffect(
    () => () => {
      if (latest.current.text) latest.current.keep(latest.current.text);
    },
    [],
  );
}
