import { useLayoutEffect, useState, type RefObject } from 'react';

/** An element's inner width. It is 0 only until the first layout, which is never painted. */
export function useWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0);

  useLayoutEffect(() => {
    const target = element.current;
    if (!target) return undefined;

    const measure = (): void => setWidth(target.clientWidth);
    const observer = new ResizeObserver(measure);
    measure();
    observer.observe(target);
    return () => observer.disconnect();
  }, [element]);

  return width;
}
