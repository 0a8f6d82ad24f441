import { useCallback, useLayoutEffect, useRef, useState } from 'react';

/** A reader this near the end is at the end. */
const SLACK_PX = 40;

/** An event for the scrolling element, from whatever is about to scroll it for the reader. */
export const LEAVE_END = 'leave-end';

export interface Follow {
  /** For the scrolling element, whose only child holds the content. */
  attach: (scroller: HTMLElement | null) => (() => void) | undefined;
  isAway: boolean;
  toEnd: () => void;
}

/** Keeps a growing list at its end, but only while the reader is there, and not while `isHeld`. */
export function useFollow({ isHeld = false } = {}): Follow {
  const element = useRef<HTMLElement>(null);
  const [isAway, setAway] = useState(false);
  const held = useRef(isHeld);
  useLayoutEffect(() => void (held.current = isHeld), [isHeld]);

  const attach = useCallback((scroller: HTMLElement | null) => {
    element.current = scroller;
    if (!scroller?.firstElementChild) return undefined;

    let isFollowing = true;
    let lastTop = 0;

    // Growing content also leaves us short of the end, so only scrolling up counts as leaving.
    const onScroll = (): void => {
      const distance = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight;
      if (scroller.scrollTop < lastTop && distance > 1) isFollowing = false;
      else if (distance < SLACK_PX) isFollowing = true;

      lastTop = scroller.scrollTop;
      setAway(!isFollowing);
    };

    // Opening a row is reading it, so the view stays where it is.
    const onClick = ({ target }: Event): void => {
      if (target instanceof Element && target.closest('[aria-expanded="false"]')) isFollowing = false;
    };

    const observer = new ResizeObserver(() => {
      if (held.current) isFollowing = false;
      if (isFollowing) scroller.scrollTop = scroller.scrollHeight;
      onScroll();
    });
    observer.observe(scroller);
    observer.observe(scroller.firstElementChild);

    const detached = new AbortController();
    scroller.addEventListener('scroll', onScroll, { passive: true, signal: detached.signal });
    scroller.addEventListener('click', onClick, { signal: detached.signal });
    scroller.addEventListener(LEAVE_END, () => (isFollowing = false), { signal: detached.signal });
    return () => {
      observer.disconnect();
      detached.abort();
    };
  }, []);

  const toEnd = useCallback(() => element.current?.scrollTo({ top: element.current.scrollHeight }), []);
  return { attach, isAway, toEnd };
}
