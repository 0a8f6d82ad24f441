import { useLayoutEffect, useRef, useState, type RefObject } from 'react';

const MARGINS = 20;

/** How wide an element of the chat can be, up to `most`, if it reaches past the reading column. */
export function useRoom(most: number): [ref: RefObject<HTMLElement | null>, width: number] {
  const ref = useRef<HTMLElement>(null);
  const [room, setRoom] = useState(0);

  useLayoutEffect(() => {
    const chat = ref.current?.closest('.chat');
    if (!chat) return undefined;

    const measure = (): void => setRoom(chat.clientWidth - MARGINS);
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(chat);
    return () => observer.disconnect();
  }, []);

  return [ref, Math.min(room, most)];
}
