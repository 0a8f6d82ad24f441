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

/** The height of the window's header, the composer, and the least that details can be read in. */
const AROUND_SCOREBOARD = 490;

/** A row of the scoreboard wraps as it narrows: from which width it is about how high. */
const ROW_HEIGHTS = [
  [800, 50],
  [500, 70],
  [0, 115],
] as const;

/** Whether details can show under the scoreboard without pushing it out of view. */
export function hasRoomForDetails(width: number, attempts: number): boolean {
  const [, rowHeight = Infinity] = ROW_HEIGHTS.find(([from]) => width > from) ?? [];
  return innerHeight >= AROUND_SCOREBOARD + attempts * rowHeight;
}
